"""Delivers offered jobs to workers, most urgent first. The only module that knows DBOS.

DBOS gives all workers the same concurrency, but they differ in cores. So each takes one delivery
at a time, and a delivery lasts until the worker has started the job and has room for another.
"""

import logging
import threading
import uuid
from collections.abc import Callable, Collection

from dbos import DBOS, DBOSPortableJSONSerializer, SetEnqueueOptions, SetWorkflowID

from runner.service.store.database import Database
from runner.service.store.engines import patient_engine

_QUEUE = "jobs"
_POLL_S = 0.1
# A poll finds the worker full until DBOS has recorded the end of the delivery before.
_WAKE_AFTER_S = (0.005, 0.02)
_TIDY_BATCH = 1000
_OPEN = ["ENQUEUED", "PENDING"]
_ENDED = ["SUCCESS", "ERROR", "CANCELLED", "MAX_RECOVERY_ATTEMPTS_EXCEEDED"]


class Queue:
    """A process can have only one at a time."""

    def __init__(self, database: Database, worker: str, take: Callable[[int], None]) -> None:
        self._database = database
        self._closed = threading.Event()
        # DBOS answers a failure to connect by retrying for ever, on threads that a process cannot
        # exit without. So it is never shown one: this engine does the waiting, and can be stopped.
        self._engine = patient_engine(database.url, self._closed)
        DBOS(
            config={
                "name": "pipejudge",
                "system_database_engine": self._engine,
                "serializer": DBOSPortableJSONSerializer(),
                # Deliveries carry only a job's id, so workers of any release can share them.
                "application_version": "1",
                "executor_id": worker,
                "use_listen_notify": False,
                "notification_listener_polling_interval_sec": _POLL_S,
                "log_level": "ERROR",
            }
        )

        @DBOS.workflow(name="deliver")
        def deliver(job_id: int) -> None:
            take(job_id)
            threading.Thread(target=self._wake_soon, daemon=True).start()

        self._deliver = deliver

    def open(self) -> None:
        # DBOS migrates its tables here, and stops waiting for its own lock after 30 s.
        with self._database.setting_up():
            DBOS.launch()
        self._queue = DBOS.register_queue(
            _QUEUE, worker_concurrency=1, polling_interval_sec=_POLL_S
        )

    def offer(self, job_id: int, priority: int) -> None:
        with SetWorkflowID(f"{job_id}-{uuid.uuid4().hex}"), SetEnqueueOptions(priority=priority):
            self._queue.enqueue(self._deliver, job_id)
        DBOS.wake_queue(_QUEUE)

    def tidy(self, alive: Callable[[], Collection[str]]) -> set[int]:
        """Delete deliveries that are over or stranded. Returns the jobs of those that remain."""
        still_open = DBOS.list_workflows(status=_OPEN, load_input=False, load_output=False)
        ended = DBOS.list_workflows(
            status=_ENDED, limit=_TIDY_BATCH, load_input=False, load_output=False
        )
        workers = alive()
        spent = {one.workflow_id for one in ended} | {
            one.workflow_id
            for one in still_open
            if one.status == "PENDING" and one.executor_id not in workers
        }
        if spent:
            DBOS.delete_workflows(list(spent))
        remaining = {one.workflow_id for one in still_open} - spent
        return {int(name.partition("-")[0]) for name in remaining}

    def disconnect(self) -> None:
        """End all use of the database, without waiting. Other workers tidy what is left open."""
        logging.getLogger("dbos").setLevel(logging.CRITICAL)  # It would report each refusal.
        self._closed.set()
        self._engine.dispose()

    def close(self) -> None:
        DBOS.destroy(destroy_registry=True)

    def _wake_soon(self) -> None:
        for delay_s in _WAKE_AFTER_S:
            if not self._closed.wait(delay_s):
                DBOS.wake_queue(_QUEUE)
