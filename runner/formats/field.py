"""A value in a manifest. It knows where it stands, so its errors name the file and the field."""

import difflib
import math
import reprlib
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import TypeVar

from runner.model.errors import InputError

T = TypeVar("T")

FLAGS = {
    "true": True,
    "false": False,
    "yes": True,
    "no": False,
    "on": True,
    "off": False,
    "1": True,
    "0": False,
}
_LIKENESS = 0.77
_BRIEF = reprlib.Repr()
_BRIEF.maxstring, _BRIEF.maxlevel = 100, 2


class Field:
    """False if it is missing or empty. Reading it then gives the default; with none, an error.

    Keys and choices match in any letter case, with or without `_` and `-`.
    """

    def __init__(self, value: object, file: str, path: str = "") -> None:
        self.value, self._file, self._path = value, file, path

    def __bool__(self) -> bool:
        return self.value is not None and self.value != ""

    def __getitem__(self, key: str) -> "Field":
        return self._child(key, self._by_folded_key.get(_folded(key)))

    def error(self, problem: str) -> InputError:
        """`problem` is one or more sentences, which follow the field's name and value."""
        name = f"`{self._path}`" if self._path else "the content"
        shown = _BRIEF.repr(self.value) if self else "missing"
        return InputError(f"{self._file}: {name} is {shown}. {problem}")

    def entries(self) -> dict[str, "Field"]:
        """A mapping's values, by their keys as written."""
        return {str(key): self._child(str(key), value) for key, value in self._mapping().items()}

    def items(self) -> list["Field"]:
        """A list's values. A lone value is a list of one."""
        if not isinstance(self.value, list):
            return [] if self.value is None else [self]
        return [Field(item, self._file, f"{self._path}[{n}]") for n, item in enumerate(self.value)]

    def text(self, default: str | None = None) -> str:
        if not self and default is not None:
            return default
        if not self or not isinstance(self.value, str | int | float):
            raise self.error("It must be text.")
        text = str(self.value)
        if "\0" in text or any("\ud800" <= character <= "\udfff" for character in text):
            raise self.error("It must be valid text, with no NUL.")
        return text

    def number(
        self, default: float | None = None, *, least: float = -math.inf, most: float = math.inf
    ) -> float:
        if not self and default is not None:
            return default
        try:
            number = float(self.value) if isinstance(self.value, str) else float(repr(self.value))
        except ValueError:
            number = math.nan
        if not math.isfinite(number):
            raise self.error("It must be a number.")
        if not least <= number <= most:
            bound = f"least {least:.15g}" if number < least else f"most {most:.15g}"
            raise self.error(f"It must be at {bound}.")
        return number

    def integer(
        self, default: int | None = None, *, least: float = -math.inf, most: float = math.inf
    ) -> int:
        number = self.number(default, least=least, most=most)
        if number != int(number):
            raise self.error("It must be a whole number.")
        return int(number)

    def flag(self, default: bool = False) -> bool:
        return self.choice(FLAGS, default)

    def choice(self, options: Mapping[str, T], default: T | None = None) -> T:
        if not self and default is not None:
            return default
        wanted = _folded(self.text(""))
        for name, meaning in options.items():
            if _folded(name) == wanted:
                return meaning
        raise self.error(f"It must be one of {', '.join(options)}.")

    def one_of(self, names: Iterable[str], default: str) -> str:
        return self.choice({name: name for name in names}, default)

    def refuse_misspelt(self, keys: Iterable[str]) -> None:
        """Other keys are ignored, unless one looks meant for a key of these that is absent."""
        known = {_folded(key): key for key in keys}
        absent = [folded for folded in known if folded not in self._by_folded_key]
        for key, field in self.entries().items():
            if _folded(key) not in known:
                for meant in difflib.get_close_matches(_folded(key), absent, 1, _LIKENESS):
                    raise field.error(f"There is no such field. Write `{known[meant]}`.")

    @cached_property
    def _by_folded_key(self) -> dict[str, object]:
        return {_folded(str(key)): value for key, value in self._mapping().items()}

    def _mapping(self) -> Mapping[object, object]:
        if isinstance(self.value, dict):
            return self.value
        if self:
            raise self.error("It must be one set of named fields.")
        return {}

    def _child(self, key: str, value: object) -> "Field":
        return Field(value, self._file, f"{self._path}.{key}" if self._path else key)


def _folded(name: str) -> str:
    return name.strip().casefold().replace("_", "").replace("-", "")
