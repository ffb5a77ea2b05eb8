"""What one jury program said, read from its exit code and its output."""

import math
import re
import signal
import struct
from collections.abc import Mapping

from msgspec import Struct

from runner.model.facts import Facts, Limit
from runner.model.problem import Points, Test
from runner.model.rules import Meaning, Verdict

_MESSAGE_CHARS = 1000
_POINTS = re.compile(r"(?<!\S)points\s+(\S*)")
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?", re.ASCII)
_TESTLIB_PREFIX = re.compile(
    r"^(ok|wrong answer|wrong output format|FAIL|jury error|points \S+)(\s+|$)"
)
# testlib prints points with ten decimals.
_PRINTED_POINTS_ERROR = 1e-10
_LIMIT_NAMES = {Limit.CPU: "time", Limit.WALL: "time"}
_NO_SCALE = (
    "The checker gave points, but no test is worth any, so they count as less than full marks and "
    "earn nothing. Give the tests their points in the package, or with --test-cost."
)


class Ruling(Struct, frozen=True):
    verdict: Verdict
    reason: str | None = None
    message: str = ""
    points: float = 0
    raw_points: float | None = None
    """The checker's own number, before it was clamped."""
    warning: str | None = None

    @property
    def accepted(self) -> bool:
        return self.verdict is Verdict.ACCEPTED


def describe_end(facts: Facts) -> str:
    """Finish the sentence "The program ..." for a run that did not succeed."""
    if facts.exceeded:
        return f"went over its {_LIMIT_NAMES.get(facts.exceeded[0], facts.exceeded[0])} limit"
    if facts.signal is not None:
        return f"was killed by signal {facts.signal} ({signal.strsignal(facts.signal)})"
    return f"exited with code {facts.exit_code}"


def with_comment(text: str, said: str) -> str:
    return f"{text}: {said}" if said else text


def jury_failure(role: str, what: str, said: str = "") -> Ruling:
    return Ruling(Verdict.SYSTEM_FAILURE, role, with_comment(f"the {role} {what}", said))


def last_words(log: str) -> str:
    """A jury program's comment: its last line with a verdict, less that; else its last line."""
    lines = log.strip().split("\n")
    # eolymp.h prints statistics and warnings after its verdict.
    line = next(filter(_TESTLIB_PREFIX.match, reversed(lines)), lines[-1])
    return _TESTLIB_PREFIX.sub("", line)[:_MESSAGE_CHARS]


def read_exit(
    role: str, facts: Facts, exits: Mapping[int, Meaning], test: Test, said: str
) -> Ruling:
    meaning = None if facts.exceeded or facts.exit_code is None else exits.get(facts.exit_code)
    match meaning:
        case Meaning.ACCEPT:
            return Ruling(Verdict.ACCEPTED, None, said, test.cost)
        case Meaning.REJECT:
            return Ruling(Verdict.WRONG_ANSWER, role, said)
        case Meaning.POINTS:
            points = stated_points(facts.stderr)
            if points is None:
                return jury_failure(role, "gave no finite number after `points`", said)
            return award(points, test, said)
        case None:
            return jury_failure(role, describe_end(facts), said)


def stated_points(log: str) -> float | None:
    found = _POINTS.search(log)
    return parse_points(found[1]) if found else None


def parse_points(text: str) -> float | None:
    return float(text) if _NUMBER.fullmatch(text) and math.isfinite(float(text)) else None


def award(raw_points: float, test: Test, said: str) -> Ruling:
    """Clamp a checker's points to the test's cost."""
    if test.points is Points.UNSCALED and not test.cost:
        message = with_comment(f"{raw_points:g} points", said)
        return Ruling(Verdict.PARTIALLY_CORRECT, None, message, 0, raw_points, _NO_SCALE)
    # A percentage decides the verdict even of a test that costs nothing.
    in_percent = test.points is Points.PERCENT
    full = 100 if in_percent else test.cost
    if _same_points(max(raw_points, 0), full):
        return Ruling(Verdict.ACCEPTED, None, said, test.cost, raw_points)
    if raw_points < full:
        points = raw_points * test.cost / 100 if in_percent else raw_points
        return Ruling(Verdict.PARTIALLY_CORRECT, None, said, max(points, 0), raw_points)
    warning = (
        f"The checker gave {raw_points:g} percent of a test's points, so it was clamped to 100."
        if in_percent
        else f"The checker gave {raw_points:g} points for a test that costs {test.cost:g}, so they "
        "were clamped. Points are absolute: scale them by TEST_COST, or half-right solutions are "
        "paid in full."
    )
    return Ruling(Verdict.ACCEPTED, None, said, test.cost, raw_points, warning)


def _same_points(points: float, cost: float) -> bool:
    if abs(points - cost) <= _PRINTED_POINTS_ERROR:
        return True
    # Eolymp holds points as float32. The first test keeps huge numbers from overflowing it.
    return abs(points - cost) < 1 and struct.pack("f", points) == struct.pack("f", cost)
