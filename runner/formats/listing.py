"""What listing a folder and listing a zip have in common."""

import os
from collections.abc import Iterator
from pathlib import Path

from runner.model.errors import InputError, TooLargeError
from runner.model.files import MIB, File
from runner.storage.settings import Settings


class OutsideLink(File):
    """A stray link does no harm, so it is refused only when something needs it."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def refusal(self) -> InputError:
        return InputError(f"{self._path}: is a link out of the package. Put a copy in its place.")

    def chunks(self) -> Iterator[bytes]:
        raise self.refusal()


class Tally:
    """Counts a package's content as it is listed, and refuses it as soon as it is over a limit."""

    def __init__(self, package: Path, settings: Settings) -> None:
        self._package, self._settings = package, settings
        self._entries = self._bytes = 0

    def add(self, *, entries: int = 0, size: int = 0, depth: int = 0) -> None:
        self._entries += entries
        self._bytes += size
        settings = self._settings
        for used, limit, what, variable in (
            (self._entries, settings.package_files, "files", "FILES"),
            (self._bytes / MIB, settings.package_mib, "MiB", "MIB"),
            (depth, settings.package_depth, "levels of folders", "DEPTH"),
        ):
            if used > limit:
                raise TooLargeError(
                    f"{self._package}: has more than {limit} {what}. "
                    f"If that is meant, raise PIPEJUDGE_PACKAGE_{variable}."
                )


def is_litter(name: str, *, folder: bool) -> bool:
    """Whether an editor, an archiver or version control left it there."""
    return name.startswith(".") or name == "__MACOSX" if folder else name.startswith("._")


def printable(file_name: str | bytes) -> str:
    """File names need not be valid text, but reports must be. Different names stay different."""
    return os.fsencode(file_name).decode(errors="backslashreplace")
