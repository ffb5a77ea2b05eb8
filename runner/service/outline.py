"""Compares two results of one submission. No I/O."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence

from msgspec import Struct

from runner.model.facts import Limit
from runner.model.limits import Limits
from runner.model.report import Report
from runner.model.rules import Verdict
from runner.service.records.rejudges import Difference

_NEAR_SHARE = 0.2
_SCORE_TOLERANCE = 1e-9


class Mark(Struct, frozen=True):
    """What a comparison needs of one test."""

    verdict: Verdict
    points: float
    timed_out: bool
    used_ms: tuple[float, float] | None
    allowed_ms: tuple[float, float]
    """Both are CPU time, then wall time."""


class Outline(Struct, frozen=True):
    verdict: Verdict
    score: float | None
    tests: dict[str, Mark] | None = None
    """By path. None if they are not known."""


def outline(report: Report, limits: Mapping[str, Limits]) -> Outline:
    """`limits` has each test's own, by its path."""
    marks = {}
    for test in report.tests:
        facts, allowed = test.solution, limits[test.path]
        marks[test.path] = Mark(
            verdict=test.verdict,
            points=test.points,
            timed_out=bool(facts and {Limit.CPU, Limit.WALL}.intersection(facts.exceeded)),
            used_ms=(facts.cpu_ms, facts.wall_ms) if facts else None,
            allowed_ms=(allowed.cpu_ms, allowed.solution_wall_ms),
        )
    return Outline(report.verdict, report.score, marks)


def differs(old: Outline, new: Outline) -> bool:
    """An imported result may have no score, and then only its verdict counts."""
    if old.verdict is not new.verdict:
        return True
    return old.score is not None and new.score is not None and not _close(old.score, new.score)


def first_difference(old: Outline, new: Outline) -> Difference | None:
    """A changed verdict tells more than changed points, since a new test may move every cost."""
    if old.tests is None:
        return None
    found = [
        Difference(
            test=path,
            old_verdict=before.verdict if before else None,
            new_verdict=after.verdict if after else None,
            old_points=before.points if before else None,
            new_points=after.points if after else None,
        )
        for path, before, after in _differing(old, new)
    ]

    def is_dull(difference: Difference) -> bool:
        verdicts = (difference.old_verdict, difference.new_verdict)
        return len({verdict or Verdict.ACCEPTED for verdict in verdicts}) == 1

    return min(found, key=is_dull, default=None)


def near_time_limit(old: Outline, new: Outline) -> bool:
    """Whether a busier or a faster machine might undo the change."""
    for _, before, after in _differing(old, new):
        if before and after and before.verdict is after.verdict:
            continue
        # A run that was stopped does not tell how long it needed: it may have been one more ms.
        if after and after.timed_out and not (before and _outruns(before, after.allowed_ms)):
            return True
        if old.tests is None and old.verdict is not Verdict.TIME_LIMIT_EXCEEDED:
            continue
        marks = [mark for mark in (before, after) if mark]
        ended = [mark.used_ms for mark in marks if mark.used_ms and not mark.timed_out]
        if any(_is_near(used, mark.allowed_ms) for used in ended for mark in marks):
            return True
    return False


def instability(repeats: Sequence[Outline]) -> str | None:
    """Describe the repeats if they disagree in anything, even on one test."""
    first = repeats[0]
    rival = next((one for one in repeats if differs(first, one) or _differing(first, one)), None)
    if not rival:
        return None
    tally = Counter(f"{one.verdict} {one.score or 0:g}" for one in repeats)
    text = ", ".join(f"{count} x {result}" for result, count in tally.most_common())
    difference = first_difference(first, rival)
    return f"{text}; first on test {difference.test}" if difference else text


def _differing(old: Outline, new: Outline) -> list[tuple[str, Mark | None, Mark | None]]:
    before, after = old.tests or {}, new.tests or {}
    pairs = ((path, before.get(path), after.get(path)) for path in after | before)
    return [
        (path, a, b)
        for path, a, b in pairs
        if not (a and b and a.verdict is b.verdict and _close(a.points, b.points))
    ]


def _outruns(run: Mark, limits_ms: tuple[float, float]) -> bool:
    """Whether it took clearly more than a limit that has been lowered since."""
    if not run.used_ms:
        return False
    return any(
        limit < allowed and used > (1 + _NEAR_SHARE) * limit
        for used, allowed, limit in zip(run.used_ms, run.allowed_ms, limits_ms, strict=True)
    )


def _is_near(used_ms: tuple[float, float], allowed_ms: tuple[float, float]) -> bool:
    pairs = zip(used_ms, allowed_ms, strict=True)
    return any(abs(used - allowed) <= _NEAR_SHARE * allowed for used, allowed in pairs)


def _close(a: float, b: float) -> bool:
    return math.isclose(a, b, rel_tol=_SCORE_TOLERANCE, abs_tol=_SCORE_TOLERANCE)
