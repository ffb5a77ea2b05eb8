"""The scheme of 2025-09: only `secret` scores, and a folder is a group if it has settings."""

from collections.abc import Iterator

from msgspec.structs import replace

from runner.formats.field import Field
from runner.formats.kattis.data import Folder
from runner.formats.kattis.metadata import LARGEST_SCORE, Metadata, words
from runner.model.problem import Group, Points, Scoring, Stop, Test
from runner.model.score import max_score

_SCORINGS = {"pass-fail": Scoring.ALL, "sum": Scoring.SUM, "min": Scoring.MIN}
# Only what can no longer change the score is skipped.
_STOPS = {Scoring.ALL: Stop.ON_REJECTION, Scoring.MIN: Stop.ON_ZERO, Scoring.SUM: Stop.NEVER}
_DRAFT_KEYS = {"max_score": "score", "score_aggregation": "aggregation"}
_SECRET_SCORE = 100
_ROUNDING_ERROR = 1e-6


def build(data: Folder, metadata: Metadata) -> Group:
    parts = [item for item in data.items if isinstance(item, Folder)]
    if not metadata.scoring:
        for field in (_setting(f, key) for f in data.folders() for key in _DRAFT_KEYS):
            if field:
                raise field.error("Only a problem with `type: scoring` may set it.")
        return Group(name="", items=tuple(map(_unscored, parts)), stop=Stop.ON_REJECTION)
    finished = {"sample"}
    items = [
        replace(_unscored(part), stop=Stop.NEVER)
        if part.name == "sample"
        else _scored(part, _worth(part, _SECRET_SCORE), Scoring.SUM, finished)
        for part in parts
    ]
    return Group(name="", items=tuple(items))


def _unscored(folder: Folder) -> Group:
    items = (
        replace(item, points=Points.IGNORED) if isinstance(item, Test) else _unscored(item)
        for item in _items(folder)
    )
    return Group(name=folder.name, items=tuple(items), stop=Stop.ON_REJECTION)


def _scored(folder: Folder, worth: float | None, default: Scoring, finished: set[str]) -> Group:
    """A worth of None is unbounded. `finished` gathers the names of the groups before this one."""
    scoring = _setting(folder, "score_aggregation").choice(_SCORINGS, default)
    if scoring is Scoring.ALL and worth is None:
        raise _setting(folder, "max_score").error("A pass-fail group needs a number here.")
    dependencies = _dependencies(_setting(folder, "require_pass"), finished)
    items = list(_items(folder))
    # Under pass-fail, the parts' own scores do not count.
    stated = {
        item.name: _worth(item, None)
        for item in items
        if isinstance(item, Folder) and _setting(item, "max_score") and scoring is not Scoring.ALL
    }
    share = worth
    if worth is not None and scoring is not Scoring.MIN:
        left = max(worth - sum(filter(None, stated.values())), 0)
        share = left / max(len(items) - len(stated), 1)
    points = Points.REQUIRED if worth is None else Points.ABSOLUTE
    scored = tuple(
        _scored(item, stated.get(item.name, share), Scoring.ALL, finished)
        if isinstance(item, Folder)
        else replace(
            item, cost=share or 0, points=Points.IGNORED if scoring is Scoring.ALL else points
        )
        for item in items
    )
    finished.add(folder.name)
    group = Group(
        name=folder.name,
        items=scored,
        scoring=scoring,
        stop=_STOPS[scoring],
        dependencies=dependencies,
    )
    # With its worth stated, a score above it is reported.
    is_over = worth is not None and max_score(group) > worth + _ROUNDING_ERROR
    return replace(group, worth=worth) if is_over else group


def _items(folder: Folder) -> Iterator[Test | Folder]:
    """Its groups, and its tests with those of the folders that are not groups."""
    for item in folder.items:
        if isinstance(item, Test) or any(below.has_settings for below in item.folders()):
            yield item
        else:
            for test in _items(item):
                assert isinstance(test, Test)
                yield replace(test, group=folder.name, name=test.path[len(folder.name) + 1 :])


def _setting(folder: Folder, key: str) -> Field:
    """Drafts of 2023-07 kept these under `scoring`."""
    draft = folder.own("scoring")
    draft.refuse_misspelt((*_DRAFT_KEYS.values(), "require_pass"))
    return draft[_DRAFT_KEYS.get(key, key)] or folder.own(key)


def _worth(folder: Folder, default: float | None) -> float | None:
    field = _setting(folder, "max_score")
    if not field:
        return default
    is_unbounded = field.text().lower() == "unbounded"
    return None if is_unbounded else field.number(least=0, most=LARGEST_SCORE)


def _dependencies(field: Field, finished: set[str]) -> tuple[str, ...]:
    names = [name if name in finished else f"secret/{name}" for name in words(field)]
    if not finished.issuperset(names):
        raise field.error(f"It may name only earlier groups: {', '.join(sorted(finished))}.")
    return tuple(names)
