"""Workers' heartbeats, and what happens to the jobs of one that falls silent."""

from datetime import timedelta
from typing import Any

import sqlalchemy as sa

from runner.service.records.operations import WorkerInfo
from runner.service.store import finishing, jobs
from runner.service.store import tables as t
from runner.service.store.database import Row, now

_SHOWN_WHEN_DEAD = timedelta(hours=1)


def beat(connection: sa.Connection, worker: str, timeout_s: float, **state: object) -> None:
    moment = now(connection)
    values = {"seen_at": moment, "expires_at": moment + timedelta(seconds=timeout_s), **state}
    if not connection.execute(t.workers.update().filter_by(id=worker), values).rowcount:
        connection.execute(t.workers.insert(), {"id": worker, "started_at": moment, **values})


def leave(connection: sa.Connection, worker: str) -> None:
    for job in jobs.held_by(connection, worker):
        jobs.release(connection, job)
    connection.execute(t.workers.delete().filter_by(id=worker))


def alive(connection: sa.Connection) -> list[str]:
    return list(connection.scalars(_alive(connection, t.workers.c.id)))


def any_can_judge(connection: sa.Connection) -> bool:
    untroubled = _alive(connection, t.workers.c.id).filter_by(trouble=None)
    return connection.execute(untroubled.limit(1)).first() is not None


def toolchains(connection: sa.Connection) -> set[tuple[str, str]]:
    reported = connection.scalars(_alive(connection, t.workers.c.toolchains))
    return {pair for versions in reported for pair in versions.items()}


def orphans(connection: sa.Connection) -> list[Row]:
    running = sa.select(t.jobs).filter_by(state=jobs.State.RUNNING)
    living = _alive(connection, t.workers.c.id)
    return list(connection.execute(running.where(t.jobs.c.worker.not_in(living))))


def take_over(connection: sa.Connection, attempts: int) -> None:
    for job in orphans(connection):
        finishing.lose(connection, job, attempts, "each time, its worker died.")
    long_dead = t.workers.c.expires_at < now(connection) - _SHOWN_WHEN_DEAD
    connection.execute(t.workers.delete().where(long_dead))


def listing(connection: sa.Connection) -> list[WorkerInfo]:
    moment = now(connection)
    its_jobs = (t.jobs.c.state == jobs.State.RUNNING) & (t.jobs.c.worker == t.workers.c.id)
    running = sa.select(sa.func.count()).where(its_jobs).scalar_subquery().label("running")
    rows = connection.execute(sa.select(t.workers, running).order_by(t.workers.c.started_at))
    return [
        WorkerInfo(
            id=row.id,
            cores=row.cores,
            started_at=row.started_at,
            seen_at=row.seen_at,
            alive=row.expires_at > moment,
            running=row.running,
            trouble=row.trouble,
        )
        for row in rows
    ]


def _alive(connection: sa.Connection, column: sa.Column[Any]) -> sa.Select[Any]:
    return sa.select(column).where(t.workers.c.expires_at > now(connection))
