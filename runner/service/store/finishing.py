"""Stores a job's results, and ends its rejudge if it was the last."""

from collections.abc import Sequence
from typing import Any

import sqlalchemy as sa

from runner.model.rules import Verdict
from runner.service import outline
from runner.service.records.rejudges import ItemState, RejudgeState
from runner.service.store import jobs, judgings, rejudges, review
from runner.service.store import tables as t
from runner.service.store.database import Row, note_bulk, now
from runner.service.store.judgings import Result
from runner.service.store.packing import pack
from runner.views.text import harmless, one_line

_REASON_CHARS = 300


def finish(connection: sa.Connection, job: Row, results: Sequence[Result]) -> None:
    """There is one result for each repeat. A job that is no longer this worker's leaves none."""
    if job.rejudge_id is None and _is_overtaken(connection, job, results[0]):
        jobs.release(connection, job)
        return
    if not jobs.remove(connection, job):
        return
    ids = [judgings.add(connection, job, result) for result in results]
    if job.rejudge_id is None:
        return
    failed = [one for one in results if one.failed]
    if failed:
        reason = f"System failure: {one_line(failed[0].message, _REASON_CHARS)}"
        values: dict[str, Any] = {"state": ItemState.SKIPPED, "reason": reason}
        values["new_verdict"] = Verdict.SYSTEM_FAILURE
    else:
        old = judgings.outline(connection, rejudges.item(connection, job).old_judging_id)
        values = _compared(old, results) | {"new_judging_id": ids[0]}
    connection.execute(t.items.update().where(rejudges.item_of(job)).values(values))
    end_if_done(connection, job.rejudge_id)


def lose(connection: sa.Connection, job: Row, attempts: int, cause: str) -> None:
    """Queue a job again, or give it up if this has happened too often."""
    if job.lost_attempts + 1 < attempts:
        jobs.release(connection, job, lost=True)
    else:
        finish(connection, job, [Result.failure(f"Given up after {attempts} attempts: {cause}")])


def end_if_done(connection: sa.Connection, rejudge_id: int) -> None:
    if connection.scalar(sa.select(t.jobs.c.id).filter_by(rejudge_id=rejudge_id).limit(1)):
        return
    moment, rejudge = now(connection), rejudges.row(connection, rejudge_id)
    rejudges.update(connection, rejudge_id, state=RejudgeState.STAGED, finished_at=moment)
    note_bulk(connection, rejudge.selected, t.items, t.judgings)
    review.tally_submitters(connection, rejudge_id)
    if rejudges.request(rejudge).auto_apply:
        rejudges.hold_doubtful(connection, rejudge_id)
        rejudges.apply(connection, rejudge_id, held_too=False)
    if rejudge.schedule:
        _end_scheduled(connection, rejudge)


def _is_overtaken(connection: sa.Connection, job: Row, result: Result) -> bool:
    """A rejudge on a later version skipped it meanwhile, so nothing would correct this result."""
    if result.version_id is None:
        return False
    later = t.items.c.version_id > result.version_id
    query = sa.select(t.items.c.rejudge_id).filter_by(submission_id=job.submission_id).where(later)
    return connection.execute(query).first() is not None


def _end_scheduled(connection: sa.Connection, rejudge: Row) -> None:
    summary = review.review(connection, rejudge.id)
    still_there = sa.select(t.schedules).filter_by(last_rejudge_id=rejudge.id)
    if (summary.changed_count or summary.unstable_count) and connection.scalar(still_there):
        notice = {"rejudge_id": rejudge.id, "schedule": rejudge.schedule, "attempts": 0}
        connection.execute(t.notices.insert().values(due_at=now(connection), **notice))


def _compared(old: outline.Outline, results: Sequence[Result]) -> dict[str, Any]:
    new = results[0].outline
    changed = outline.differs(old, new)
    difference = outline.first_difference(old, new)
    unstable = outline.instability([result.outline for result in results])
    return {
        "state": ItemState.JUDGED,
        "new_verdict": new.verdict,
        "changed": changed,
        "near_time_limit": changed and outline.near_time_limit(old, new),
        "first_difference": difference and pack(difference),
        "is_unstable": unstable is not None,
        "unstable": unstable and harmless(unstable),
        **results[0].test_counts(),
    }
