"""Puts the values of a package's constants in place of `{{name}}`."""

import re
from collections.abc import Iterator, Mapping

from runner.model.files import MIB, File, MemoryFile

_SEQUENCE = re.compile(rb"\{\{([\w.]+)\}\}")
# No source file is this large, before or after.
_MOST_BYTES = 16 * MIB


def with_constants(file: File, constants: Mapping[str, str]) -> File:
    return _Filled(file, constants) if constants else file


class _Filled(File):
    def __init__(self, template: File, constants: Mapping[str, str]) -> None:
        self._template, self._constants = template, constants

    def chunks(self) -> Iterator[bytes]:
        data = self._template.head(_MOST_BYTES + 1)
        if len(data) > _MOST_BYTES or b"\0" in data:
            return self._template.chunks()
        room = _MOST_BYTES

        def value(sequence: re.Match[bytes]) -> bytes:
            nonlocal room
            text = self._constants.get(sequence[1].decode())
            room -= len(text or "")
            return sequence[0] if text is None or room < 0 else text.encode()

        return MemoryFile(_SEQUENCE.sub(value, data)).chunks()
