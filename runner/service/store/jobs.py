"""The work that is still to do.

A job is written in the same transaction as its submission or rejudge, and deleted in the same one
as its result is stored. So each has exactly one result, however often the queue delivers it.

    waiting --offer--> offered --claim--> running --finish--> (gone)
       ^------------------+------------------+  a lost offer, a worker that stopped or died
"""

import uuid
from collections.abc import Collection
from enum import IntEnum, StrEnum

import sqlalchemy as sa

from runner.service.records.common import Page, Paging
from runner.service.records.operations import QueuedJob
from runner.service.records.submissions import JobProgress, Stage
from runner.service.store import tables as t
from runner.service.store.database import Row, now
from runner.service.store.packing import pack, unpack

# Offers are few, so that starting or cancelling a rejudge of any size is one quick statement.
_OFFERS_PER_PRIORITY = 16


class Priority(IntEnum):
    LIVE = 1
    BACKGROUND = 2


class State(StrEnum):
    WAITING = "waiting"
    OFFERED = "offered"
    RUNNING = "running"


def add(connection: sa.Connection, submission_ids: list[int], priority: Priority) -> None:
    if submission_ids:
        shared = {"priority": priority, "state": State.WAITING, "queued_at": now(connection)}
        connection.execute(
            t.jobs.insert(), [{"submission_id": i, **shared} for i in submission_ids]
        )


def due_offers(connection: sa.Connection) -> list[Row]:
    """The jobs to hand to the queue next."""
    due: list[Row] = []
    for priority, offered in zip(Priority, connection.execute(_OFFERS).one(), strict=True):
        # Top up in batches, not after every job.
        if offered is not None and offered <= _OFFERS_PER_PRIORITY // 2:
            query = sa.select(t.jobs).filter_by(state=State.WAITING, priority=priority)
            room = _OFFERS_PER_PRIORITY - offered
            due += connection.execute(query.order_by(t.jobs.c.id).limit(room))
    return due


def offer(connection: sa.Connection) -> list[Row]:
    due = due_offers(connection)
    among = t.jobs.c.id.in_([job.id for job in due])
    connection.execute(t.jobs.update().where(among).values(state=State.OFFERED))
    return due


def offered(connection: sa.Connection) -> set[int]:
    return set(connection.scalars(sa.select(t.jobs.c.id).filter_by(state=State.OFFERED)))


def withdraw_offers(connection: sa.Connection, job_ids: Collection[int]) -> None:
    update = t.jobs.update().filter_by(state=State.OFFERED).where(t.jobs.c.id.in_(job_ids))
    connection.execute(update.values(state=State.WAITING))


def unclaimed(connection: sa.Connection, job_id: int) -> Row | None:
    query = sa.select(t.jobs).filter_by(id=job_id).where(t.jobs.c.state != State.RUNNING)
    return connection.execute(query).first()


def claim(connection: sa.Connection, job_id: int, worker: str) -> Row | None:
    """None if it has been taken, finished or cancelled. Each attempt has its own lease."""
    update = t.jobs.update().filter_by(id=job_id).where(t.jobs.c.state != State.RUNNING)
    taken = update.values(state=State.RUNNING, worker=worker, lease=uuid.uuid4().hex)
    return connection.execute(taken.returning(t.jobs)).first()


def held_by(connection: sa.Connection, worker: str) -> list[Row]:
    query = sa.select(t.jobs).filter_by(state=State.RUNNING, worker=worker)
    return list(connection.execute(query))


def note_progress(connection: sa.Connection, job: Row, progress: JobProgress) -> None:
    connection.execute(t.jobs.update().where(_leased(job)).values(progress=pack(progress)))


def release(connection: sa.Connection, job: Row, *, lost: bool = False) -> None:
    connection.execute(
        t.jobs.update()
        .where(_leased(job))
        .values(state=State.WAITING, worker=None, lease=None, progress=None)
        .values(lost_attempts=job.lost_attempts + lost)
    )


def remove(connection: sa.Connection, job: Row) -> bool:
    """False if the job has meanwhile been cancelled, or given to another worker."""
    return connection.execute(t.jobs.delete().where(_leased(job))).rowcount == 1


def listing(connection: sa.Connection, paging: Paging) -> Page[QueuedJob]:
    """The order keeps changing, so a page starts at a position, not at a key."""
    start = paging.after or 0
    job = t.jobs.c
    order = (job.state != State.RUNNING, job.priority, job.id)
    chosen = sa.select(job.id).order_by(*order).offset(start).limit(paging.limit + 1)
    query = (
        sa.select(t.jobs, *t.submissions.c["problem", "submitter"])
        .join(t.submissions)
        .where(job.id.in_(chosen.correlate(None)))
        .order_by(*order)
    )
    found = [
        QueuedJob(
            submission=row.submission_id,
            problem=row.problem,
            submitter=row.submitter,
            rejudge=row.rejudge_id,
            stage=stage(row),
            queued_at=row.queued_at,
            worker=row.worker,
            lost_attempts=row.lost_attempts,
            progress=progress(row),
        )
        for row in connection.execute(query)
    ]
    return Page(found[: paging.limit], start + paging.limit if len(found) > paging.limit else None)


def stage(row: Row) -> Stage:
    return Stage.RUNNING if row.state == State.RUNNING else Stage.QUEUED


def progress(row: Row) -> JobProgress | None:
    return unpack(row.progress, JobProgress) if row.progress else None


def _offers_if_any_wait(priority: Priority) -> sa.ColumnElement[int | None]:
    waiting = sa.select(t.jobs.c.id).filter_by(state=State.WAITING, priority=priority)
    count = sa.select(sa.func.count()).select_from(t.jobs)
    offers = count.filter_by(state=State.OFFERED, priority=priority)
    return sa.case((waiting.exists(), offers.scalar_subquery()))


# Every worker asks many times a second, so this is one statement, built once.
_OFFERS = sa.select(*map(_offers_if_any_wait, Priority))


def _leased(job: Row) -> sa.ColumnElement[bool]:
    return sa.and_(t.jobs.c.id == job.id, t.jobs.c.lease == job.lease)
