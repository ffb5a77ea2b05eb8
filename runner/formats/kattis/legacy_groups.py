"""The legacy scheme: every folder is a group, with a grader and inherited settings."""

import functools
import math
from collections.abc import Callable

from msgspec.structs import replace

from runner.formats.field import Field
from runner.formats.kattis.data import LEGACY_KEYS, NEW_KEYS, Folder
from runner.formats.kattis.metadata import LARGEST_SCORE, Metadata, words
from runner.model.grading import ACCEPT_IF_ANY, IGNORE_SAMPLE, VERDICT_MODES
from runner.model.problem import Grading, Group, Points, Program, Scoring, Stop, Test

_STOPS = {"break": Stop.ON_REJECTION, "continue": Stop.NEVER}
_PROBLEM_STOPS = {"first_error": Stop.ON_REJECTION, "grade": Stop.NEVER}
_SCORINGS = {"sum": Scoring.SUM, "avg": Scoring.MEAN, "min": Scoring.MIN, "max": Scoring.MAX}
_FLAGS = (*_SCORINGS, *VERDICT_MODES, IGNORE_SAMPLE, ACCEPT_IF_ANY)


def applies(data: Folder, metadata: Metadata) -> bool:
    """The keys that the package uses decide; with none, its version does."""
    return not used_keys(data, NEW_KEYS) and (metadata.legacy or bool(used_keys(data)))


def used_keys(data: Folder, keys: tuple[str, ...] = LEGACY_KEYS) -> list[str]:
    return [key for key in keys if any(folder.own(key) for folder in data.folders())]


def build(data: Folder, metadata: Metadata, read_grader: Callable[[], Program]) -> Group:
    grader = functools.cache(read_grader)
    overrides = metadata.grading

    def group(folder: Folder) -> Group:
        is_custom = folder.inherited("grading").choice({"default": False, "custom": True}, False)
        flags = words(folder.inherited("grader_flags")) if is_custom else _builtin_flags(folder)
        modes = [_SCORINGS[flag] for flag in flags if flag in _SCORINGS and not is_custom]
        cost, reject_score, worth = 0.0, 0.0, None
        if metadata.scoring:
            cost, reject_score = (
                _score(overrides["accept_score"] or folder.inherited("accept_score"), 1),
                _score(overrides["reject_score"] or folder.inherited("reject_score"), 0),
            )
            bounds = (not folder.name and overrides["range"]) or folder.own("range")
            worth = None if metadata.minimizes else _top_of_range(bounds)
        stop = folder.inherited("on_reject").choice(_STOPS, Stop.ON_REJECTION)
        points = Points.UNBOUNDED if metadata.scoring else Points.IGNORED
        return Group(
            name=folder.name,
            items=tuple(
                replace(item, cost=cost, points=points) if isinstance(item, Test) else group(item)
                for item in folder.items
            ),
            scoring=modes[-1] if modes else Scoring.SUM,
            stop=_PROBLEM_STOPS.get(overrides["on_reject"].text("").lower(), stop),
            grading=Grading(
                grader=grader() if is_custom else None, flags=flags, reject_score=reject_score
            ),
            worth=worth,
        )

    return group(data)


def paid_per_test(root: Group) -> Group | None:
    """The first group that sums a score for each of several tests."""
    for group in root.groups():
        sums = group.grading and not group.grading.grader and group.scoring is Scoring.SUM
        if sums and sum(isinstance(item, Test) and item.cost > 0 for item in group.items) > 1:
            return group
    return None


def _builtin_flags(folder: Folder) -> tuple[str, ...]:
    field = folder.inherited("grader_flags")
    flags = [flag.lower() for flag in words(field)]
    if unknown := set(flags).difference(_FLAGS):
        raise field.error(f"`{min(unknown)}` is not one of {', '.join(_FLAGS)}.")
    # Only the root has a sample to ignore, though the folders below it inherit the flag.
    return tuple(flag for flag in flags if flag != IGNORE_SAMPLE or not folder.name)


def _score(field: Field, default: float) -> float:
    return field.number(default, least=-LARGEST_SCORE, most=LARGEST_SCORE)


def _top_of_range(field: Field) -> float | None:
    """An inherited range is true too, but says nothing of what the group is worth."""
    if not field:
        return None
    try:
        least, most = map(float, words(field))
    except ValueError:
        least = most = math.nan
    if not least <= most:
        raise field.error("It must be the least and the greatest score, such as `0 100`.")
    return most if math.isfinite(most) else None
