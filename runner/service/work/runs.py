"""The memo of an incremental rejudge: the runs of one result, offered to the next."""

import threading
import zlib
from collections.abc import Mapping
from typing import Any

import msgspec

from runner.judging.memo import Run
from runner.model.files import KIB, File, MemoryFile, fingerprint
from runner.sandbox.job import Dialogue, Outcome

# A smaller output is kept with its run, and a larger one among the files, by its hash.
_INLINE_BYTES = 4 * KIB

_Packed = dict[str, tuple[bool, msgspec.Raw]]
"""By key: whether the run is a dialogue, and the run."""


class Runs:
    """Collects every run that a judging uses, whether recalled or new, up to a budget.

    `machinery` goes into every key, so a run that was made under another is never recalled.
    """

    def __init__(
        self, machinery: str, earlier: bytes, files: Mapping[str, File], budget_bytes: int
    ) -> None:
        self._machinery = machinery
        self._earlier = (
            msgspec.msgpack.decode(zlib.decompress(earlier), type=_Packed) if earlier else {}
        )
        self._earlier_files, self._room_bytes = files, budget_bytes
        self._kept: _Packed = {}
        self._lock = threading.Lock()
        self.files: dict[str, File] = {}
        """What the kept runs refer to, by digest."""

    def recall(self, key: str) -> Run | None:
        if not (found := self._earlier.get(self._stored_key(key))):
            return None
        is_dialogue, data = found
        run: Run = msgspec.msgpack.decode(
            data, type=Dialogue if is_dialogue else Outcome, dec_hook=self._file
        )
        self.remember(key, run)
        return run

    def remember(self, key: str, run: Run) -> None:
        large: dict[str, File] = {}

        def reference(file: File) -> bytes | str:
            if file.size <= _INLINE_BYTES:
                return file.read()
            large[file.digest] = file
            return file.digest

        data = msgspec.msgpack.encode(run, enc_hook=reference)
        with self._lock:
            size = len(data) + sum(f.size for f in large.values() if f.digest not in self.files)
            if size <= self._room_bytes:
                self._room_bytes -= size
                self._kept[self._stored_key(key)] = isinstance(run, Dialogue), msgspec.Raw(data)
                self.files |= large

    def packed(self) -> bytes:
        return zlib.compress(msgspec.msgpack.encode(self._kept), 1)

    def _stored_key(self, key: str) -> str:
        return fingerprint((self._machinery, key))

    def _file(self, _: type, value: Any) -> File:
        return MemoryFile(value) if isinstance(value, bytes) else self._earlier_files[value]
