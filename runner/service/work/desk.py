"""The jobs that one worker is running."""

import logging
import threading

from runner.judging.judge import Judge
from runner.model.errors import CancelledError, HostError
from runner.service.errors import StoreError
from runner.service.library import Library
from runner.service.store import finishing, jobs
from runner.service.store.database import Row
from runner.service.store.judgings import Result
from runner.service.work.attempt import Attempt
from runner.service.work.machinery import machinery_hash
from runner.service.work.toolchains import built_toolchains

log = logging.getLogger(__name__)

CLOSING_PATIENCE_S = 5


class Desk:
    def __init__(self, library: Library, judge: Judge, worker: str, cores: int) -> None:
        self._library, self._database, self._judge = library, library.database, judge
        self._worker, self._cores = worker, cores
        # Taken now, with what the sandbox has just loaded: the files may change under a worker.
        self._machinery = machinery_hash(library.settings)
        self._attempts: dict[str, Attempt] = {}
        """By lease."""
        self._changed = threading.Condition()
        self._closed = False
        self.toolchains: dict[str, str] = {}
        self.trouble: str | None = None

    def take(self, job_id: int) -> None:
        """Start a job, and return when there is room for another."""
        with self._database.read() as connection:
            offered = jobs.unclaimed(connection, job_id)
        if not offered:
            return
        # A job that may have killed a worker runs alone, so that no other shares its blame.
        alone = offered.lost_attempts > 0
        # One more than the cores keeps them busy between jobs; a live job prefers an idle worker.
        places = self._cores + (offered.priority == jobs.Priority.BACKGROUND)
        with self._changed:
            if alone:
                # Trouble ends the wait too, or the job would be kept from workers that have none.
                self._changed.wait_for(lambda: self._closed or self.trouble or not self._attempts)
            if self._closed:
                return
            if self.trouble:
                with self._database.write() as connection:
                    jobs.withdraw_offers(connection, [job_id])
            else:
                self._start(job_id)
            self._wait_for_room(1 if alone else places)

    def sync(self) -> None:
        """Stop jobs that were cancelled or reassigned, and publish the progress of the rest."""
        # The lock is not held across the query, which may hang. A job may start meanwhile, so only
        # an attempt from before it can be unwanted, and only a job with none after it can be lost.
        with self._changed:
            earlier = dict(self._attempts)
        with self._database.read() as connection:
            held = {job.lease: job for job in jobs.held_by(connection, self._worker)}
        for lease in earlier.keys() - held.keys():
            earlier[lease].cancel.set()
        with self._changed:
            if self._closed:
                return
            attempts = dict(self._attempts)
        for lease, job in held.items():
            attempt = attempts.get(lease)
            if attempt is None or attempt.progress != jobs.progress(job):
                with self._database.write() as connection:
                    if attempt:
                        jobs.note_progress(connection, job, attempt.progress)
                    else:
                        cause = "its worker could not read from the database, or write to it."
                        finishing.lose(connection, job, self._library.settings.attempts, cause)

    def check_host(self) -> None:
        """While Docker is out of order, leave jobs to other workers instead of failing them."""
        try:
            self.toolchains, trouble = built_toolchains(self._judge), None
        except HostError as error:
            trouble = str(error)
        with self._changed:
            if trouble != self.trouble:
                log.warning("%s", trouble or "Docker works again.")
            self.trouble = trouble
            self._changed.notify_all()

    def close(self) -> None:
        with self._changed:
            self._closed = True
            for attempt in self._attempts.values():
                attempt.cancel.set()
            self._changed.notify_all()
            # Building an image cannot be cancelled, and is not worth waiting for.
            self._changed.wait_for(lambda: not self._attempts, CLOSING_PATIENCE_S)

    def _wait_for_room(self, places: int) -> None:
        self._changed.wait_for(
            lambda: self._closed or (len(self._attempts) < places and not self.trouble)
        )

    def _start(self, job_id: int) -> None:
        with self._database.write() as connection:
            job = jobs.claim(connection, job_id, self._worker)
        if job:
            attempt = self._attempts[job.lease] = Attempt(self._library, job, self._machinery)
            threading.Thread(target=self._run, args=[attempt], daemon=True).start()

    def _run(self, attempt: Attempt) -> None:
        try:
            self._finish(attempt.job, self._results(attempt))
        except CancelledError:
            pass
        except StoreError as error:
            log.warning("%s", error)
        finally:
            with self._changed:
                del self._attempts[attempt.job.lease]
                self._changed.notify_all()

    def _results(self, attempt: Attempt) -> list[Result]:
        try:
            return attempt.run(self._judge)
        except (CancelledError, StoreError):
            raise
        except Exception as error:
            log.exception("Internal error on submission %s", attempt.job.submission_id)
            return [Result.failure(f"Internal error: {error!r}")]

    def _finish(self, job: Row, results: list[Result]) -> None:
        last = results[-1]
        if last.failed:
            self.check_host()
        with self._database.write() as connection:
            if last.failed and self.trouble:
                finishing.lose(connection, job, self._library.settings.attempts, self.trouble)
                return
            finishing.finish(connection, job, results)
        self.toolchains = self.toolchains | (last.report.toolchains if last.report else {})
        log.info("Submission %s: %s", job.submission_id, last.outline.verdict)
