"""Rejudges, and what a review of one shows."""

from datetime import datetime
from enum import StrEnum

from msgspec import Struct

from runner.model.rules import Verdict
from runner.service.records.common import Label, Repeats
from runner.service.records.submissions import Selector


class NewRejudge(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    selector: Selector
    full: bool = False
    """Run everything, even what has not changed."""
    repeat: Repeats = 1
    """Judge each submission this often, in full, to find unstable results."""
    auto_apply: bool = False
    """Apply it when it ends, but for results that are unstable, or may be due to timing."""
    note: Label = ""


class RejudgeState(StrEnum):
    RUNNING = "running"
    STAGED = "staged"
    APPLIED = "applied"
    CANCELLED = "cancelled"
    UNDONE = "undone"


class ItemState(StrEnum):
    """Where one submission stands in a rejudge. `reason` explains the last four."""

    PENDING = "pending"
    JUDGED = "judged"
    APPLIED = "applied"
    UNDONE = "undone"
    SKIPPED = "skipped"
    """There is no new result."""
    HELD = "held"
    """Auto-apply left it staged. `apply` publishes it."""
    NOT_APPLIED = "not_applied"
    NOT_UNDONE = "not_undone"


class ItemFilter(StrEnum):
    ALL = "all"
    CHANGED = "changed"
    UNSTABLE = "unstable"
    EXCEPTIONS = "exceptions"
    """Those with a `reason`."""


class Difference(Struct, frozen=True, kw_only=True):
    """One test in two results. A verdict is None where the result has no such test."""

    test: str
    old_verdict: Verdict | None
    new_verdict: Verdict | None
    old_points: float | None
    new_points: float | None


class RejudgeItem(Struct, frozen=True, kw_only=True):
    submission: int
    problem: str
    submitter: str
    contest: str
    external_id: str | None
    problem_version: int
    state: ItemState
    reason: str | None
    changed: bool
    """The verdict or the score differs."""
    old_judging: int | None
    old_verdict: Verdict | None
    old_score: float | None
    new_judging: int | None
    new_verdict: Verdict | None
    new_score: float | None
    first_difference: Difference | None
    near_time_limit: bool
    unstable: str | None
    """The results that its repeats gave, if they disagree."""
    tests_run: int
    tests_reused: int


class MatrixCell(Struct, frozen=True):
    old: Verdict
    new: Verdict
    count: int


class SubmitterChange(Struct, frozen=True, kw_only=True):
    """The sum of their best scores, over the problems on which one of their results changed."""

    submitter: str
    changed: int
    old_score: float
    new_score: float


class Rejudge(Struct, frozen=True, kw_only=True):
    id: int
    state: RejudgeState
    request: NewRejudge
    schedule: str | None
    started_at: datetime
    finished_at: datetime | None
    selected: int


class Review(Rejudge, frozen=True, kw_only=True):
    counts: dict[ItemState, int]
    changed_count: int
    unstable_count: int
    failed_count: int
    """How many were skipped after a system failure."""
    tests_run: int
    tests_reused: int
    matrix: list[MatrixCell]
