"""One run of one program, from its start to the report of how it ended."""

import contextlib
import os
import signal
import time
from collections.abc import Iterator

from msgspec.structs import replace

from runner.model.log import Log
from runner.sandbox.supervisor.cgroup import Cgroup
from runner.sandbox.supervisor.folders import collect, reset_cannot_fail, reset_work_folder
from runner.sandbox.supervisor.kernel import folder
from runner.sandbox.supervisor.loop import Loop
from runner.sandbox.supervisor.pipes import InteractorPipes, open_solution_ends, read_some
from runner.sandbox.supervisor.processes import Processes
from runner.sandbox.supervisor.protocol import STDOUT, Data, Ended, Pipes, Run
from runner.sandbox.supervisor.threads import (
    Watcher,
    identify,
    list_threads,
    own_delay_ms,
    peak_memory_kib,
)

_SHORTEST_CHECK_MS = 2
# Until then the log waits in its pipe. Most runs are over sooner, and wake us only by ending.
_FIRST_CHECK_MS = 10


class Execution:
    def __init__(
        self,
        loop: Loop,
        cgroup: Cgroup,
        processes: Processes,
        run: Run,
        held: InteractorPipes | None,
    ) -> None:
        self.running = True
        self._loop, self._cgroup, self._processes = loop, cgroup, processes
        self._run, self._held = run, held
        self._log = Log(run.log_bytes)
        self._captured_bytes = 0
        self._stopped = self._served = False
        self._own_delay_ms: float | None = None
        self._stdout: int | None = None
        self._stderr, stderr = _pipe_to_us()

        descriptors = self._open_descriptors(stderr)
        self._watcher = (
            Watcher(identify(descriptors[0]), identify(descriptors[1]))
            if isinstance(run.stdout, Pipes)
            else Watcher(None, None)
        )
        self._own_cpu_s = time.process_time()
        self._started = time.monotonic()
        self._check_at = self._started + _FIRST_CHECK_MS / 1000
        self._exit = processes.start(run, descriptors)
        for fd in set(descriptors):
            os.close(fd)
        loop.watch(self._exit, self._finish)

    def stop(self) -> None:
        self._stopped = True
        self._processes.kill()

    def check_when_due(self) -> float:
        """Hold the program to its CPU limit, and return the milliseconds until the next check."""
        now = time.monotonic()
        if now >= self._check_at:
            self._loop.watch(self._stderr, self._read_log)
            left_ms = self._run.cpu_ms - self._cgroup.cpu_ms()
            if left_ms < 0:
                self.stop()
            # On one core, the limit cannot be reached sooner.
            self._check_at = now + max(left_ms, _SHORTEST_CHECK_MS) / 1000
        return (self._check_at - now) * 1000

    def sample(self, *, alarm_set: bool) -> None:
        self._processes.reap()  # Orphans count against the process limit until then.
        threads = self._threads_within_limits()
        sample = self._watcher.sample(threads, self._cgroup.cpu_ms(), alarm_set=alarm_set)
        relayed = self._held is not None and self._held.relayed()
        delay_ms = sample.delay_ms + self._kept_waiting_ms(served=relayed or alarm_set)
        self._loop.send(replace(sample, delay_ms=delay_ms, moved=sample.moved or relayed))

    def has_exited(self) -> bool:
        self._processes.reap()
        return self._processes.status is not None

    def _threads_within_limits(self) -> Iterator[str]:
        for thread in list_threads():
            # We share the core with each busy thread, so a look at many of them takes long.
            self.check_when_due()
            # Just short of the container's limit, the kernel evicts the program's code for ever.
            if (peak_kib := peak_memory_kib(thread)) * 1024 > self._run.stack_bytes:
                self._processes.memory_kib = max(self._processes.memory_kib, peak_kib)
                self.stop()
            yield thread

    def _kept_waiting_ms(self, *, served: bool) -> float:
        """Our own work keeps a program waiting, as a busy core does.

        So does our own wait for the core, but only while the program may be needing us.
        """
        cpu_s, delay_ms = time.process_time(), own_delay_ms()
        kept_ms = (cpu_s - self._own_cpu_s) * 1000
        if (served or self._served) and self._own_delay_ms is not None:
            kept_ms += delay_ms - self._own_delay_ms
        self._own_cpu_s, self._own_delay_ms, self._served = cpu_s, delay_ms, False
        return kept_ms

    def _open_descriptors(self, stderr: int) -> tuple[int, int, int]:
        if self._held:
            return self._held.stdin, self._held.stdout, stderr
        if isinstance(self._run.stdout, Pipes):
            return *open_solution_ends(self._run.stdout), stderr
        name = self._run.stdin
        stdin = os.open(name or "null", os.O_RDONLY, dir_fd=None if name else folder("/dev"))
        if self._run.stdout == "log":
            return stdin, stderr, stderr
        reader, stdout = _pipe_to_us()
        self._stdout = reader
        self._loop.watch(reader, lambda: self._capture(reader))
        return stdin, stdout, stderr

    def _read(self, reader: int) -> bytes:
        data = read_some(reader)
        self._served = True
        if data == b"":
            self._loop.forget(reader)
        return data or b""

    def _read_log(self) -> bool:
        if data := self._read(self._stderr):
            self._log.write(data)
        return bool(data)

    def _capture(self, reader: int) -> bool:
        data = self._read(reader)
        self._captured_bytes += len(data)
        if self._captured_bytes > self._run.output_bytes:
            self.stop()
        elif data:
            self._loop.send(Data(STDOUT, data))
        return bool(data)

    def _read_the_rest(self) -> None:
        while self._read_log():
            pass
        self._loop.close(self._stderr)
        if self._stdout:
            while self._capture(self._stdout):
                pass
            self._loop.close(self._stdout)

    def _finish(self) -> None:
        wall_ms = (time.monotonic() - self._started) * 1000
        self.running = False
        self._loop.close(self._exit)
        status = self._processes.end_all()
        self._read_the_rest()

        # Any OOM kill retires the container, so the count starts each run at zero.
        out_of_memory = self._cgroup.oom_kills() > 0
        # The page cache reaches the limit too, so each run that was long enough takes its count.
        asked = out_of_memory or wall_ms > _FIRST_CHECK_MS
        at_limit = asked and self._cgroup.reached_memory_limit()
        if out_of_memory and not at_limit:
            raise MemoryError("the host ran out of memory and killed a program")
        if self._held and (recorded := self._held.interactor_ended()):
            self._loop.send(recorded)
        cap = self._run.output_bytes
        over_cap, irregular = collect(self._run.collect, cap, self._loop.send)
        # The core is idle while the runner hears of the end, so the usual reset is done then.
        reset_later = not out_of_memory and reset_cannot_fail()
        self._loop.send(
            Ended(
                status=status,
                cpu_ms=self._cgroup.take_cpu_ms(),
                wall_ms=wall_ms,
                memory_kib=self._processes.memory_kib,
                log=bytes(self._log.data),
                stopped=self._stopped and status == signal.SIGKILL,
                out_of_memory=out_of_memory,
                over_output=over_cap or self._captured_bytes > cap,
                irregular=irregular,
                read_bytes=self._processes.take_read_bytes() if self._held else 0,
                shown_eof=self._held is not None and self._held.shown_eof,
                reusable=reset_later or (not out_of_memory and reset_work_folder()),
            )
        )
        self._loop.flush()
        # The other side of a dialogue may have its own end to report first.
        with contextlib.suppress(OSError):  # A user's seccomp profile may lack this call.
            os.sched_yield()
        if reset_later and not reset_work_folder():
            raise OSError("the work folder could not be emptied")


def _pipe_to_us() -> tuple[int, int]:
    reader, writer = os.pipe()
    os.set_blocking(reader, False)
    return reader, writer
