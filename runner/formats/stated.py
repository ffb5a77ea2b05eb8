"""Reads what both testlib formats state alike: paths, limits and dependencies."""

import graphlib
import posixpath
from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from runner.formats.field import Field
from runner.formats.package import Package
from runner.model.files import MIB, File
from runner.model.limits import LONGEST_MS
from runner.model.problem import Group, Program, Solution

MOST_POINTS = 1e9
MOST_RUNS = 16
_MOST_TESTS = 100_000
_MOST_BYTES = MIB * MIB


def inner_path(written: str) -> str | None:
    """The path as a Package knows it, or None if it leads out of the package."""
    path = posixpath.normpath(written.replace("\\", "/"))
    return None if path.split("/")[0] in ("", "..") else path


def named_file(package: Package, field: Field) -> tuple[str, File]:
    path = inner_path(field.text())
    if path is None:
        raise field.error("It must be a path inside the package. Copy the file there.")
    file = package.find(path)
    if file is None:
        raise field.error("The package has no such file.")
    return path, file


def absent_solution(package: Package, source: Field) -> Solution | None:
    """A skipped one if its file is gone, since others can be judged without it."""
    path = inner_path(source.text())
    if path is None or package.find(path):
        return None
    return Solution(program=Program(name=path, files={}), skip="the package has no such file")


def stated_limits(**fields: Field) -> dict[str, float]:
    """By their names in Limits, from milliseconds and bytes. Zero means that none is stated."""
    limits = {}
    for name, field in fields.items():
        if not field.number(0):
            continue
        if name.endswith("_ms"):
            limits[name] = field.number(least=1, most=LONGEST_MS)
        elif field.number(most=_MOST_BYTES) < MIB:
            raise field.error(f"It counts bytes, and must be at least {MIB}.")
        else:
            limits[name] = field.number() / MIB
    return limits


def check_test_count(field: Field, count: int) -> None:
    if not 1 <= count <= _MOST_TESTS:
        raise field.error(f"A problem needs at least one test, and at most {_MOST_TESTS}.")


def check_dependencies(dependencies: Mapping[str, Sequence[Field]]) -> None:
    """`dependencies` has every group's name, with the fields that name those it needs."""
    needs = {group: {f.text(): f for f in fields} for group, fields in dependencies.items()}
    for needed in needs.values():
        for name, field in needed.items():
            if name not in needs:
                raise field.error(f"There is no such group. There are {', '.join(needs)}.")
    try:
        graphlib.TopologicalSorter(needs).prepare()
    except graphlib.CycleError as error:
        circle = error.args[1][::-1]
        raise needs[circle[0]][circle[1]].error(
            f"Groups cannot depend on each other in a circle: {' needs '.join(circle)}."
        ) from None


def without_empty(groups: Sequence[Group]) -> tuple[Group, ...]:
    """A group with no tests has nothing to report, and holds no other back."""
    kept = {group.name for group in groups if group.items}
    return tuple(
        replace(group, dependencies=tuple(name for name in group.dependencies if name in kept))
        for group in groups
        if group.items
    )
