"""A rejudge's life: running, then staged, then applied and perhaps undone; or else cancelled."""

from typing import Any

import sqlalchemy as sa

from runner.model.rules import Verdict
from runner.service.errors import ConflictError
from runner.service.records.rejudges import ItemState, NewRejudge, RejudgeState
from runner.service.store import jobs, selection
from runner.service.store import tables as t
from runner.service.store.database import Row, by_id, note_bulk, now
from runner.service.store.packing import pack, unpack

_item = t.items.c


def start(
    connection: sa.Connection,
    new: NewRejudge,
    in_use: selection.Toolchains,
    schedule: str | None = None,
) -> int:
    """Pin each selected submission's present result, and its problem's latest version."""
    conditions = selection.conditions(connection, new.selector, in_use)
    moment = now(connection)
    insert = t.rejudges.insert().values(
        state=RejudgeState.RUNNING,
        request=pack(new),
        schedule=schedule,
        started_at=moment,
        selected=0,
    )
    rejudge_id: int = connection.execute(insert.returning(t.rejudges.c.id)).scalar_one()

    unjudged = t.judgings.c.id.is_(None)
    latest = (t.versions.c.problem == t.submissions.c.problem) & t.versions.c.latest
    pinned: dict[str, Any] = {
        "rejudge_id": sa.literal(rejudge_id),
        "submission_id": t.submissions.c.id,
        "version_id": t.versions.c.id,
        "old_judging_id": t.judgings.c.id,
        "old_verdict": t.judgings.c.verdict,
        "state": sa.case((unjudged, ItemState.SKIPPED.value), else_=ItemState.PENDING.value),
        "reason": sa.case((unjudged, "It was still waiting for its first result.")),
    }
    chosen = sa.select(*pinned.values()).select_from(selection.WITH_RESULT.join(t.versions, latest))
    insert = t.items.insert().from_select(list(pinned), chosen.where(*conditions))
    selected = connection.execute(insert.execution_options(preserve_rowcount=True)).rowcount

    note_bulk(connection, selected, t.items)

    queued: dict[str, Any] = {
        "rejudge_id": _item.rejudge_id,
        "submission_id": _item.submission_id,
        "priority": sa.literal(jobs.Priority.BACKGROUND.value),
        "state": sa.literal(jobs.State.WAITING.value),
        "queued_at": sa.literal(moment, t.Moment),
    }
    pending = sa.select(*queued.values()).where(_in(rejudge_id, ItemState.PENDING))
    connection.execute(
        t.jobs.insert().from_select(list(queued), pending.order_by(_item.submission_id))
    )
    note_bulk(connection, selected, t.jobs)
    update(connection, rejudge_id, selected=selected)
    return rejudge_id


def cancel(connection: sa.Connection, rejudge_id: int, reason: str = "Cancelled.") -> None:
    """Workers notice that their jobs are gone, and stop them."""
    row = _require(
        connection, rejudge_id, RejudgeState.CANCELLED, RejudgeState.RUNNING, RejudgeState.STAGED
    )
    connection.execute(t.jobs.delete().filter_by(rejudge_id=rejudge_id))
    _move(connection, _in(rejudge_id, ItemState.PENDING), ItemState.SKIPPED, reason)
    finished_at = row.finished_at or now(connection)
    update(connection, rejudge_id, state=RejudgeState.CANCELLED, finished_at=finished_at)


def hold_doubtful(connection: sa.Connection, rejudge_id: int) -> None:
    for doubt, reason in (
        (_item.is_unstable, "Its repeats disagree."),
        (_item.near_time_limit, "A test timed out, or came within 20% of its time limit."),
    ):
        _move(connection, _in(rejudge_id, ItemState.JUDGED) & doubt, ItemState.HELD, reason)


def apply(connection: sa.Connection, rejudge_id: int, *, held_too: bool = True) -> None:
    rejudge = _require(connection, rejudge_id, RejudgeState.APPLIED, RejudgeState.STAGED)
    staged = _in(rejudge_id, ItemState.JUDGED, *[ItemState.HELD] * held_too)
    reason = "Its result has changed since this rejudge began."
    _move(connection, staged & ~_is_current(_item.old_judging_id), ItemState.NOT_APPLIED, reason)
    _swap(connection, staged, _item.old_judging_id, _item.new_judging_id)
    _move(connection, staged, ItemState.APPLIED)
    note_bulk(connection, rejudge.selected, t.items, t.judgings)
    update(connection, rejudge_id, state=RejudgeState.APPLIED)


def undo(connection: sa.Connection, rejudge_id: int) -> None:
    _require(connection, rejudge_id, RejudgeState.UNDONE, RejudgeState.APPLIED)
    applied = _in(rejudge_id, ItemState.APPLIED)
    for obstacle, reason in (
        (~_is_current(_item.new_judging_id), "Its result has changed since this was applied."),
        (_item.old_verdict == Verdict.SYSTEM_FAILURE, "The result before was a system failure."),
    ):
        _move(connection, applied & obstacle, ItemState.NOT_UNDONE, reason)
    _swap(connection, applied, _item.new_judging_id, _item.old_judging_id)
    _move(connection, applied, ItemState.UNDONE)
    update(connection, rejudge_id, state=RejudgeState.UNDONE)


def row(connection: sa.Connection, rejudge_id: int) -> Row:
    return by_id(connection, sa.select(t.rejudges), t.rejudges, rejudge_id)


def request(rejudge: Row) -> NewRejudge:
    return unpack(rejudge.request, NewRejudge)


def item(connection: sa.Connection, job: Row) -> Row:
    return connection.execute(sa.select(t.items).where(item_of(job))).one()


def item_of(job: Row) -> sa.ColumnElement[bool]:
    return sa.and_(_item.rejudge_id == job.rejudge_id, _item.submission_id == job.submission_id)


def update(connection: sa.Connection, rejudge_id: int, **values: object) -> None:
    connection.execute(t.rejudges.update().filter_by(id=rejudge_id).values(values))


def _require(
    connection: sa.Connection, rejudge_id: int, goal: RejudgeState, *starts: RejudgeState
) -> Row:
    """One that is at its goal already passes, so that an action can be repeated."""
    found = row(connection, rejudge_id)
    if found.state not in (*starts, goal):
        raise ConflictError(
            f"Rejudge {rejudge_id} is {found.state}. "
            f"Only one that is {' or '.join(starts)} can be {goal}."
        )
    return found


def _in(rejudge_id: int, *states: ItemState) -> sa.ColumnElement[bool]:
    return (_item.rejudge_id == rejudge_id) & _item.state.in_(states)


def _is_current(judging_id: sa.ColumnElement[int]) -> sa.ColumnElement[bool]:
    return sa.select(t.judgings.c.current).where(t.judgings.c.id == judging_id).scalar_subquery()


def _move(
    connection: sa.Connection,
    which: sa.ColumnElement[bool],
    state: ItemState,
    reason: str | None = None,
) -> None:
    connection.execute(t.items.update().where(which).values(state=state, reason=reason))


def _swap(
    connection: sa.Connection,
    which: sa.ColumnElement[bool],
    outgoing: sa.ColumnElement[int],
    incoming: sa.ColumnElement[int],
) -> None:
    for column, current in ((outgoing, False), (incoming, True)):
        among = t.judgings.c.id.in_(sa.select(column).where(which))
        connection.execute(t.judgings.update().where(among).values(current=current))
