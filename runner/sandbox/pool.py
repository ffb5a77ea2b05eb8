"""Hands work to slots, one thread each, and retries it when the sandbox fails under it."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from runner.model.errors import CancelledError
from runner.sandbox import coroner
from runner.sandbox.engine import SandboxLostError, retry_when_lost
from runner.sandbox.host import Host
from runner.sandbox.slot import Slot

T = TypeVar("T")


class Pool:
    def __init__(self, host: Host, jobs: int | None) -> None:
        host.sweeper.sweep()
        cores = len(host.cpus())
        self.size = min(jobs or cores, cores)
        self.closing = threading.Event()
        self._host = host
        self._threads = ThreadPoolExecutor(self.size, "pipejudge-slot")
        self._idle: list[Slot] = []
        """Taken from the end, so that serial work stays on the warmest slot."""
        self._owes_sweep = False

    @property
    def is_warm(self) -> bool:
        return len(self._idle) == self.size

    def submit(self, work: Callable[[Slot], T]) -> Future[T]:
        """`work` may be run again from the start, on a new slot."""
        try:
            return self._threads.submit(self._until_done, work)
        except RuntimeError:
            raise CancelledError("The judge has been closed.") from None

    def close(self) -> None:
        self.closing.set()
        self._threads.shutdown()
        slots, self._idle = self._idle, []
        closers = [threading.Thread(target=slot.close) for slot in slots]
        for closer in closers:
            closer.start()
        for closer in closers:
            closer.join()
        # The containers of a runner that was killed just before this one began have ended by now.
        self._host.sweeper.sweep()

    def _until_done(self, work: Callable[[Slot], T]) -> T:
        try:
            slot = self._idle.pop()
        except IndexError:
            slot = Slot(self._host)
        try:
            return self._in_slot(work, slot)
        except SandboxLostError:
            # Whatever took that slot may have taken the idle ones too.
            return retry_when_lost(lambda: self._in_slot(work, Slot(self._host)))
        finally:
            coroner.close_case()

    def _in_slot(self, work: Callable[[Slot], T], slot: Slot) -> T:
        lost = False
        try:
            if self.closing.is_set():
                raise CancelledError("The judge has been closed.")
            if self._owes_sweep:
                self._owes_sweep = False
                if not self._host.sweeper.sweep():
                    self._owes_sweep = True
            slot.upcoming = ()
            return work(slot)
        except SandboxLostError:
            lost = True
            raise
        finally:
            if slot.is_sound and not lost:
                self._idle.append(slot)
            else:
                slot.close()
                self._host.images.forget()
                self._owes_sweep = True
