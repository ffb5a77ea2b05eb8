"""A user's cache of things that can be made again: builds, generated tests, facts of the host.

An entry is one zip file, so it appears whole or not at all, and its checksums reveal damage.
A cache that cannot be read or written only costs time.
"""

import contextlib
import os
import stat
import tempfile
import zipfile
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import Path

from runner.model.errors import HostError
from runner.model.files import CHUNK_BYTES, KIB, MIB, File, fingerprint
from runner.storage.files import spooled
from runner.storage.settings import Settings

Entry = Mapping[str, File]

# Sizes are rounded up to this, which also bounds the number of entries.
_UNIT_BYTES = 64 * KIB
# Trimming lists the whole folder, so it waits until this share of the limit has been written.
_TRIM_SHARE = 1 / 16
# Keys share a fixed number of lock files, which therefore never need cleaning up.
_LOCK_NAME_CHARS = 3
_DAMAGE = (OSError, EOFError, OverflowError, RuntimeError, ValueError, zipfile.BadZipFile)


class Cache:
    def __init__(self, settings: Settings) -> None:
        self._folder = settings.cache_dir
        self._entries, self._locks = self._folder / "entries", self._folder / "locks"
        self._tally = self._locks / "written"
        """A byte for each unit that any runner has written since the last trim."""
        self._limit_bytes = settings.cache_mib * MIB
        try:
            self._make_folders()
            foreign = self._entries.stat().st_uid != os.geteuid()
            fault = "it is another user's" if foreign else None
        except OSError as error:
            fault = error.strerror
        if fault:
            raise HostError(
                f"{self._folder}: cannot hold the cache: {fault}. "
                "Set PIPEJUDGE_CACHE_DIR to a folder of your own."
            )

    def fetch(self, key: str, make: Callable[[], Entry]) -> Entry:
        """Return the entry, making it first if it is missing. Racing makers do no harm."""
        entry = self.get(key)
        if entry is None:
            entry = make()
            self.put(key, entry)
        return entry

    def get(self, key: str) -> Entry | None:
        try:
            with (self._entries / key).open("rb") as stream:
                # Whoever can write an entry chooses the interactor, and so the verdict.
                if not _only_we_can_write(os.fstat(stream.fileno())):
                    return None
                with zipfile.ZipFile(stream) as archive:
                    entry = {info.filename: _extract(archive, info) for info in archive.infolist()}
                    # Checksums cover the members, but not the list of them.
                    if archive.comment != _seal(key, entry):
                        return None
                os.utime(stream.fileno())
        except _DAMAGE:
            return None
        return entry

    def put(self, key: str, entry: Entry) -> None:
        with contextlib.suppress(OSError):
            self._make_folders()  # People clear caches under running programs.
            size = self._write(key, entry)
            with self._tally.open("ab", buffering=0) as tally:
                tally.write(bytes(_charged(size) // _UNIT_BYTES))
                if tally.tell() * _UNIT_BYTES >= self._limit_bytes * _TRIM_SHARE:
                    tally.truncate(0)
                    self.trim(self._limit_bytes)

    @contextlib.contextmanager
    def lock(self, key: str) -> Iterator[None]:
        """A lock among this user's runners, for work that is too slow to do twice."""
        from filelock import FileLock

        with contextlib.ExitStack() as held:
            with contextlib.suppress(OSError):
                self._make_folders()
                held.enter_context(FileLock(self._locks / key[:_LOCK_NAME_CHARS]))
            yield

    def trim(self, limit_bytes: int) -> None:
        """Remove the entries that were used longest ago, until the rest fit."""
        found = []
        with contextlib.suppress(OSError), os.scandir(self._entries) as items:
            for item in items:
                with contextlib.suppress(FileNotFoundError):
                    found.append((item.stat().st_mtime, _charged(item.stat().st_size), item.path))
        room = limit_bytes
        for _, size, path in sorted(found, reverse=True):
            # One that could never fit must not take the others with it.
            room -= size if size <= limit_bytes else 0
            if room < 0 or size > limit_bytes:
                with contextlib.suppress(OSError):
                    Path(path).unlink()

    def _make_folders(self) -> None:
        for folder in (self._folder, self._entries, self._locks):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)

    def _write(self, key: str, entry: Entry) -> int:
        """Return the size. A killed runner's draft is trimmed like any unused entry."""
        descriptor, path = tempfile.mkstemp(dir=self._entries)
        draft = Path(path)
        try:
            with os.fdopen(descriptor, "wb") as stream, zipfile.ZipFile(stream, "w") as archive:
                archive.comment = _seal(key, entry)
                for name, file in entry.items():
                    with archive.open(name, "w", force_zip64=True) as member:
                        member.writelines(file.chunks())
            size = draft.stat().st_size
            draft.replace(self._entries / key)
        finally:
            draft.unlink(missing_ok=True)
        return size


def _charged(size: int) -> int:
    return (size // _UNIT_BYTES + 1) * _UNIT_BYTES


def _only_we_can_write(status: os.stat_result) -> bool:
    return status.st_uid == os.geteuid() and not status.st_mode & (stat.S_IWGRP | stat.S_IWOTH)


def _extract(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> File:
    if info.compress_type != zipfile.ZIP_STORED:
        raise zipfile.BadZipFile("no entry is written compressed")
    with archive.open(info) as member:
        return spooled(iter(partial(member.read, CHUNK_BYTES), b""))


def _seal(key: str, entry: Entry) -> bytes:
    return fingerprint((key, sorted(entry))).encode()
