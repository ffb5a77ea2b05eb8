"""Whose fault decides a run, when the solution and the interactor may both have one."""

from msgspec import Struct
from msgspec.structs import replace

from runner.model.facts import Course, Deadlock, Facts, Limit
from runner.model.files import MIB, File
from runner.model.limits import Limits
from runner.model.rules import Fault, Rules, Verdict
from runner.model.ruling import Ruling, describe_end, with_comment

_DEADLOCKS = {
    Deadlock.BOTH_READ: "each program waits for the other to write: a missing flush, "
    "or a read that the protocol does not call for",
    Deadlock.STDOUT_CLOSED: "the solution closed its stdout and then waited for input, "
    "while the interactor waited for its output",
    Deadlock.PIPES_FULL: "both pipes are full: each program keeps writing, and neither reads",
}


class Interaction(Struct, frozen=True):
    """The interactor's side of a run."""

    facts: Facts
    ruling: Ruling
    course: Course


def decide(
    rules: Rules, limits: Limits, solution: Facts, interaction: Interaction | None
) -> Ruling | None:
    """Return the ruling that ends the test here, or None if the run stands and judging goes on."""
    faults = _solution_faults(rules, limits, solution)
    rejection = None
    if interaction and interaction.course.deadlock:
        cause = _DEADLOCKS[interaction.course.deadlock]
        verdict = rules.verdicts.cpu if limits.wall_only else rules.verdicts.deadlock
        faults[Fault.TIME] = Ruling(verdict, "deadlock", cause)
    elif interaction and not interaction.ruling.accepted:
        rejection = _flood(rules, limits, solution, interaction) or interaction.ruling
        if rejection.verdict is Verdict.SYSTEM_FAILURE:
            faults[Fault.INTERACTOR_FAILURE] = rejection
        if not interaction.course.shown_eof:
            faults[Fault.EARLY_INTERACTOR] = rejection
    ruling = next((faults[fault] for fault in rules.precedence if fault in faults), rejection)
    earlier = faults.get(Fault.EARLY_INTERACTOR)
    return _outranking(ruling, earlier) if ruling and earlier and ruling is not earlier else ruling


def with_no_output(rules: Rules, ruling: Ruling, output: File | None) -> Ruling:
    """Refine a test's final ruling. `output` is the batch solution's, and None in a dialogue."""
    is_empty = output is not None and output.size == 0
    is_rejected = (ruling.verdict, ruling.reason) == (Verdict.WRONG_ANSWER, "checker")
    if rules.no_output_reason and is_empty and is_rejected:
        return replace(ruling, reason="no_output", message="the solution wrote nothing")
    return ruling


def _outranking(fault: Ruling, earlier: Ruling) -> Ruling:
    """A crash after a rejection is usually caused by it, so the message keeps both."""
    cause = earlier.message
    if earlier.verdict is Verdict.WRONG_ANSWER:
        cause = with_comment("the interactor rejected it", cause)
    return replace(fault, message=f"{fault.message}; before that, {cause}")


def _solution_faults(rules: Rules, limits: Limits, solution: Facts) -> dict[Fault, Ruling]:
    verdicts, faults = rules.verdicts, {}
    if Limit.MEMORY in solution.exceeded:
        message = f"the solution needed more than {limits.memory_mib:g} MiB"
        faults[Fault.MEMORY] = Ruling(verdicts.memory, "memory", message)
    if Limit.OUTPUT in solution.exceeded:
        message = f"the solution wrote more than {limits.output_mib:g} MiB"
        faults[Fault.OUTPUT] = Ruling(verdicts.output, "output", message)
    if Limit.CPU in solution.exceeded or Limit.WALL in solution.exceeded:
        faults[Fault.TIME] = _time_fault(rules, limits, solution)
    if solution.crashed:
        reason = "exit_code" if solution.signal is None else "signal"
        message = f"the solution {describe_end(solution)}"
        faults[Fault.CRASH] = Ruling(verdicts.crash, reason, message)
    return faults


def _time_fault(rules: Rules, limits: Limits, solution: Facts) -> Ruling:
    wall_ms = limits.solution_wall_ms
    # A busy solution is not idle merely because the wall limit came before the CPU limit could.
    was_busy = limits.cpu_ms >= wall_ms and 2 * solution.cpu_ms > wall_ms
    # When the two are equal, it reaches either of them first by chance.
    over_cpu = Limit.CPU in solution.exceeded or (was_busy and limits.cpu_ms == wall_ms)
    if over_cpu and not limits.wall_only:
        message = f"the solution used more than {limits.cpu_ms / 1000:g} s of CPU time"
        return Ruling(rules.verdicts.cpu, "cpu", message)
    verdict = rules.verdicts.cpu if limits.wall_only or was_busy else rules.verdicts.wall
    return Ruling(verdict, "wall", f"the solution had not ended after {wall_ms / 1000:g} s")


def _flood(
    rules: Rules, limits: Limits, solution: Facts, interaction: Interaction
) -> Ruling | None:
    """An interactor that drowns in the solution's output is not at fault."""
    course = interaction.course
    if interaction.facts.exceeded and course.received_bytes > limits.output_mib * MIB:
        message = f"the solution flooded the interactor with more than {limits.output_mib:g} MiB"
        return Ruling(rules.verdicts.output, "flood", message)
    # More than both pipes hold has come, so the interactor was reading, or the writing went on.
    if course.outran and Limit.CPU in solution.exceeded and course.received_bytes > 2 * MIB:
        return Ruling(rules.verdicts.output, "flood", "the solution never stopped writing")
    return None
