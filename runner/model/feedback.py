"""What the files in a Kattis validator's feedback folder mean."""

from collections.abc import Mapping

from msgspec.structs import replace

from runner.model.files import File, as_text
from runner.model.problem import Points, Test
from runner.model.ruling import Ruling, award, jury_failure, parse_points

JUDGE_MESSAGE = "judgemessage.txt"
TEAM_MESSAGE = "teammessage.txt"
NEXT_PASS = "nextpass.in"  # noqa: S105 - not a password
_SCORE = "score.txt"
_MULTIPLIER = "score_multiplier.txt"
_TEXT_BYTES = 1000


def text(feedback: Mapping[str, File], name: str) -> str:
    """The start of a file, which is empty if it was not written."""
    return as_text(feedback[name].head(_TEXT_BYTES)).strip() if name in feedback else ""


def scored(accepted: Ruling, feedback: Mapping[str, File], test: Test, role: str) -> Ruling:
    """Apply the score that an accepting validator left, if any."""
    names = [name for name in (_SCORE, _MULTIPLIER) if name in feedback]
    if test.points is Points.REQUIRED and _SCORE not in names:
        return jury_failure(role, f"wrote no {_SCORE}, which a test with no maximum score needs")
    if not names or test.points is Points.IGNORED:
        return accepted
    if len(names) > 1:
        return jury_failure(role, f"wrote both {_SCORE} and {_MULTIPLIER}")
    [name] = names
    number = parse_points(text(feedback, name))
    if number is None:
        return jury_failure(role, f"wrote no finite number to {name}", text(feedback, name))
    return _awarded(accepted, name, number, test, role)


def _awarded(accepted: Ruling, name: str, number: float, test: Test, role: str) -> Ruling:
    if test.points is Points.REQUIRED and number < 0:
        return jury_failure(role, f"wrote {number:g} to {name}, which is negative")
    if test.points in (Points.UNBOUNDED, Points.REQUIRED) and name == _SCORE:
        return replace(accepted, points=number, raw_points=number)
    ruling = award(number * test.cost if name == _MULTIPLIER else number, test, accepted.message)
    if number < 0 or ruling.warning:
        most = 1 if name == _MULTIPLIER else test.cost
        return jury_failure(role, f"wrote {number:g} to {name}, which is not from 0 to {most:g}")
    return replace(ruling, raw_points=number)
