"""One test in one slot: the runs that a convention composes, and the record that they leave."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from runner.judging.executable import Executable, solution_allowance
from runner.judging.kit import Kit
from runner.judging.memo import Memo, Run, run_key
from runner.model.facts import Course, Facts
from runner.model.files import KIB, File, MemoryFile, as_text
from runner.model.log import Log
from runner.model.problem import Test
from runner.model.report import TestReport
from runner.model.rules import Verdict
from runner.model.ruling import Ruling, stated_points
from runner.model.transcript import Transcript
from runner.model.verdict import Interaction, decide, with_no_output
from runner.sandbox.job import Dialogue, Job, Outcome, Role
from runner.sandbox.slot import Slot
from runner.sandbox.watch import Cancelled

REPORTED_BYTES = 64 * KIB
_TRANSCRIPT_BYTES = 256 * KIB

R = TypeVar("R", bound=Run)


class Interactor(Struct, frozen=True):
    """How a convention runs the interactor, and reads its result."""

    job: Job
    read: Callable[[Outcome], Ruling]


class Trial:
    def __init__(
        self, kit: Kit, test: Test, slot: Slot, memo: Memo | None, cancelled: Cancelled
    ) -> None:
        self.kit, self.test = kit, test
        self.problem, self.rules = kit.terms.problem, kit.terms.rules
        self.limits = kit.terms.limits(test)
        self.tout: File = MemoryFile()
        """What the report shows as `tout`."""
        self.team_message = ""
        self.transcript_bytes = _TRANSCRIPT_BYTES if kit.terms.options.transcript else 0
        self.course: Course | None = None
        """Of the last dialogue."""
        self._output: File | None = None
        self._slot, self._memo, self._cancelled = slot, memo, cancelled
        self._solution_facts: list[Facts] = []
        self._interactor_facts: Facts | None = None
        self._checker_facts: Facts | None = None
        self._transcripts: list[Transcript] = []
        self._fresh_runs: dict[str, Run] = {}
        self._ran_solution = False

    def aside(self, solution: Executable) -> "Trial":
        """The same test with a jury's solution and a generator's limits, leaving no trace here."""
        limits, terms = self.limits, self.kit.terms
        generous = {
            "cpu_ms": max(limits.generator_ms, limits.cpu_ms),
            "wall_ms": max(limits.generator_ms, limits.solution_wall_ms),
            "memory_mib": max(limits.jury_memory_mib, limits.memory_mib),
        }
        options = replace(terms.options, limits={**terms.options.limits, **generous})
        kit = Kit(replace(terms, options=options), solution, self.kit.jury)
        return Trial(kit, self.test, self._slot, None, self._cancelled)

    def converse(self, interactor: Interactor) -> tuple[Ruling, Outcome]:
        """Run one pass of the solution against the interactor, and return the latter's outcome."""
        jobs = self._solution_job(), interactor.job
        recorded = self.transcript_bytes

        def accepts(outcome: Outcome) -> bool:
            return interactor.read(outcome).accepted

        def run() -> Dialogue:
            return self._slot.converse(
                jobs, self.rules.dialogue, accepts, recorded, self._cancelled
            )

        dialogue = self._recalled(jobs, (self.rules, recorded), Dialogue, run)
        self._solution_facts.append(dialogue.solution.facts)
        self._interactor_facts, self.course = dialogue.interactor.facts, dialogue.course
        if dialogue.transcript:
            self._transcripts.append(dialogue.transcript)
        ruling = interactor.read(dialogue.interactor)
        interaction = Interaction(dialogue.interactor.facts, ruling, dialogue.course)
        fault = decide(self.rules, self.limits, dialogue.solution.facts, interaction)
        return fault or ruling, dialogue.interactor

    def solve(self, test_input: File) -> tuple[Ruling, File]:
        """Run one pass of the solution on a file, and return its output."""
        input_name, output_name = self.problem.input_file, self.problem.output_file
        job = replace(
            self._solution_job(),
            stdin=None if input_name else test_input,
            files={**self.test.solution_files, **({input_name: test_input} if input_name else {})},
            capture_stdout=not output_name,
            collect=(output_name,) if output_name else (),
        )
        outcome = self._recalled([job], None, Outcome, lambda: self._slot.run(job, self._cancelled))
        self._solution_facts.append(outcome.facts)
        fault = decide(self.rules, self.limits, outcome.facts, None)
        output = self._output = outcome.file(output_name) if output_name else outcome.stdout
        return fault or Ruling(Verdict.ACCEPTED, points=self.test.cost), output

    def check(self, job: Job) -> Outcome:
        """Run the checker. A stdout that was captured joins its stderr in the facts."""

        def run() -> Outcome:
            return _with_one_log(self._slot.run(job, self._cancelled), job.log_bytes)

        outcome = self._recalled([job], None, Outcome, run)
        self._checker_facts = replace(outcome.facts, stderr=outcome.facts.stderr[:REPORTED_BYTES])
        return outcome

    def run_tool(self, job: Job) -> Outcome:
        """Run a jury program that the report does not show, such as a generator."""
        return self._slot.run(job, self._cancelled)

    def report(self, ruling: Ruling) -> TestReport:
        ruling = with_no_output(self.rules, ruling, self._output)
        if self._memo and ruling.verdict is not Verdict.SYSTEM_FAILURE:
            for key, run in self._fresh_runs.items():
                self._memo.remember(key, run)
        return TestReport(
            name=self.test.name,
            group=self.test.group,
            verdict=ruling.verdict,
            reason=ruling.reason,
            message=ruling.message,
            team_message=self.team_message,
            points=ruling.points,
            raw_points=ruling.raw_points,
            cost=self.test.cost,
            cpu_limit_ms=self.limits.cpu_ms,
            memory_limit_mib=self.limits.memory_mib,
            warning=ruling.warning,
            tout=as_text(self.tout.head(REPORTED_BYTES)),
            solution=_greatest(self._solution_facts),
            interactor=self._interactor_facts,
            checker=self._checker_facts,
            transcripts=tuple(self._transcripts),
            reused=bool(self._solution_facts) and not self._ran_solution,
        )

    def _solution_job(self) -> Job:
        allowance = solution_allowance(self.limits)
        # A container's counters would carry information from one pass to the next.
        number = len(self._solution_facts)
        job = self.kit.solution.job(Role.SOLUTION, allowance, pass_number=number)
        arguments, files = self.test.solution_arguments, self.test.solution_files
        return replace(job, argv=(*job.argv, *arguments), files={**job.files, **files})

    def _recalled(
        self, jobs: Sequence[Job], conditions: object, kind: type[R], run: Callable[[], R]
    ) -> R:
        key = run_key(jobs, conditions) if self._memo else ""
        if self._memo and isinstance(earlier := self._memo.recall(key), kind):
            return earlier
        self._ran_solution |= jobs[0].role is Role.SOLUTION
        fresh = self._fresh_runs[key] = run()
        return fresh


def _with_one_log(outcome: Outcome, log_bytes: int) -> Outcome:
    """The stream that gives points comes first, and stderr if both do."""
    if not outcome.stdout.size:
        return outcome
    stdout = Log(log_bytes)
    for chunk in outcome.stdout.chunks():
        stdout.write(chunk)
    streams = filter(None, (outcome.facts.stderr, as_text(bytes(stdout.data))))
    log = "\n".join(sorted(streams, key=lambda text: stated_points(text) is None))
    return Outcome(replace(outcome.facts, stderr=log))


def _greatest(passes: list[Facts]) -> Facts | None:
    if len(passes) <= 1:
        return passes[0] if passes else None
    return replace(
        passes[-1],
        cpu_ms=max(facts.cpu_ms for facts in passes),
        wall_ms=max(facts.wall_ms for facts in passes),
        memory_kib=max(facts.memory_kib for facts in passes),
    )
