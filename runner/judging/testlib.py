"""The testlib convention: `interactor INPUT TOUT [ANSWER]`, then `checker INPUT TOUT ANSWER`."""

import re

from msgspec.structs import replace

from runner.judging.executable import jury_allowance
from runner.judging.trial import Interactor, Trial
from runner.model.comparison import BuiltinChecker, first_difference
from runner.model.files import MIB, File, MemoryFile
from runner.model.problem import Program
from runner.model.rules import Verdict
from runner.model.ruling import Ruling, jury_failure, last_words, read_exit
from runner.sandbox.job import WORK, Outcome, Role

# Some programs hard-code these names.
_INPUT, _TOUT, _ANSWER = "input.txt", "output.txt", "answer.txt"
# Points must be found even after a checker's debugging output.
_CHECKER_LOG_BYTES = MIB
_PC = re.compile(r"^partially correct \(\d+\)", re.MULTILINE)
_PC_WARNING = (
    "The checker ended with testlib's _pc(k), whose exit code k is read like any other: 0 pays "
    "in full. Give points with quitp."
)


def judge(trial: Trial, test_input: File, answer: File | None) -> Ruling:
    ruling, output = produce(trial, test_input, answer)
    checker = trial.problem.checker
    if not ruling.accepted or checker is None:
        return ruling
    if isinstance(checker, BuiltinChecker):
        difference = first_difference(checker, output, answer or MemoryFile())
        return Ruling(Verdict.WRONG_ANSWER, "checker", difference) if difference else ruling
    return _check(
        trial, checker, {_INPUT: test_input, _TOUT: output, _ANSWER: answer or test_input}
    )


def produce(trial: Trial, test_input: File, answer: File | None) -> tuple[Ruling, File]:
    """Run every pass, each on the output of the one before, and return the last output."""
    data, problem = test_input, trial.problem
    for number in range(problem.passes):
        if problem.interactor and number < (problem.interactive_passes or problem.passes):
            ruling, outcome = trial.converse(interactor(trial, data, answer))
            data = trial.tout = outcome.file(_TOUT)
        else:
            ruling, data = trial.solve(data)
        if not ruling.accepted:
            break
    return ruling, data


def interactor(trial: Trial, test_input: File, answer: File | None) -> Interactor:
    assert trial.problem.interactor
    files = {_INPUT: test_input} | ({_ANSWER: answer} if answer else {})
    job = trial.kit.jury[trial.problem.interactor.name].job(
        Role.INTERACTOR,
        jury_allowance(trial.limits, trial.limits.interactor_total_ms),
        [_INPUT, _TOUT, _ANSWER] if answer else [_INPUT, _TOUT],
        _environment(trial, has_answer=answer is not None),
        files=files,
        collect=(_TOUT,),
    )

    def read(outcome: Outcome) -> Ruling:
        said = last_words(outcome.facts.stderr)
        if outcome.irregular:
            return jury_failure("interactor", "left a `tout` that is not a regular file", said)
        return read_exit(
            "interactor", outcome.facts, trial.rules.interactor_exits, trial.test, said
        )

    return Interactor(job, read)


def _check(trial: Trial, checker: Program, files: dict[str, File]) -> Ruling:
    limits = trial.limits
    job = trial.kit.jury[checker.name].job(
        Role.CHECKER,
        # It may print as much as a generator, so that debugging output is no failure.
        jury_allowance(limits, limits.checker_ms, limits.generated_mib),
        [*files, *trial.test.checker_arguments],
        _environment(trial, has_answer=True),
        files=files,
        # In one pipe, `points 50` could run into the other stream's next word.
        capture_stdout=True,
        log_bytes=_CHECKER_LOG_BYTES,
    )
    facts = trial.check(job).facts
    said = last_words(facts.stderr)
    ruling = read_exit("checker", facts, trial.rules.checker_exits, trial.test, said)
    return replace(ruling, warning=_PC_WARNING) if _PC.search(facts.stderr) else ruling


def _environment(trial: Trial, *, has_answer: bool) -> dict[str, str]:
    test = trial.test
    return {
        "EOLYMP": "1",
        "TEST_COST": repr(float(test.cost)).removesuffix(".0"),
        "TEST_INDEX": str(test.index),
        "TEST_GROUP": test.group,
        "TEST_ID": test.name,
        "INPUT_FILE": f"{WORK}/{_INPUT}",
        "OUTPUT_FILE": f"{WORK}/{_TOUT}",
        # eolymp.h takes any name here for a sign that the test has an answer.
        "ANSWER_FILE": f"{WORK}/{_ANSWER}" if has_answer else "",
    }
