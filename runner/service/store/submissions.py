"""Submissions and their sources."""

from collections.abc import Mapping
from typing import Any

import sqlalchemy as sa
from msgspec import Struct

from runner.model.files import File, fingerprint
from runner.model.rules import Verdict
from runner.service.errors import ConflictError
from runner.service.records.common import Page, Paging
from runner.service.records.submissions import NewSubmission, Stage, Submission
from runner.service.store import jobs
from runner.service.store import tables as t
from runner.service.store.database import Row, by_id, now, page
from runner.service.store.files import link
from runner.service.store.selection import WITH_RESULT

_FIRST_JOB = (t.jobs.c.submission_id == t.submissions.c.id) & t.jobs.c.rejudge_id.is_(None)
_LISTING = sa.select(
    t.submissions,
    t.judgings.c.id.label("judging"),
    *t.judgings.c["verdict", "score", "max_score", "judged_at"],
    t.versions.c.number,
    *t.jobs.c["state", "progress"],
).select_from(
    WITH_RESULT.outerjoin(t.versions, t.versions.c.id == t.judgings.c.version_id).outerjoin(
        t.jobs, _FIRST_JOB
    )
)
_KEYS = (("idempotency_key", "submitter"), ("external_id", "contest"))
"""The fields that name a submission, each with the field within which it is unique."""
_KEYS_PER_QUERY = 1000


class Admitted(Struct, frozen=True):
    """A submission that has been checked against its problem."""

    new: NewSubmission
    runtime: str
    files: Mapping[str, File]
    entry: str | None

    @property
    def content(self) -> str:
        """What a repeat must agree in."""
        new = self.new
        return fingerprint([new.problem, new.submitter, new.contest, new.runtime, self.files])


def repeats(connection: sa.Connection, batch: list[Admitted]) -> list[int | None]:
    """For each, the id of the stored submission that has one of its keys."""
    found: list[int | None] = [None] * len(batch)
    for key, scope in _KEYS:
        keys = list({value for one in batch if (value := getattr(one.new, key))})
        stored: dict[tuple[str, str], Row] = {}
        for start in range(0, len(keys), _KEYS_PER_QUERY):
            among = t.submissions.c[key].in_(keys[start : start + _KEYS_PER_QUERY])
            query = sa.select(*t.submissions.c[key, scope, "id", "fingerprint"]).where(among)
            stored |= {(row[0], row[1]): row for row in connection.execute(query)}
        for index, one in enumerate(batch):
            if row := stored.get((getattr(one.new, key), getattr(one.new, scope))):
                if row.fingerprint != one.content:
                    raise ConflictError(f"`{row[0]}` already names another submission.")
                found[index] = row.id
    return found


def has_key_of(connection: sa.Connection, new: NewSubmission) -> bool:
    stored = sa.select(t.submissions.c.id)
    return any(
        connection.scalar(stored.filter_by(**{key: value, scope: getattr(new, scope)}))
        for key, scope in _KEYS
        if (value := getattr(new, key))
    )


def add(connection: sa.Connection, batch: list[Admitted]) -> list[int]:
    if not batch:
        return []
    moment = now(connection)
    rows: list[dict[str, Any]] = [
        {
            "problem": one.new.problem,
            "submitter": one.new.submitter,
            "contest": one.new.contest,
            "runtime": one.runtime,
            "submitted_at": one.new.submitted_at or moment,
            "external_id": one.new.external_id or None,
            "idempotency_key": one.new.idempotency_key or None,
            "entry": one.entry,
            "fingerprint": one.content,
        }
        for one in batch
    ]
    insert = t.submissions.insert().returning(t.submissions.c.id, sort_by_parameter_order=True)
    ids = list(connection.scalars(insert, rows))
    link(connection, t.source_files, {i: one.files for i, one in zip(ids, batch, strict=True)})
    return ids


def row(connection: sa.Connection, submission_id: int) -> Row:
    return by_id(connection, _LISTING, t.submissions, submission_id)


def get(connection: sa.Connection, submission_id: int) -> Submission:
    return _record(row(connection, submission_id))


def listing(
    connection: sa.Connection, conditions: list[sa.ColumnElement[bool]], paging: Paging
) -> Page[Submission]:
    query = _LISTING.where(*conditions)
    return page(connection, query, t.submissions.c.id, paging, _record, descending=True)


def _record(row: Row) -> Submission:
    return Submission(
        id=row.id,
        problem=row.problem,
        submitter=row.submitter,
        contest=row.contest,
        external_id=row.external_id,
        submitted_at=row.submitted_at,
        runtime=row.runtime,
        stage=Stage.DONE if row.judging else jobs.stage(row),
        progress=jobs.progress(row),
        judging=row.judging,
        verdict=row.verdict and Verdict(row.verdict),
        score=row.score,
        max_score=row.max_score,
        problem_version=row.number,
        judged_at=row.judged_at,
    )
