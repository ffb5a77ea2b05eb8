"""What a submitter may see of each record.

Each is built anew from the fields that are named here, so a field that is added later stays hidden.
"""

from typing import Any

from runner.model.facts import Facts
from runner.model.files import KIB
from runner.model.report import GroupReport, Report, TestReport
from runner.model.rules import Verdict
from runner.service.records.problems import Overrides, ProblemVersion
from runner.service.records.submissions import JobProgress, Judging, Submission

_SAMPLES = "sample"
_OWN_REASONS = {"cpu", "wall", "deadlock", "memory", "output", "flood"}
_MESSAGES = {
    Verdict.COMPILATION_ERROR: "The source does not compile.",
    Verdict.SYSTEM_FAILURE: "Judging failed, through no fault of the solution. Tell the jury.",
}
_WITHHELD_LOG = "Only the jury can see the compiler's output, since it may quote the jury's files."


def problem(full: ProblemVersion) -> ProblemVersion:
    shown = _only(full, "name version added_at format tests max_score time_limit_ms")
    return ProblemVersion(overrides=Overrides(), **shown)


def submission(full: Submission) -> Submission:
    return Submission(
        progress=full.progress and JobProgress(**_only(full.progress, "tests_done tests_total")),
        **_only(full, "id problem submitter contest external_id submitted_at runtime stage"),
        **_only(full, "judging verdict score max_score problem_version judged_at"),
    )


def judging(full: Judging) -> Judging:
    return Judging(
        message=_MESSAGES.get(full.verdict, ""),
        rejudge=None,
        worker="",
        duration_ms=0,
        tests_run=0,
        tests_reused=0,
        **_only(full, "id submission current verdict score max_score problem_version judged_at"),
    )


def report(full: Report, *, has_driver: bool) -> Report:
    """A source that is built with the jury's files can make the compiler, or itself, print them.

    It chooses their disguise too, so no filter would do: all of that text is left out.
    """
    tests = (
        _test(test, number, has_driver=has_driver) for number, test in enumerate(full.tests, 1)
    )
    return Report(
        message=_MESSAGES.get(full.verdict, ""),
        groups=tuple(GroupReport(**_only(g, "name verdict score max_score")) for g in full.groups),
        tests=tuple(tests),
        compile_log=_WITHHELD_LOG if has_driver and full.compile_log else full.compile_log,
        problem_hash="",
        **_only(full, "verdict score max_score problem solution rules runtime limits source_hash"),
    )


def _test(full: TestReport, number: int, *, has_driver: bool) -> TestReport:
    """A secret test goes by its number, since its name often says what it is meant to catch."""
    shown = _only(full, "group verdict points cost cpu_limit_ms memory_limit_mib team_message")
    run, reason = full.solution, full.reason if full.reason in _OWN_REASONS else None
    is_sample = full.group.partition("/")[0] == _SAMPLES
    usage = _exact if is_sample and not has_driver else _coarse
    name = full.name if is_sample else str(number)
    return TestReport(name=name, reason=reason, solution=run and usage(run), **shown)


def _exact(run: Facts) -> Facts:
    return Facts(**_only(run, "exit_code signal cpu_ms wall_ms memory_kib stderr"))


def _coarse(run: Facts) -> Facts:
    """A solution can spell a test out in whatever it controls: stderr, exit code, exact usage."""
    return Facts(cpu_ms=round(run.cpu_ms, -1), memory_kib=round(run.memory_kib / KIB) * KIB)


def _only(record: object, names: str) -> dict[str, Any]:
    return {name: getattr(record, name) for name in names.split()}
