"""Eolymp's `problem.json`, as the platform's emulator reads it."""

from runner.formats.eolymp.programs import Programs
from runner.formats.eolymp.testsets import read_limits, read_testsets
from runner.formats.field import Field
from runner.formats.manifest import read_json
from runner.formats.package import Package
from runner.formats.stated import MOST_RUNS
from runner.model.comparison import BuiltinChecker
from runner.model.problem import Group, Problem

MANIFEST = "problem.json"
_KEYS = (
    *("type", "runCount", "timeLimit", "cpuLimit", "memoryLimit"),
    *("checker", "interactor", "scripts", "solutions", "testsets"),
)
_RUN_TYPES = ("PROGRAM", "INTERACTIVE", "UNKNOWN_TYPE")
_OTHER_TYPES = ("COMMUNICATION", "FUNCTION", "OUTPUT", "SQL", "ML", "QUIZ", "WIDGET")


def detect(package: Package) -> bool:
    """Other tools use the file's name too, so its fields decide."""
    manifest = read_json(package, MANIFEST)
    if not isinstance(manifest.value, dict):
        return False
    programs = (manifest[role].value for role in ("interactor", "checker"))
    return bool(manifest["testsets"]) or any(
        isinstance(program, dict) and "source" in program for program in programs
    )


def load(package: Package) -> Problem:
    manifest = read_json(package, MANIFEST)
    manifest.refuse_misspelt(_KEYS)
    interactive = _is_interactive(manifest)
    programs = Programs(package, manifest)
    checker = programs.checker(interactive=interactive)
    groups = read_testsets(
        package, manifest, programs, needs_answers=isinstance(checker, BuiltinChecker)
    )
    runs = manifest["runCount"].integer(1, least=0, most=MOST_RUNS) or 1
    unused = ["interactor"] * bool(manifest["interactor"]) + ["runCount"] * (runs > 1)
    return Problem(
        name=manifest["title"].text(package.name),
        format="eolymp",
        rules="eolymp",
        root=Group(name="", items=groups),
        limits=read_limits(manifest),
        interactor=programs.program(manifest["interactor"]) if interactive else None,
        checker=checker,
        passes=runs if interactive else 1,
        solutions=programs.solutions(),
        warnings=tuple(
            f"{MANIFEST}: `{key}` is ignored, because `type` is not INTERACTIVE."
            for key in unused
            if not interactive
        ),
    )


def _is_interactive(manifest: Field) -> bool:
    kind = manifest["type"].one_of(_RUN_TYPES + _OTHER_TYPES, "UNKNOWN_TYPE")
    if kind in _OTHER_TYPES:
        raise manifest["type"].error("That is not supported: only PROGRAM and INTERACTIVE are.")
    if kind == "INTERACTIVE" and not manifest["interactor"]:
        raise manifest["interactor"].error("An INTERACTIVE problem needs one.")
    return kind != "PROGRAM" and bool(manifest["interactor"])
