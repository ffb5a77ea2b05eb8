"""Makes a Program of one source file and of the files beside it that it needs."""

import posixpath
import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from runner.formats.package import Package
from runner.formats.stated import inner_path
from runner.model.files import MIB, File, as_text
from runner.model.problem import Program

# What compilers, editors and people leave beside a source file.
_NOT_SOURCES = {
    *(".h", ".hh", ".hpp", ".hxx", ".inc"),
    *("", ".exe", ".o", ".obj", ".out", ".class", ".pyc", ".pdb", ".gch", ".d"),
    *(".bak", ".orig", ".swp", ".tmp", ".txt", ".md", ".log"),
    *(".in", ".ans", ".dat", ".csv", ".json", ".yaml", ".yml", ".toml", ".xml", ".pdf"),
}
# Languages that find another source file by its stem.
_WITH_MODULES = {".py", ".js", ".java", ".pas", ".rs"}
_WORD = re.compile(r"\w+")
INCLUDE = re.compile(r'#[ \t]*include[ \t]*[<"]([^<>"\r\n]{1,255})[>"]')
_SEARCHED_BYTES = MIB


def is_source(name: str) -> bool:
    hidden = name.startswith(".") or name.endswith("~")
    return not hidden and _suffix(name) not in _NOT_SOURCES


class Sources:
    """Only what a source mentions goes with it, so that an edit elsewhere rebuilds nothing."""

    def __init__(self, package: Package, folder: str = "", *, modules: bool = True) -> None:
        """Look in `folder` for headers and, with `modules`, for what a script imports."""
        self._package, self._folder = package, folder
        self._needs: dict[tuple[str, File], list[str]] = {}
        self._modules: dict[tuple[str, str], list[str]] = {}
        """By suffix, and by the stem of the file or folder that is directly in `folder`."""
        for path in package.files(folder) if modules else ():
            if _suffix(path) in _WITH_MODULES and not path.lower().startswith("solutions/"):
                stem = PurePosixPath(path.split("/")[0]).stem
                self._modules.setdefault((_suffix(path), stem), []).append(path)

    def with_helpers(self, path: str, source: File, runtime: str | None = None) -> Program:
        entry = PurePosixPath(path).name
        found = {entry: source}
        unread = [entry]
        while unread:
            reader = unread.pop()
            key = reader, found[reader]
            if key not in self._needs:
                self._needs[key] = sorted(self._mentioned(*key))
            for name in self._needs[key]:
                if name not in found and (file := self._package.find(f"{self._folder}/{name}")):
                    found[name] = file
                    unread.append(name)
        files = {entry: found.pop(entry)}
        return Program(name=path, files=files, entry=entry, support=found, runtime=runtime)

    def _mentioned(self, name: str, file: File) -> Iterator[str]:
        """The paths of what it may need. Not all of them exist."""
        text = as_text(file.head(_SEARCHED_BYTES))
        for included in INCLUDE.findall(text):
            for base in ("", posixpath.dirname(name)):
                if path := inner_path(posixpath.join(base, included)):
                    yield path
        if (suffix := _suffix(name)) in _WITH_MODULES:
            for word in set(_WORD.findall(text)):
                yield from self._modules.get((suffix, word), ())


def _suffix(name: str) -> str:
    return PurePosixPath(name).suffix.lower()
