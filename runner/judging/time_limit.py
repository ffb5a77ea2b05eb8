"""Derives the time limit of a package that states none, from its accepted solutions."""

import math
from collections.abc import Sequence

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from runner.judging.kit import Terms
from runner.judging.lineup import Entrant, judge_all, line_up
from runner.judging.progress import Progress
from runner.judging.workshop import Workshop
from runner.model.errors import JuryError
from runner.model.files import MemoryFile, fingerprint
from runner.model.options import Options
from runner.model.problem import Derivation, Problem
from runner.model.report import Report
from runner.model.rules import Verdict
from runner.sandbox.watch import Cancelled
from runner.storage.profiles import load_rules

_TRIAL_MS = 60_000
_PASSED = (Verdict.ACCEPTED, Verdict.PARTIALLY_CORRECT)
_ENTRY = "slowest"


class _Slowest(Struct, frozen=True):
    solution: str
    cpu_ms: float


def with_time_limit(
    workshop: Workshop, problem: Problem, options: Options, progress: Progress, cancelled: Cancelled
) -> Problem:
    """The problem with its time limit stated, unless it or the options have one already.

    The first call judges the accepted solutions, and later ones remember the result. Raises
    JuryError if that judging fails.
    """
    return derive(workshop, problem, options, progress, cancelled)[0]


def derive(
    workshop: Workshop, problem: Problem, options: Options, progress: Progress, cancelled: Cancelled
) -> tuple[Problem, list[Report]]:
    """Also return the reports made on the way: under the format's rules, with a loose limit."""
    if not problem.derivation or "cpu_ms" in options.limits:
        return problem, []
    setters = tuple(solution for solution in problem.solutions if solution.sets_time_limit)
    terms = Terms(problem, load_rules(problem.rules), Options(limits={"cpu_ms": _TRIAL_MS}))
    entrants = [entrant for entrant in line_up(workshop, terms, setters) if not entrant.skip]
    key = fingerprint(
        (_ENTRY, problem.essence(), [entrant.solution.program for entrant in entrants])
    )
    reports: list[Report] = []
    if not (entry := workshop.cache.get(key)):
        reports = _measure(workshop, entrants, progress, cancelled)
        found = {_ENTRY: MemoryFile(msgspec.json.encode(_slowest(reports)))}
        # Whoever measured first wins, so that everyone judges by the same limit.
        entry = workshop.cache.fetch(key, lambda: found)
    slowest = msgspec.json.decode(entry[_ENTRY].read(), type=_Slowest | None)
    return _stated(problem, problem.derivation, slowest), reports


def _measure(
    workshop: Workshop, entrants: Sequence[Entrant], progress: Progress, cancelled: Cancelled
) -> list[Report]:
    def judge(entrant: Entrant, quiet: Progress, stop: Cancelled) -> Report:
        assert entrant.submission
        report = entrant.submission.judge(quiet, None, stop)
        if report.verdict is Verdict.SYSTEM_FAILURE:
            raise JuryError(f"{report.solution}, run to find the time limit: {report.message}")
        return report

    return judge_all(workshop, entrants, judge, "Finding the time limit", progress, cancelled)


def _slowest(reports: Sequence[Report]) -> _Slowest | None:
    runs = (
        _Slowest(report.solution, test.solution.cpu_ms)
        for report in reports
        for test in report.tests
        if test.solution and test.verdict in _PASSED
    )
    return max(runs, key=lambda run: run.cpu_ms, default=None)


def _stated(problem: Problem, derivation: Derivation, slowest: _Slowest | None) -> Problem:
    if slowest:
        steps = max(math.ceil(slowest.cpu_ms * derivation.factor / derivation.step_ms), 1)
        cpu_ms = steps * derivation.step_ms
        why = (
            f"{derivation.factor:g} x the {slowest.cpu_ms:.0f} ms of {slowest.solution}, rounded up"
        )
    else:
        cpu_ms = load_rules(problem.rules).limits.cpu_ms
        why = "the default, since no accepted solution passes a test here"
    warning = (
        f"The package states no time limit, so it is {cpu_ms / 1000:g} s: {why}. "
        "--time-limit sets another."
    )
    return replace(
        problem,
        limits={**problem.limits, "cpu_ms": cpu_ms},
        derivation=None,
        warnings=(*problem.warnings, warning),
    )
