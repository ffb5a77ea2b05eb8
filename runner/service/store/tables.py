"""The tables. Any change here needs a new file in migrations/versions/."""

from datetime import UTC, datetime, timedelta
from typing import Any

import sqlalchemy as sa
from sqlalchemy import Boolean, Double, Index, Integer, LargeBinary, Text

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)


class Moment(sa.TypeDecorator[datetime]):
    """Microseconds since 1970, which both databases compare alike."""

    impl = sa.BigInteger
    cache_ok = True

    def process_bind_param(self, value: datetime | None, _: sa.Dialect) -> int | None:
        return None if value is None else (value - _EPOCH) // _MICROSECOND

    def process_result_value(self, value: int | None, _: sa.Dialect) -> datetime | None:
        return None if value is None else _EPOCH + value * _MICROSECOND


# SQLite numbers rows by itself only in a column declared INTEGER, which has 64 bits there.
_Id = sa.BigInteger().with_variant(Integer, "sqlite")

metadata = sa.MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
    }
)


def _column(name: str, kind: Any, *, nullable: bool = False, **options: Any) -> sa.Column[Any]:
    return sa.Column(name, kind, nullable=nullable, **options)


def _link(name: str, target: str, on_delete: str | None = None, **options: Any) -> sa.Column[Any]:
    return _column(name, sa.ForeignKey(target, ondelete=on_delete), **options)


def _numbered(name: str, *parts: Any) -> sa.Table:
    """A table whose ids are never used twice, even after pruning."""
    key = _column("id", _Id, primary_key=True)
    return sa.Table(name, metadata, key, *parts, sqlite_autoincrement=True)


def _partial_index(name: str, where: Any, *columns: Any, unique: bool = False) -> None:
    Index(name, *columns, unique=unique, sqlite_where=where, postgresql_where=where)


def _manifest(name: str, owner: str) -> sa.Table:
    """The files that belong to a row of `owner`."""
    return sa.Table(
        name,
        metadata,
        _link("owner_id", f"{owner}.id", "CASCADE", primary_key=True),
        _column("path", Text, primary_key=True),
        _link("digest", "files.digest", index=True),
    )


files = sa.Table(
    "files",
    metadata,
    _column("digest", Text, primary_key=True),
    _column("size", sa.BigInteger),
    _column("complete", Boolean),
    _column("touched_at", Moment),
)

chunks = sa.Table(
    "chunks",
    metadata,
    _link("digest", "files.digest", "CASCADE", primary_key=True),
    _column("number", Integer, primary_key=True),
    _column("data", LargeBinary),
)

versions = _numbered(
    "problem_versions",
    _column("problem", Text),
    _column("number", Integer),
    _column("latest", Boolean),
    _column("added_at", Moment),
    _column("fingerprint", Text),
    _column("description", LargeBinary),
    sa.UniqueConstraint("problem", "number"),
)
version_files = _manifest("version_files", "problem_versions")

submissions = _numbered(
    "submissions",
    _column("problem", Text),
    _column("submitter", Text),
    _column("contest", Text),
    _column("runtime", Text),
    _column("submitted_at", Moment, index=True),
    _column("external_id", Text, nullable=True),
    _column("idempotency_key", Text, nullable=True),
    _column("entry", Text, nullable=True),
    _column("fingerprint", Text),
    sa.UniqueConstraint("external_id", "contest"),
    sa.UniqueConstraint("idempotency_key", "submitter"),
    Index(None, "problem", "id"),
    Index(None, "submitter", "id"),
    Index(None, "contest", "id"),
)
source_files = _manifest("source_files", "submissions")

toolsets = sa.Table(
    "toolsets",
    metadata,
    _column("id", Text, primary_key=True),
    _column("versions", sa.JSON),
)

judgings = _numbered(
    "judgings",
    _link("submission_id", "submissions.id", "CASCADE", index=True),
    _link("rejudge_id", "rejudges.id", "SET NULL", nullable=True, index=True),
    _link("version_id", "problem_versions.id", nullable=True, index=True),
    _link("toolset_id", "toolsets.id", nullable=True),
    _column("current", Boolean),
    _column("verdict", Text),
    _column("score", Double, nullable=True),
    _column("max_score", Double, nullable=True),
    _column("message", Text),
    _column("judged_at", Moment),
    _column("worker", Text),
    _column("duration_ms", Double),
    _column("tests_run", Integer),
    _column("tests_reused", Integer),
    Index(None, "current", "verdict", "submission_id"),
)
is_current = judgings.c.current == sa.true()
_partial_index("one_current_result", is_current, judgings.c.submission_id, unique=True)
run_files = _manifest("run_files", "judgings")

# Apart from `judgings`, which listings scan. All are compressed: JSON, but `runs` is msgpack.
details = sa.Table(
    "judging_details",
    metadata,
    _link("judging_id", "judgings.id", "CASCADE", primary_key=True),
    _column("outline", LargeBinary),
    _column("report", LargeBinary),
    _column("runs", LargeBinary),
)

rejudges = _numbered(
    "rejudges",
    _column("state", Text),
    _column("request", LargeBinary),
    _column("schedule", Text, nullable=True, index=True),
    _column("started_at", Moment),
    _column("finished_at", Moment, nullable=True),
    _column("selected", Integer),
)

items = sa.Table(
    "rejudge_items",
    metadata,
    _link("rejudge_id", "rejudges.id", "CASCADE", primary_key=True),
    _link("submission_id", "submissions.id", "CASCADE", primary_key=True, index=True),
    _link("version_id", "problem_versions.id", index=True),
    _link("old_judging_id", "judgings.id", nullable=True, index=True),
    _link("new_judging_id", "judgings.id", nullable=True, index=True),
    _column("state", Text),
    _column("reason", Text, nullable=True),
    _column("old_verdict", Text, nullable=True),
    _column("new_verdict", Text, nullable=True),
    _column("changed", Boolean, default=False),
    _column("is_unstable", Boolean, default=False),
    _column("near_time_limit", Boolean, default=False),
    _column("tests_run", Integer, default=0),
    _column("tests_reused", Integer, default=0),
    _column("first_difference", LargeBinary, nullable=True),
    _column("unstable", Text, nullable=True),
    # A review's totals come from this index alone.
    Index(
        "review",
        *("rejudge_id", "state", "old_verdict", "new_verdict", "changed", "is_unstable"),
        *("tests_run", "tests_reused"),
    ),
)
# Few items have anything to note, and a review lists those.
is_notable = items.c.changed | items.c.is_unstable | items.c.reason.is_not(None)
_partial_index("notable_items", is_notable, items.c.rejudge_id, items.c.submission_id)

submitter_changes = sa.Table(
    "rejudge_submitters",
    metadata,
    _link("rejudge_id", "rejudges.id", "CASCADE", primary_key=True),
    _column("position", _Id, primary_key=True),
    _column("submitter", Text),
    _column("changed", Integer),
    _column("old_score", Double),
    _column("new_score", Double),
)

# A row lasts until its result is stored.
jobs = _numbered(
    "jobs",
    _link("submission_id", "submissions.id", "CASCADE", index=True),
    _link("rejudge_id", "rejudges.id", "CASCADE", nullable=True, index=True),
    _column("priority", Integer),
    _column("state", Text),
    _column("queued_at", Moment),
    _column("lost_attempts", Integer, default=0),
    _column("worker", Text, nullable=True),
    _column("lease", Text, nullable=True),
    _column("progress", LargeBinary, nullable=True),
    Index(None, "state", "priority", "id"),
)

workers = sa.Table(
    "workers",
    metadata,
    _column("id", Text, primary_key=True),
    _column("cores", Integer),
    _column("started_at", Moment),
    _column("seen_at", Moment),
    _column("expires_at", Moment),
    _column("toolchains", sa.JSON),
    _column("trouble", Text, nullable=True),
)

schedules = sa.Table(
    "schedules",
    metadata,
    _column("name", Text, primary_key=True),
    _column("request", LargeBinary),
    _column("paused", Boolean),
    _column("next_at", Moment, nullable=True),
    _column("last_at", Moment, nullable=True),
    _link("last_rejudge_id", "rejudges.id", "SET NULL", nullable=True),
    _column("last_outcome", Text),
)

# Webhooks that have yet to be delivered.
notices = sa.Table(
    "notices",
    metadata,
    _link("rejudge_id", "rejudges.id", "CASCADE", primary_key=True),
    _link("schedule", "schedules.name", "CASCADE"),
    _column("due_at", Moment),
    _column("attempts", Integer),
)

tokens = sa.Table(
    "tokens",
    metadata,
    _column("name", Text, primary_key=True),
    _column("digest", Text, unique=True),
    _column("role", Text),
    _column("submitter", Text),
    _column("created_at", Moment),
)
