"""The Kattis convention: `validator INPUT ANSWER FEEDBACK/ [FLAGS]`, which exits 42 or 43.

One program is both checker and interactor. Its feedback folder lasts from one pass to the next.
"""

from collections.abc import Mapping
from functools import partial

from msgspec.structs import replace

from runner.judging.executable import jury_allowance
from runner.judging.trial import Interactor, Trial
from runner.model.comparison import BuiltinChecker, first_difference
from runner.model.feedback import JUDGE_MESSAGE, NEXT_PASS, TEAM_MESSAGE, scored, text
from runner.model.files import File, MemoryFile
from runner.model.problem import Program
from runner.model.rules import Meaning, Verdict
from runner.model.ruling import Ruling, jury_failure, last_words, read_exit
from runner.sandbox.job import WORK, Job, Outcome, Role

_INPUT, _ANSWER, _FEEDBACK = "test.in", "test.ans", "feedback/"
_EXITS = {42: Meaning.ACCEPT, 43: Meaning.REJECT}


def judge(trial: Trial, test_input: File, answer: File | None) -> Ruling:
    problem, answer = trial.problem, answer or MemoryFile()
    role = Role.INTERACTOR if problem.interactor else Role.CHECKER
    validator = problem.interactor or problem.checker
    if not isinstance(validator, Program):
        ruling, output = trial.solve(test_input)
        comparison = trial.test.comparison or validator or BuiltinChecker()
        difference = ruling.accepted and first_difference(comparison, output, answer)
        if difference:
            return Ruling(Verdict.WRONG_ANSWER, role.value, difference)
        return scored(ruling, {}, trial.test, role.value) if ruling.accepted else ruling

    feedback: dict[str, File] = {}
    for _ in range(problem.passes):
        job = _job(trial, validator, role, {_INPUT: test_input, _ANSWER: answer}, feedback)
        ruling, outcome = _run_pass(trial, job, test_input)
        if outcome:
            feedback = _feedback(outcome)
            trial.tout = feedback.get(JUDGE_MESSAGE) or MemoryFile()
            trial.team_message = text(feedback, TEAM_MESSAGE)
        if not ruling.accepted:
            return ruling
        if problem.passes == 1 or NEXT_PASS not in feedback:
            return scored(ruling, feedback, trial.test, role.value)
        test_input = feedback.pop(NEXT_PASS)
    return jury_failure(role.value, f"asked for more than {problem.passes} passes")


def _run_pass(trial: Trial, job: Job, test_input: File) -> tuple[Ruling, Outcome | None]:
    """The outcome is the validator's, if it ran."""
    read = partial(_read, trial, job.role.value)
    if job.role is Role.INTERACTOR:
        return trial.converse(Interactor(job, read))
    ruling, output = trial.solve(test_input)
    if not ruling.accepted:
        return ruling, None
    outcome = trial.check(replace(job, stdin=output))
    return read(outcome), outcome


def _job(
    trial: Trial,
    validator: Program,
    role: Role,
    files: Mapping[str, File],
    feedback: Mapping[str, File],
) -> Job:
    limits = trial.limits
    time_ms = limits.interactor_total_ms if role is Role.INTERACTOR else limits.checker_ms
    return trial.kit.jury[validator.name].job(
        role,
        jury_allowance(limits, time_ms),
        [*(f"{WORK}/{name}" for name in (*files, _FEEDBACK)), *trial.test.checker_arguments],
        files=files,
        folders=(_FEEDBACK,),
        writable={_FEEDBACK + name: file for name, file in feedback.items()},
        collect=(_FEEDBACK,),
    )


def _read(trial: Trial, role: str, outcome: Outcome) -> Ruling:
    said = text(_feedback(outcome), JUDGE_MESSAGE) or last_words(outcome.facts.stderr)
    if outcome.irregular:
        return jury_failure(role, f"left {outcome.irregular[0]}, which is not a regular file", said)
    return read_exit(role, outcome.facts, _EXITS, trial.test, said)


def _feedback(outcome: Outcome) -> dict[str, File]:
    return {name.removeprefix(_FEEDBACK): file for name, file in outcome.files.items()}
