"""A worker: it judges jobs, and does its share of the service's chores. None is the leader."""

import contextlib
import logging
import secrets
import socket
import threading
import time
from collections.abc import Callable
from typing import Self

from runner.judging.judge import Judge
from runner.model.errors import PipejudgeError
from runner.service.errors import StoreError
from runner.service.library import Library
from runner.service.store import jobs, schedules, workers
from runner.service.work import webhooks
from runner.service.work.desk import CLOSING_PATIENCE_S, Desk
from runner.service.work.queue import Queue

log = logging.getLogger(__name__)

_OFFER_S = 0.05
_SYNC_S = 0.2
_CHORES_S = 1
_HOST_CHECK_S = 30
_BEATS_PER_TIMEOUT = 10
_LEAVING_PATIENCE_S = 15


class Worker:
    """It runs on threads of its own during a `with` block. A process can have one at a time.

    On leaving, its running jobs are stopped and queued again. A `temporary` one only helps out
    while a command waits, and leaves schedules alone.
    """

    def __init__(
        self,
        library: Library,
        jobs: int | None = None,
        *,
        temporary: bool = False,
        say: Callable[[str], None] = log.info,
    ) -> None:
        self.id = f"{socket.gethostname()}-{secrets.token_hex(4)}"
        self._library, self._database = library, library.database
        self._jobs, self._temporary, self._say = jobs, temporary, say
        self._timeout_s = library.settings.worker_timeout_s
        self._stop = threading.Event()
        self._chores: list[threading.Thread] = []
        self._beat_at = self._host_checked_at = self._trusted_at = 0.0

    def __enter__(self) -> Self:
        """Raises HostError if this host cannot judge."""
        with contextlib.ExitStack() as stack:
            judge = stack.enter_context(Judge(self._jobs, self._library.settings))
            self.cores = judge.workshop.sandbox(self._say).pool.size
            self._desk = Desk(self._library, judge, self.id, self.cores)
            self._check_host()
            self._queue = Queue(self._database, self.id, self._desk.take)
            stack.callback(self._leave_or_give_up)
            self._beat()
            self._start(self._beat, self._timeout_s / _BEATS_PER_TIMEOUT)
            self._queue.open()
            self._start(self._offer, _OFFER_S)
            self._start(self._desk.sync, _SYNC_S)
            self._start(self._recover, _CHORES_S)
            self._start(self._check_host, _CHORES_S)
            if not self._temporary:
                self._start(self._fire_schedules, _CHORES_S)
                self._start(self._notify, _CHORES_S)
            self._exit = stack.pop_all()
        log.info("Worker %s is ready, with %s of the cores.", self.id, self.cores)
        return self

    def __exit__(self, *_: object) -> None:
        self._exit.close()

    @property
    def trouble(self) -> str | None:
        return self._desk.trouble

    def _start(self, chore: Callable[[], None], period_s: float) -> None:
        thread = threading.Thread(target=self._repeat, args=(chore, period_s), daemon=True)
        thread.start()
        self._chores.append(thread)

    def _repeat(self, chore: Callable[[], None], period_s: float) -> None:
        while not self._stop.is_set():
            pause_s = max(period_s, _CHORES_S)
            try:
                chore()
                pause_s = period_s
            except Exception as error:
                if self._stop.is_set():
                    return  # Leaving cuts the queue off under it.
                if isinstance(error, PipejudgeError):
                    log.warning("%s", error)
                else:
                    log.exception("A chore failed, and will be tried again.")
            self._stop.wait(pause_s)

    def _beat(self) -> None:
        state = {"cores": self.cores, "toolchains": self._desk.toolchains, "trouble": self.trouble}
        with self._database.write(in_turn=False) as connection:
            workers.beat(connection, self.id, self._timeout_s, **state)
        # If this one could not beat, maybe none could: give the others time to show up again.
        if self._beat_at and not self._in_touch():
            self._trusted_at = time.time() + self._timeout_s
        self._beat_at = time.time()

    def _in_touch(self) -> bool:
        return time.time() - self._beat_at < self._timeout_s / 2

    def _offer(self) -> None:
        with self._database.read() as connection:
            if not jobs.due_offers(connection):
                return
        with self._database.write() as connection:
            due = jobs.offer(connection)
        for job in due:
            self._queue.offer(job.id, job.priority)

    def _recover(self) -> None:
        if not self._in_touch() or time.time() < self._trusted_at:
            return
        with self._database.read() as connection:
            offered, orphans = jobs.offered(connection), workers.orphans(connection)
        lost_offers = offered - self._queue.tidy(self._alive)
        if orphans or lost_offers:
            with self._database.write() as connection:
                jobs.withdraw_offers(connection, lost_offers)
                workers.take_over(connection, self._library.settings.attempts)

    def _alive(self) -> list[str]:
        with self._database.read() as connection:
            return workers.alive(connection)

    def _check_host(self) -> None:
        if self.trouble or time.time() > self._host_checked_at + _HOST_CHECK_S:
            self._desk.check_host()
            self._host_checked_at = time.time()

    def _fire_schedules(self) -> None:
        with self._database.read() as connection:
            if not schedules.due(connection):
                return
        with self._database.write() as connection:
            schedules.fire_due(connection)

    def _notify(self) -> None:
        webhooks.deliver_due(self._database)

    def _leave_or_give_up(self) -> None:
        """A database that does not answer must not keep the containers from being removed."""
        leaving = threading.Thread(target=self._leave, daemon=True)
        leaving.start()
        leaving.join(_LEAVING_PATIENCE_S)
        if leaving.is_alive():
            log.warning("The database does not answer. Other workers will take this one's jobs.")

    def _leave(self) -> None:
        self._stop.set()
        self._queue.disconnect()
        self._desk.close()
        deadline = time.monotonic() + CLOSING_PATIENCE_S
        for chore in self._chores:
            chore.join(deadline - time.monotonic())
        self._queue.close()
        with contextlib.suppress(StoreError), self._database.write() as connection:
            workers.leave(connection, self.id)
