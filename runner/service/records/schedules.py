"""Rejudges that start by the clock."""

from datetime import datetime
from typing import Annotated

from msgspec import Meta, Struct

from runner.service.records.common import Label, Name, Repeats, Time
from runner.service.records.submissions import Selector


class NewSchedule(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Give either `cron` or `at`."""

    name: Name
    selector: Selector
    cron: Label | None = None
    time_zone: Label = "UTC"
    at: Time | None = None
    full: bool = True
    repeat: Repeats = 1
    auto_apply: bool = False
    webhook: Annotated[str, Meta(max_length=2000)] | None = None
    """An http or https URL that is sent a POST when a rejudge finds changes."""


class Schedule(NewSchedule, frozen=True, kw_only=True, forbid_unknown_fields=False):
    paused: bool
    next_at: datetime | None
    last_at: datetime | None
    last_rejudge: int | None
    last_outcome: str
    """What its last tick or webhook came to."""
