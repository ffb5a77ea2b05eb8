"""Reads a solution from a file or a folder."""

import os
from pathlib import Path

from runner.formats.listing import printable
from runner.formats.package import open_package
from runner.model.errors import InputError
from runner.model.problem import Program
from runner.storage.files import DiskFile
from runner.storage.settings import Settings


def load_solution(path: str | os.PathLike[str], settings: Settings | None = None) -> Program:
    """Raises InputError if there is nothing to read at `path`."""
    path = Path(path)
    name = printable(str(path))
    if os.path.isfile(path):  # noqa: PTH113 - false, where pathlib raises, for a name too long
        return Program.of_file(name, DiskFile(path))
    if not os.path.isdir(path):  # noqa: PTH112
        raise InputError(f"{name}: no such file. Give the solution's source file, or its folder.")
    files = open_package(path, settings or Settings.from_environment()).files()
    return Program(name=name, files={n: f for n, f in files.items() if not n.startswith(".")})
