"""A folder with no manifest: `interactor.*`, `checker.*`, and `tests/NAME.in` with `NAME.ans`."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import cast

from msgspec.structs import replace

from runner.formats.labels import FAULTS
from runner.formats.package import Package
from runner.formats.sources import Sources, is_source
from runner.model.comparison import BuiltinChecker
from runner.model.expectation import Expectation
from runner.model.files import CleanText, File
from runner.model.problem import Group, Problem, Program, Solution, Test
from runner.model.rules import Verdict

_TOTAL_COST = 100
_GROUP = "1"
_OTHER_NAMES = {"interactor": ("interact", "interacter"), "checker": ("check", "chk")}
_OTHER_ANSWER_SUFFIXES = (".out", ".a", ".sol")
_LABELS = {
    **{verdict.lower(): frozenset({verdict}) for verdict in FAULTS | {Verdict.ACCEPTED}},
    "compilation_error": frozenset({Verdict.COMPILATION_ERROR}),
    "run_time_error": frozenset({Verdict.RUNTIME_ERROR}),
    "rejected": FAULTS,
}


def load(package: Package) -> Problem:
    tests = _tests(package)
    warnings = _unused_files(package, tests)
    interactor, checker = _program(package, "interactor"), _program(package, "checker")
    if not interactor and not checker:
        unanswered = [test.name for test in tests if test.answer is None]
        if len(unanswered) == len(tests):
            raise package.error(
                "", "has no interactor, checker or answers. Add interactor.cpp, or tests/NAME.ans."
            )
        if unanswered:
            raise package.error(
                f"tests/{unanswered[0]}.ans", "is missing. With no checker, each test needs one."
            )
    return Problem(
        name=package.name,
        format="plain",
        rules="standard",
        root=Group(name="", items=(Group(name=_GROUP, items=tests),)),
        interactor=interactor,
        checker=checker or (None if interactor else BuiltinChecker()),
        solutions=tuple(_solutions(package)),
        warnings=warnings,
    )


def _tests(package: Package) -> tuple[Test, ...]:
    inputs: dict[str, File] = {}
    for path in package.files("tests"):
        if path.lower().endswith(".in") and not PurePosixPath(path).name.startswith("."):
            name = path.rpartition(".")[0]
            if name in inputs:
                raise package.error(f"tests/{path}", "exists in two letter cases. Keep one.")
            inputs[name] = cast(File, package.find(f"tests/{path}"))
    if not inputs and not package.has_folder("tests"):
        raise package.error(
            "",
            "is not a problem: it has no tests/NAME.in, and no problem.json from Eolymp, "
            "problem.xml from Polygon or problem.yaml. Give the folder that has one of them.",
        )
    if not inputs:
        raise package.error("tests", "has no tests. Add each one as tests/NAME.in.")
    tests = []
    for index, name in enumerate(sorted(inputs, key=_natural_order), 1):
        answer = package.find(f"tests/{name}.ans")
        tests.append(
            Test(
                name=name,
                group=_GROUP,
                index=index,
                input=CleanText(inputs[name]),
                answer=answer and CleanText(answer),
                cost=_TOTAL_COST / len(inputs),
            )
        )
    return tuple(tests)


def _unused_files(package: Package, tests: tuple[Test, ...]) -> tuple[str, ...]:
    """Warn of an answer with no input, and refuse what may be the answer under another name."""
    answered = {test.name.casefold(): test.answer is not None for test in tests}
    orphans = []
    for path in map(PurePosixPath, package.files("tests")):
        has_answer, suffix = answered.get(str(path.with_suffix("")).casefold()), path.suffix.lower()
        if has_answer is False and suffix in _OTHER_ANSWER_SUFFIXES:
            fix = f"may be an answer. Rename it {path.stem}.ans, or move it."
            raise package.error(f"tests/{path}", fix)
        if has_answer is None and suffix == ".ans" and not path.name.startswith("."):
            orphans.append(f"tests/{path} has no input beside it, so it is not a test.")
    return tuple(orphans)


def _program(package: Package, role: str) -> Program | None:
    folders = (name for name in package.folders_in("") if not name.endswith(".dSYM"))
    names = sorted([*filter(is_source, package.files_in("")), *folders])
    found = [name for name in names if PurePosixPath(name).stem.lower() == role]
    if len(found) > 1:
        raise package.error("", f"has both {' and '.join(found)}. Keep one {role}.")
    if not found:
        # Judging without it would give verdicts that look right and are not.
        for name in package.files_in(""):
            if PurePosixPath(name).stem.lower() in _OTHER_NAMES[role] and is_source(name):
                suffix = PurePosixPath(name).suffix
                raise package.error(
                    name, f"may be the {role}. Rename it {role}{suffix}, or move it."
                )
            if name.lower().removesuffix(".exe") == role:
                raise package.error(name, f"is not a source file. Add its source, as {role}.cpp.")
        return None
    if source := package.find(found[0]):
        return Sources(package).with_helpers(found[0], source)
    program = _as_it_stands(package, found[0])
    entries = [n for n in program.files if PurePosixPath(n).with_suffix("").as_posix() == role]
    return replace(program, entry=next(filter(is_source, entries), None))


def _solutions(package: Package) -> Iterator[Solution]:
    for name in filter(is_source, package.files_in("solutions")):
        yield Solution(program=_as_it_stands(package, f"solutions/{name}"))
    for label in package.folders_in("solutions"):
        verdicts = _LABELS.get(re.sub("[- ]", "_", label.lower()))
        folder = f"solutions/{label}"
        sources = filter(is_source, package.files_in(folder))
        for name in sorted([*sources, *package.folders_in(folder)]):
            yield Solution(
                program=_as_it_stands(package, f"{folder}/{name}"),
                label=label,
                expectations=(Expectation(verdicts=verdicts),) if verdicts else (),
            )


def _as_it_stands(package: Package, path: str) -> Program:
    """A file alone, or a folder, just as if it were submitted."""
    if file := package.find(path):
        return Program.of_file(path, file)
    files = package.files(path)
    return Program(name=path, files={n: f for n, f in files.items() if not n.startswith(".")})


def _natural_order(name: str) -> tuple[list[int | str], str]:
    parts = re.split(r"([0-9]+)", name.casefold())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)], name
