"""Types that the records share, and their validation."""

from datetime import datetime
from typing import Annotated, Generic, TypeVar

import msgspec
from msgspec import Meta, Struct

from runner.model.errors import InputError

LARGEST_ID = 2**63 - 1
LARGEST_PAGE = 1000

Id = Annotated[int, Meta(ge=1, le=LARGEST_ID)]
Label = Annotated[str, Meta(max_length=200, pattern=r"^[^\x00-\x1f\x7f]*$(?!\n)")]
"""One line of anyone's text."""
Name = Annotated[str, Meta(max_length=100, pattern=r"^\w[\w .+-]*$(?!\n)")]
"""Safe in a path or a URL."""
Repeats = Annotated[int, Meta(ge=1, le=100)]
Time = Annotated[datetime, Meta(tz=True)]

T = TypeVar("T")
S = TypeVar("S", bound=Struct)


class Paging(Struct, frozen=True, forbid_unknown_fields=True):
    limit: Annotated[int, Meta(ge=1, le=LARGEST_PAGE)] = 50
    after: Annotated[int, Meta(ge=0, le=LARGEST_ID)] | None = None
    """The `next` of the page before."""


FIRST_PAGE = Paging()


class Page(Struct, Generic[T], frozen=True):
    items: list[T]
    next: int | None = None
    """None on the last page."""


def checked(record: S) -> S:
    """Apply a record's constraints, which its constructor does not."""
    try:
        return msgspec.msgpack.decode(msgspec.msgpack.encode(record), type=type(record))
    except (msgspec.ValidationError, UnicodeError, OverflowError) as error:
        raise InputError(explained(error)) from None


def checked_name(name: str) -> str:
    return checked(_Named(name)).name


class _Named(Struct):
    name: Name


def explained(error: Exception) -> str:
    """Say what a pattern above means, in place of the pattern."""
    text, _, field = str(error).partition(" - at `$.")
    if "matching regex '^\\\\w" in text:
        text = "Use letters, digits, spaces and . + - _, and start with a letter or a digit"
    elif "matching regex '^[^" in text:
        text = "Use one line of text, with no control characters"
    return f"`{field}: {text}." if field else f"{text}."
