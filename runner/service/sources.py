"""Reads from this host's disk what is to be submitted."""

from pathlib import Path

from runner.formats.solution import load_solution
from runner.model.errors import InputError, TooLargeError
from runner.model.files import MIB
from runner.service.records.submissions import Source
from runner.storage.settings import Settings

# Far past any problem's own limit, which the service applies.
_LARGEST_SOURCE_MIB = 64


def read_source(path: Path, settings: Settings | None = None) -> Source:
    program, room, files = load_solution(path, settings), _LARGEST_SOURCE_MIB * MIB, {}
    for name, file in program.files.items():
        files[name] = file.head(room + 1)
        if (room := room - len(files[name])) < 0:
            raise TooLargeError(f"{path}: is over {_LARGEST_SOURCE_MIB} MiB. Give only the source.")
    if not files:
        raise InputError(f"{path}: has no files. Give the solution's source file, or its folder.")
    return Source(files=files, entry=program.entry)
