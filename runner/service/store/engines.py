"""Turns PIPEJUDGE_DATABASE into an engine, with the settings that each kind of database needs."""

import threading
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from sqlalchemy.exc import ArgumentError

from runner.model.errors import InputError
from runner.service.errors import StoreError

_PATIENCE_S = 60
_RECONNECT_S = 1
_URL_HELP = "Use sqlite:////path/to/file.db or postgresql://user:password@host/database."


def parse_url(text: str) -> sa.URL:
    try:
        url = sa.make_url(text)
    except (ArgumentError, ValueError):
        raise InputError(f"PIPEJUDGE_DATABASE is not a URL. {_URL_HELP}") from None
    backend = url.get_backend_name()
    if backend in {"postgres", "postgresql"}:
        return url.set(drivername="postgresql+psycopg")
    if backend != "sqlite" or not url.database or url.database == ":memory:":
        raise InputError(f"PIPEJUDGE_DATABASE={url.set(query={})} cannot be used. {_URL_HELP}")
    return sa.URL.create("sqlite", database=str(Path(url.database).expanduser().absolute()))


def new_engine(url: sa.URL) -> sa.Engine:
    return _sqlite(url) if url.get_backend_name() == "sqlite" else _postgresql(url)


def patient_engine(url: sa.URL, given_up: threading.Event) -> sa.Engine:
    """Connecting waits for a database that is down. Once `given_up`, it raises StoreError."""
    engine = new_engine(url)

    @sa.event.listens_for(engine, "do_connect")
    def connect(dialect: sa.Dialect, _: object, arguments: Any, options: Any) -> Any:
        while not given_up.is_set():
            try:
                return dialect.connect(*arguments, **options)
            except dialect.loaded_dbapi.OperationalError:
                given_up.wait(_RECONNECT_S)
        raise StoreError("The worker is stopping.")

    return engine


def _postgresql(url: sa.URL) -> sa.Engine:
    # By default, a connection to a host that has vanished hangs for hours.
    timeouts = {
        "connect_timeout": 10,
        "keepalives_idle": 30,
        "tcp_user_timeout": _PATIENCE_S * 1000,
    }
    engine = sa.create_engine(url, pool_pre_ping=True, max_overflow=20, connect_args=timeouts)

    @sa.event.listens_for(engine, "connect")
    def configure(connection: Any, _: object) -> None:
        # A host that vanishes in mid-transaction must not keep the writers' turn.
        connection.execute(f"SET idle_in_transaction_session_timeout = '{_PATIENCE_S}s'")
        # Compiling a query costs more than any of these takes to run.
        connection.execute("SET jit = off")
        connection.commit()

    return engine


def _sqlite(url: sa.URL) -> sa.Engine:
    from filelock import FileLock

    path = Path(url.database or "")
    engine = sa.create_engine(url, max_overflow=-1, connect_args={"timeout": _PATIENCE_S})
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not path.exists():
            path.touch(mode=0o600)  # It holds the tests.
    except OSError as error:
        raise StoreError(
            f"{path}: cannot hold the database: {error.strerror}. Set PIPEJUDGE_DATABASE."
        ) from None

    @sa.event.listens_for(engine, "connect")
    def configure(connection: Any, _: object) -> None:
        connection.execute("PRAGMA foreign_keys = ON")
        # Changing the mode fails at once, where other statements wait, if two processes try it.
        with FileLock(f"{path}.lock"):
            connection.execute("PRAGMA journal_mode = WAL")

    return engine
