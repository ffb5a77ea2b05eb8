"""Compiles programs in the sandbox, and caches the results by everything that went in."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future

from msgspec import Struct
from msgspec.structs import replace

from runner.judging.executable import Executable, compiler_allowance, entry_values
from runner.judging.headers import Headers
from runner.judging.sources import arrange
from runner.model.command import Values
from runner.model.errors import PipejudgeError
from runner.model.files import MIB, File, MemoryFile, as_text, fingerprint
from runner.model.limits import Limits
from runner.model.problem import Program
from runner.model.ruling import describe_end
from runner.model.runtime import Runtime
from runner.sandbox.job import Image, Job, Role
from runner.sandbox.pool import Pool
from runner.sandbox.slot import Slot
from runner.sandbox.watch import Cancelled
from runner.storage.cache import Cache, Entry

_LOG = "log"
_FILES = "files/"
_REMEMBERED_BUILDS = 32


class CompilationError(PipejudgeError):
    def __init__(self, message: str, log: str = "") -> None:
        super().__init__(message)
        self.log = log


class Order(Struct, frozen=True, kw_only=True):
    """One program to build."""

    program: Program
    runtime: Runtime
    image: Image
    limits: Limits
    jury: bool = False
    defines: tuple[str, ...] = ()
    upcoming: Sequence[Job] = ()
    """What is likely to run once it is built."""


class _Plan(Struct, frozen=True):
    """All that decides the result of a build."""

    job: Job
    runtime: Runtime
    entry: str

    def executable(self, built: Entry) -> Executable:
        kept = {n.removeprefix(_FILES): f for n, f in built.items() if n.startswith(_FILES)}
        return Executable(
            runtime=self.runtime,
            image=self.job.image,
            files=kept if self.job.collect else self.job.writable,
            entry=self.entry,
            compile_log=as_text(built[_LOG].read()),
        )


class Builder:
    def __init__(self, pool: Pool, cache: Cache, headers: Headers) -> None:
        self._pool, self._cache, self._headers = pool, cache, headers
        self._jury_builds: dict[str, Future[Executable]] = {}
        """The most recently used last."""
        self._lock = threading.Lock()

    def build(
        self, order: Order, say: Callable[[str], None], cancelled: Cancelled
    ) -> Future[Executable]:
        """Start building. The future raises CompilationError if the program does not compile."""
        try:
            plan = self._plan(order, say)
        except CompilationError as error:
            refused: Future[Executable] = Future()
            refused.set_exception(error)
            return refused

        if not order.jury:
            return self._start(order, plan, say, cancelled)
        # Submissions share these, so one's cancellation must not reach them.
        key = fingerprint(plan)
        with self._lock:
            future = self._jury_builds.pop(key, None)
            if not future or (future.done() and future.exception()):
                future = self._start(order, plan, say, self._pool.closing.is_set)
            self._jury_builds[key] = future
            if len(self._jury_builds) > _REMEMBERED_BUILDS:
                del self._jury_builds[next(iter(self._jury_builds))]
            return future

    def _start(
        self, order: Order, plan: _Plan, say: Callable[[str], None], cancelled: Cancelled
    ) -> Future[Executable]:
        key = fingerprint(plan)

        def compile_in(slot: Slot) -> Executable:
            slot.upcoming = order.upcoming
            built = self._cache.fetch(key, lambda: _compile(slot, plan.job, cancelled))
            return plan.executable(built)

        built = self._cache.get(key) if plan.job.argv else {_LOG: MemoryFile()}
        if built is None:
            say(f"Compiling {order.program.name}")
            return self._pool.submit(compile_in)
        ready: Future[Executable] = Future()
        ready.set_result(plan.executable(built))
        return ready

    def _plan(self, order: Order, say: Callable[[str], None]) -> _Plan:
        runtime, allowance = order.runtime, compiler_allowance(order.limits)
        sources = arrange(_snapshot(order.program, order.limits), runtime)
        files = sources.files
        flags = list(runtime.lone_jury_flags) if order.jury and len(sources.names) == 1 else []
        if order.jury and runtime.takes_headers:
            files = files | self._headers.missing_from(order.program.name, files, say)
            flags += [f"-D{define}" for define in order.defines]
        values: Values = {
            **entry_values(_as_argument(sources.entry)),
            "sources": [_as_argument(name) for name in sources.names],
            "flags": [*flags, *sources.flags],
        }
        command = runtime.command(runtime.compile, allowance.memory_mib, values)
        job = Job(
            role=Role.COMPILER,
            image=order.image,
            allowance=allowance,
            argv=command.argv,
            environment=command.environment,
            writable=files,
            collect=runtime.keep,
        )
        return _Plan(job, runtime, sources.entry)


def _compile(slot: Slot, job: Job, cancelled: Cancelled) -> Entry:
    outcome = slot.run(job, cancelled)
    if not outcome.facts.succeeded:
        raise CompilationError(f"the compiler {describe_end(outcome.facts)}", outcome.facts.stderr)
    if job.collect and not outcome.files:
        raise CompilationError("the compiler made no program", outcome.facts.stderr)
    files = {_FILES + name: file for name, file in outcome.files.items()}
    return {_LOG: MemoryFile(outcome.facts.stderr.encode()), **files}


def _snapshot(program: Program, limits: Limits) -> Program:
    """Read sources once, so that what is hashed is what is compiled, even during an edit."""
    room = int(limits.source_mib * MIB)

    def copy(file: File) -> File:
        nonlocal room
        data = file.head(room + 1)
        room -= len(data)
        if room < 0:
            raise CompilationError(f"the source is over the limit of {limits.source_mib:g} MiB")
        return MemoryFile(data)

    files = {name: copy(file) for name, file in program.files.items()}
    support = {name: copy(file) for name, file in program.support.items() if name not in files}
    return replace(program, files=files, support=support)


def _as_argument(name: str) -> str:
    """A name must not pass for one of the compiler's options."""
    return name if name[0].isalnum() else f"./{name}"
