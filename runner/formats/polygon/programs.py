"""The programs that `problem.xml` names: the jury's, the generators, drivers and solutions."""

import posixpath
import re
import shlex
from collections.abc import Collection
from functools import cached_property
from pathlib import PurePosixPath

from msgspec.structs import replace

from runner.formats.field import Field
from runner.formats.labels import FAULTS, JURY_FAILS, LARGE, SLOW, WRONG, may_fail, must_fail
from runner.formats.package import Package
from runner.formats.polygon.source_types import PYTHON_2, language_of, runtime_for
from runner.formats.sources import Sources
from runner.formats.stated import absent_solution, named_file
from runner.model.comparison import BuiltinChecker
from runner.model.expectation import Expectation
from runner.model.files import File
from runner.model.problem import Generated, Program, Solution, SolvedBy, driver_for
from runner.model.rules import Verdict

# Polygon's own build lets the main solution end in points.
_PASSING = frozenset({Verdict.ACCEPTED, Verdict.PARTIALLY_CORRECT})
_TAGS: dict[str, tuple[Expectation, ...]] = {
    "main": (Expectation(permitted=_PASSING),),
    "accepted": (Expectation(permitted=_PASSING),),
    "rejected": (must_fail(FAULTS, _PASSING),),
    "wrong-answer": (must_fail(WRONG, _PASSING),),
    "presentation-error": (must_fail(WRONG, _PASSING),),
    "time-limit-exceeded": (must_fail(SLOW, _PASSING),),
    "memory-limit-exceeded": (must_fail(LARGE, _PASSING),),
    "runtime-error": (must_fail(frozenset({Verdict.RUNTIME_ERROR}), _PASSING),),
    "time-limit-exceeded-or-accepted": (may_fail(SLOW, _PASSING),),
    "time-limit-exceeded-or-memory-limit-exceeded": (must_fail(SLOW | LARGE, _PASSING),),
    "failed": (JURY_FAILS,),
    "do-not-run": (),
}


class Programs:
    def __init__(self, package: Package, manifest: Field) -> None:
        self._package, self._manifest = package, manifest
        self._sources = Sources(package, "files")
        self._generators: dict[str, Program] = {}
        assets = manifest["assets"]
        self._solutions = assets["solutions"]["solution"].items()
        self.interactor = self._program(assets["interactor"]) if assets["interactor"] else None
        self.checker: Program | BuiltinChecker | None = None
        if assets["checker"]:
            assets["checker"]["type"].one_of(["testlib"], "testlib")
            self.checker = self._program(assets["checker"])
        elif not self.interactor:
            self.checker = BuiltinChecker()

    @cached_property
    def drivers(self) -> dict[str, dict[str, File]]:
        """The resources that are compiled with a solution, such as a grader."""
        drivers: dict[str, dict[str, File]] = {}
        for resource in self._manifest["files"]["resources"]["file"].items():
            users = [asset["name"].text("") for asset in resource["assets"]["asset"].items()]
            if "solution" in users:
                path, file = named_file(self._package, resource["path"])
                for pattern in re.split("[;,]", resource["for-types"].text("")):
                    language = language_of(pattern.strip()) or "default"
                    drivers.setdefault(language, {})[posixpath.basename(path)] = file
        return drivers

    @cached_property
    def main_answer(self) -> SolvedBy | None:
        for solution in self._solutions:
            if solution["tag"].text("").lower() == "main":
                program = self._program(solution)
                language = language_of(solution["source"]["type"].text(""))
                driver = driver_for(self.drivers, language)
                return SolvedBy(replace(program, files={**program.files, **driver}))
        return None

    def generator(self, command: Field, from_file: str) -> Generated:
        try:
            name, *arguments = shlex.split(command.text())
        except ValueError:
            raise command.error("It must be a command, with its quotes closed.") from None
        if name not in self._generators:
            found = self._executables.get(name.casefold().removesuffix(".exe"))
            if not found:
                raise command.error(f"None of `files.executables` is called {name}.")
            self._generators[name] = self._program(found)
        # A generator of many tests names each file by its test, with or without zeros in front.
        names = tuple(f"{zeros}{from_file}" for zeros in ("", "0", "00")) if from_file else ()
        return Generated(self._generators[name], tuple(arguments), file_names=names)

    def solutions(self, groups: Collection[str]) -> tuple[Solution, ...]:
        return tuple(
            absent_solution(self._package, field["source"]["path"]) or self._solution(field, groups)
            for field in self._solutions
        )

    def _solution(self, field: Field, groups: Collection[str]) -> Solution:
        program, tag = self._program(field), field["tag"].one_of(_TAGS, "")
        expectations = list(_TAGS.get(tag, ()))
        for extra in field["extra-tags"]["extra-tag"].items():
            if (group := extra["group"].text("")) in groups:
                expectations += [replace(e, scope=(group,)) for e in extra["tag"].choice(_TAGS)]
        skip = "its tag is do-not-run" if tag == "do-not-run" else None
        if program.runtime == PYTHON_2:
            skip = "it is in Python 2"
        return Solution(program=program, label=tag, expectations=tuple(expectations), skip=skip)

    @cached_property
    def _executables(self) -> dict[str, Field]:
        by_name: dict[str, Field] = {}
        for field in self._manifest["files"]["executables"]["executable"].items():
            path = PurePosixPath(field["source"]["path"].text("").replace("\\", "/").casefold())
            by_name |= {path.stem: field, path.name: field}
        return by_name

    def _program(self, field: Field) -> Program:
        path, source = named_file(self._package, field["source"]["path"])
        return self._sources.with_helpers(
            path, source, runtime_for(field["source"]["type"].text(""))
        )
