"""Connections and transactions, alike on SQLite and PostgreSQL.

Writers take turns on both: a transaction that reads, decides and writes needs no other lock.
"""

import contextlib
import time
from collections.abc import Callable, Iterator, Sequence
from datetime import UTC, datetime
from typing import Any, TypeVar

import sqlalchemy as sa
from sqlalchemy.exc import DBAPIError, IntegrityError
from sqlalchemy.exc import TimeoutError as PoolTimeoutError

from runner.service.errors import NotFoundError, StoreError
from runner.service.records.common import LARGEST_ID, Page, Paging
from runner.service.store.engines import new_engine, parse_url

REVISION = "0001"
"""The newest file in migrations/versions/."""

_WRITERS_LOCK = int.from_bytes(b"pipejudg")
_SET_UP_LOCK = _WRITERS_LOCK + 1
_LOCK_POLL_S = 0.1
_BULK_ROWS = 1000

T = TypeVar("T")
Row = sa.Row[*tuple[Any, ...]]
Select = sa.Select[*tuple[Any, ...]]


class Database:
    def __init__(self, url: str) -> None:
        """Connect, and create or upgrade the tables."""
        self.url = parse_url(url)
        self._is_sqlite = self.url.get_backend_name() == "sqlite"
        self.engine = new_engine(self.url)
        with self.read() as connection:
            revision = _revision(connection)
        if revision != REVISION:
            from runner.service.store.migrations import upgrade

            with self.write() as connection:
                upgrade(connection)

    @contextlib.contextmanager
    def read(self) -> Iterator[sa.Connection]:
        with self._explained(), self.engine.connect() as connection:
            yield connection

    @contextlib.contextmanager
    def write(self, *, in_turn: bool = True) -> Iterator[sa.Connection]:
        """One transaction. Writes that depend on nothing that they read need not be `in_turn`."""
        with self._explained(), self.engine.begin() as connection:
            if self._is_sqlite:
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            elif in_turn:
                connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_WRITERS_LOCK})")
            yield connection

    @contextlib.contextmanager
    def setting_up(self) -> Iterator[None]:
        """Admits one process at a time, and holds no transaction open meanwhile.

        Building an index concurrently waits for open statements, so this polls and never blocks.
        """
        if self._is_sqlite:
            yield
            return
        with self.read() as connection:
            connection.execution_options(isolation_level="AUTOCOMMIT").detach()
            while not connection.scalar(sa.select(sa.func.pg_try_advisory_lock(_SET_UP_LOCK))):
                time.sleep(_LOCK_POLL_S)
            yield  # Closing the detached connection releases the lock.

    def close(self) -> None:
        self.engine.dispose()

    @contextlib.contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except IntegrityError:
            raise
        except (DBAPIError, PoolTimeoutError) as error:
            cause = " ".join(str(getattr(error, "orig", error)).split())
            raise StoreError(
                f"Cannot use the database {self.url.set(query={})}: {cause}. "
                "Check PIPEJUDGE_DATABASE, and that the database is running and has room."
            ) from error


def now(connection: sa.Connection) -> datetime:
    """The database's clock, since those of workers may disagree."""
    if connection.dialect.name == "sqlite":
        return datetime.now(UTC)
    moment: datetime = connection.exec_driver_sql("SELECT clock_timestamp()").scalar_one()
    return moment.astimezone(UTC)


def insert_if_new(connection: sa.Connection, table: sa.Table) -> sa.Insert:
    if connection.dialect.name == "sqlite":
        return table.insert().prefix_with("OR IGNORE")
    from sqlalchemy.dialects.postgresql import insert

    return insert(table).on_conflict_do_nothing()


def note_bulk(connection: sa.Connection, rows: int, *tables: sa.Table) -> None:
    """PostgreSQL would take these tables for small until autovacuum came by, and plan badly."""
    if rows >= _BULK_ROWS and connection.dialect.name == "postgresql":
        connection.exec_driver_sql(f"ANALYZE {', '.join(table.name for table in tables)}")


def by_id(connection: sa.Connection, query: Select, table: sa.Table, wanted: int) -> Row:
    fits = 0 <= wanted <= LARGEST_ID
    row = connection.execute(query.where(table.c.id == wanted)).first() if fits else None
    if row is None:
        raise NotFoundError(f"There is no {table.name.removesuffix('s')} {wanted}.")
    return row


def page(
    connection: sa.Connection,
    query: Select,
    key: sa.ColumnElement[int],
    paging: Paging,
    record: Callable[[Row], T],
    *,
    descending: bool = False,
) -> Page[T]:
    """One page in the order of `key`, which must be among the query's columns."""
    if paging.after is not None:
        query = query.where(key < paging.after if descending else key > paging.after)
    ordered = query.order_by(key.desc() if descending else key).limit(paging.limit + 1)
    rows: Sequence[Row] = connection.execute(ordered).all()
    last = rows[paging.limit - 1]._mapping[key] if len(rows) > paging.limit else None  # noqa: SLF001
    return Page([record(row) for row in rows[: paging.limit]], last)


def _revision(connection: sa.Connection) -> str | None:
    if not sa.inspect(connection).has_table("alembic_version"):
        return None
    return connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()
