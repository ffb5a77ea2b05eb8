"""Every result of every submission. An index lets each have only one that is current."""

from collections.abc import Mapping
from typing import Any

import sqlalchemy as sa
from msgspec import Struct

from runner.model.files import File, fingerprint
from runner.model.report import Report
from runner.model.rules import Verdict
from runner.service.outline import Outline
from runner.service.records.submissions import Judging, OldSubmission
from runner.service.store import tables as t
from runner.service.store.database import Row, by_id, insert_if_new, now
from runner.service.store.files import link
from runner.service.store.packing import pack, unpack
from runner.views.text import harmless

_MESSAGE_CHARS = 2000


class Result(Struct, frozen=True, kw_only=True):
    """A judging that has yet to be stored."""

    outline: Outline
    message: str
    report: Report | None = None
    version_id: int | None = None
    duration_ms: float = 0
    runs: bytes = b""
    run_files: Mapping[str, File] = {}

    @classmethod
    def failure(cls, message: str) -> "Result":
        return cls(outline=Outline(Verdict.SYSTEM_FAILURE, None), message=message)

    @property
    def failed(self) -> bool:
        return self.outline.verdict is Verdict.SYSTEM_FAILURE

    def test_counts(self) -> dict[str, int]:
        tests = [test for test in self.report.tests if test.solution] if self.report else []
        reused = sum(test.reused for test in tests)
        return {"tests_run": len(tests) - reused, "tests_reused": reused}


def add(connection: sa.Connection, job: Row, result: Result) -> int:
    """A first judging becomes current at once. A rejudge's waits to be applied."""
    report = result.report
    row = _row(result) | {
        "submission_id": job.submission_id,
        "rejudge_id": job.rejudge_id,
        "current": job.rejudge_id is None,
        "toolset_id": report and _toolset(connection, report.toolchains),
        "judged_at": now(connection),
        "worker": job.worker,
    }
    insert = t.judgings.insert().returning(t.judgings.c.id)
    judging_id: int = connection.execute(insert, row).scalar_one()
    if report:
        packed = {"outline": pack(result.outline), "report": pack(report), "runs": result.runs}
        connection.execute(t.details.insert(), {"judging_id": judging_id, **packed})
        link(connection, t.run_files, {judging_id: result.run_files})
    return judging_id


def add_imported(connection: sa.Connection, by_submission: Mapping[int, OldSubmission]) -> None:
    shared = {"current": True, "judged_at": now(connection), "worker": ""}
    rows = [
        _row(Result(outline=Outline(old.verdict, old.score), message="Imported."))
        | {"submission_id": submission_id, **shared}
        for submission_id, old in by_submission.items()
        if old.verdict
    ]
    if rows:
        connection.execute(t.judgings.insert(), rows)


def history(connection: sa.Connection, submission_id: int) -> list[Judging]:
    query = (
        sa.select(t.judgings, t.versions.c.number)
        .outerjoin(t.versions)
        .where(t.judgings.c.submission_id == submission_id)
        .order_by(t.judgings.c.id.desc())
    )
    return [
        Judging(
            id=row.id,
            submission=row.submission_id,
            rejudge=row.rejudge_id,
            current=row.current,
            verdict=Verdict(row.verdict),
            score=row.score,
            max_score=row.max_score,
            message=row.message,
            problem_version=row.number,
            judged_at=row.judged_at,
            worker=row.worker,
            duration_ms=row.duration_ms,
            tests_run=row.tests_run,
            tests_reused=row.tests_reused,
        )
        for row in connection.execute(query)
    ]


def report(connection: sa.Connection, judging_id: int) -> Report | None:
    packed = _with_detail(connection, judging_id, "report").report
    return unpack(packed, Report) if packed else None


def published_to(connection: sa.Connection, submitter: str, judging_id: int) -> Row:
    """Raises the same NotFoundError whether it is absent, unpublished or someone else's."""
    query = (
        sa.select(t.judgings)
        .join(t.submissions)
        .where(t.is_current, t.submissions.c.submitter == submitter)
    )
    return by_id(connection, query, t.judgings, judging_id)


def outline(connection: sa.Connection, judging_id: int) -> Outline:
    row = _with_detail(connection, judging_id, "outline")
    return unpack(row.outline, Outline) if row.outline else Outline(Verdict(row.verdict), row.score)


def runs(connection: sa.Connection, judging_id: int) -> bytes:
    return _with_detail(connection, judging_id, "runs").runs or b""


def _with_detail(connection: sa.Connection, judging_id: int, detail: str) -> Row:
    query = sa.select(t.judgings, t.details.c[detail]).outerjoin(t.details)
    return by_id(connection, query, t.judgings, judging_id)


def _row(result: Result) -> dict[str, Any]:
    return {
        "version_id": result.version_id,
        "verdict": result.outline.verdict,
        "score": result.outline.score,
        "max_score": result.report.max_score if result.report else None,
        # PostgreSQL's text cannot hold a NUL.
        "message": harmless(result.message[:_MESSAGE_CHARS]),
        "duration_ms": result.duration_ms,
        **result.test_counts(),
    }


def _toolset(connection: sa.Connection, versions: dict[str, str]) -> str:
    key = fingerprint(versions)
    connection.execute(insert_if_new(connection, t.toolsets), {"id": key, "versions": versions})
    return key
