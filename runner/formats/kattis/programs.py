"""A package's programs, each a file or a folder: the validator, the grader and the drivers."""

import re
from collections.abc import Mapping
from pathlib import PurePosixPath

from msgspec.structs import replace

from runner.formats.kattis.constants import with_constants
from runner.formats.kattis.metadata import MANIFEST, Metadata
from runner.formats.package import Package
from runner.model.files import KIB, File
from runner.model.problem import Program

RUNTIMES = {"python": "pypy", "cpp": "cpp:23"}
"""What problemtools runs these languages with."""

_LANGUAGES = {"python3": "python", "javascript": "js"}
_SCRIPTS = {"build", "run"}
_PYTHON_2 = re.compile(rb"#!.*(python|pypy)2\b")
_NOT_PROGRAMS = {"", ".md", ".txt", ".h", ".hh", ".hpp", ".o", ".pyc", ".bak", ".orig"}


def language(kattis_code: str) -> str:
    return _LANGUAGES.get(kattis_code.lower(), kattis_code.lower())


def read_program(package: Package, path: str, metadata: Metadata) -> Program:
    if file := package.find(path):
        return Program.of_file(path, with_constants(file, metadata.constants))
    return Program(name=path, files=_folder(package, path, metadata))


def is_python_2(program: Program) -> bool:
    return any(
        name.endswith(".py2") or (name.endswith(".py") and _PYTHON_2.match(file.head(KIB)))
        for name, file in program.files.items()
    )


def read_validator(package: Package, metadata: Metadata, warnings: list[str]) -> Program | None:
    """None stands for the default validator."""
    new, old = "output_validator", "output_validators"
    path = _only_program(package, new)
    if not path and metadata.legacy and not metadata.needs_validator:
        if _has_code(package, old):
            warnings.append(f"{old} was not used: {MANIFEST} does not say `validation: custom`.")
        return None
    path = path or _only_program(package, old)
    if not path and metadata.needs_validator:
        raise package.error(
            old if metadata.legacy else new,
            f"has no program, and the type or validation in {MANIFEST} calls for one. Add it.",
        )
    return _jury_program(package, path, metadata, warnings) if path else None


def read_grader(package: Package, metadata: Metadata, warnings: list[str]) -> Program:
    path = _only_program(package, "graders")
    if not path:
        raise package.error("graders", "has no program, and `grading: custom` needs one. Add it.")
    return _jury_program(package, path, metadata, warnings)


def read_drivers(package: Package, metadata: Metadata) -> dict[str, Mapping[str, File]]:
    """A language's files are laid over those of `include/default`."""
    common = _folder(package, "include/default", metadata)
    return {
        language(code): common | _folder(package, f"include/{code}", metadata)
        for code in package.folders_in("include")
    }


def _jury_program(package: Package, path: str, metadata: Metadata, warnings: list[str]) -> Program:
    program = read_program(package, path, metadata)
    if _SCRIPTS & program.files.keys():
        return replace(program, runtime="script")
    if is_python_2(program):
        warnings.append(f"{path} asks for Python 2, and was run as Python 3.")
    return program


def _only_program(package: Package, folder: str) -> str | None:
    """The folder itself if it has sources or scripts, and else its one subfolder that has."""
    if any(map(_is_code, package.files_in(folder))):
        return folder
    inner = [name for name in package.folders_in(folder) if _has_code(package, f"{folder}/{name}")]
    if len(inner) > 1:
        raise package.error(folder, f"has both {inner[0]} and {inner[1]}. Keep one program.")
    return _only_program(package, f"{folder}/{inner[0]}") if inner else None


def _has_code(package: Package, folder: str) -> bool:
    return any(_is_code(PurePosixPath(path).name) for path in package.files(folder))


def _is_code(name: str) -> bool:
    is_other = name.startswith(".") or PurePosixPath(name).suffix.lower() in _NOT_PROGRAMS
    return name in _SCRIPTS or not is_other


def _folder(package: Package, path: str, metadata: Metadata) -> dict[str, File]:
    return {
        name: with_constants(file, metadata.constants)
        for name, file in package.files(path).items()
        if not any(part.startswith(".") or part == "__pycache__" for part in name.split("/"))
    }
