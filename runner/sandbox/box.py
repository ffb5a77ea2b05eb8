"""A warm container, and the conversation with its supervisor."""

import errno
import select
import socket
import struct
from collections import deque
from collections.abc import Mapping
from typing import Any, TypeVar

import msgspec

from runner.model.errors import InputError
from runner.model.files import CHUNK_BYTES, as_text
from runner.sandbox import coroner
from runner.sandbox.container import ContainerSpec, Placement, create_container
from runner.sandbox.enforcement import check_container
from runner.sandbox.engine import Engine, SandboxLostError, engine_call
from runner.sandbox.seccomp import SeccompProfile
from runner.sandbox.supervisor.protocol import (
    Command,
    Event,
    Failed,
    Loaded,
    Ready,
    Setup,
    Sync,
    Synced,
    Unframer,
    frame,
)

SILENCE_S = 60
"""A supervisor that owes an answer for this long is given up."""

# Docker marks each piece of a container's output with its stream and its length.
_HEADER = struct.Struct(">BxxxI")
_STDOUT_STREAM = 1
_SURE_TO_FIT_BYTES = 1 << 16
_STDERR_BYTES = 2000
_EVENTS = msgspec.msgpack.Decoder(Event)

E = TypeVar("E", bound=Event)


class BoxDiedError(SandboxLostError):
    """The container's stream has ended."""


class Started(msgspec.Struct, frozen=True):
    """What a new container has said, before any program has run in it."""

    ready: Ready
    compiled: dict[str, bytes]


class Box:
    def __init__(self, engine: Engine, spec: ContainerSpec, placement: Placement) -> None:
        """Create the container. `start` must follow."""
        self.spec = spec
        self.reusable = True
        self._engine, self._cpus = engine, placement.cpus
        self._outbox = bytearray()
        self._inbox = bytearray()
        self._unframer: Unframer[Event] = Unframer(_EVENTS)
        self._events: deque[Event] = deque()
        self._stderr = b""
        self._attached: Any = None
        self._poll = select.poll()
        with engine_call("create a container"):
            self.id = create_container(engine, spec, placement)

    def start(
        self, sources: Mapping[str, str], bytecode: Mapping[str, bytes], seccomp: SeccompProfile
    ) -> Started:
        with engine_call("start a container"):
            streams = {"stdin": 1, "stdout": 1, "stderr": 1, "stream": 1}
            self._attached = self._engine.api.attach_socket(self.id, streams)
            # Without TLS, the SDK wraps the socket in a file.
            self._socket: socket.socket = getattr(self._attached, "_sock", self._attached)
            self._socket.settimeout(SILENCE_S)
            self._poll.register(self._socket, select.POLLIN)
            self._engine.api.start(self.id)
        self._outbox += frame((sources, bytecode))
        loaded = self._expect(Loaded)
        self.queue(Setup(seccomp.rules))
        try:
            ready = self._expect(Ready)
        except InputError as error:
            files = " or ".join(map(str, seccomp.paths))
            raise InputError(f"{files}: {error}. Correct or remove it.") from None
        check_container(ready, self.spec, self._cpus, self._engine.info)
        return Started(ready, loaded.compiled)

    def fileno(self) -> int:
        return self._socket.fileno()

    def queue(self, command: Command) -> None:
        self._outbox += frame(command)
        if len(self._outbox) >= CHUNK_BYTES:
            self.flush()

    def send(self, command: Command) -> None:
        self._outbox += frame(command)
        self.flush()

    def flush(self) -> None:
        outbox, self._outbox = self._outbox, bytearray()
        try:
            while len(outbox) > _SURE_TO_FIT_BYTES:
                self._await_room()
                del outbox[: self._socket.send(outbox[:_SURE_TO_FIT_BYTES])]
            self._socket.sendall(outbox)
        except TimeoutError:
            raise SandboxLostError("A container stopped listening.") from None
        except OSError:
            pass  # The stream has ended, and the next read says why.

    def sync(self) -> None:
        """Wait until everything that was queued has been done."""
        self.queue(Sync())
        self._expect(Synced)

    def check_alive(self) -> None:
        """For a box that owes no answer, and so has nothing to say but that it has ended."""
        if self._poll.poll(0):
            self.receive()

    def receive(self) -> list[Event]:
        """Read once, and return the events that are now whole."""
        try:
            data = self._socket.recv(CHUNK_BYTES)
        except TimeoutError:
            raise SandboxLostError("A container stopped answering.") from None
        except OSError:
            data = b""
        if not data:
            raise BoxDiedError(f"A container ended unexpectedly. {as_text(self._stderr)}".strip())
        try:
            events = self._demultiplex(data)
        except msgspec.DecodeError as error:
            raise SandboxLostError(f"A container sent a broken message: {error}") from None
        for event in events:
            if isinstance(event, Failed):
                if event.bad_profile:
                    raise InputError(event.message)
                raise SandboxLostError(_explain(event.message))
        return events

    def died_of_own_memory(self) -> bool:
        """After its death: whether the OOM killer took the supervisor, and nobody else did."""
        return coroner.died_of_own_memory(self._engine, self.id)

    def destroy(self) -> None:
        self.reusable = False
        self._engine.remove_container(self.id)
        if self._attached:
            self._attached._response.close()  # noqa: SLF001 - the SDK offers no other way
            self._socket.close()
            self._attached = None

    def _await_room(self) -> None:
        """The engine neither reads nor hangs up once a container has ended, so listen as well."""
        waiter = select.poll()
        waiter.register(self._socket, select.POLLIN | select.POLLOUT)
        while ready := waiter.poll(SILENCE_S * 1000):
            if ready[0][1] == select.POLLOUT:
                return
            self._events += self.receive()
        raise TimeoutError

    def _expect(self, kind: type[E]) -> E:
        self.flush()
        while not self._events:
            self._events += self.receive()
        event = self._events.popleft()
        if not isinstance(event, kind):
            raise SandboxLostError(f"A container sent {type(event).__name__} out of turn.")
        return event

    def _demultiplex(self, data: bytes) -> list[Event]:
        inbox = self._inbox
        inbox += data
        events: list[Event] = []
        while len(inbox) >= _HEADER.size:
            stream, size = _HEADER.unpack_from(inbox)
            end = _HEADER.size + size
            if len(inbox) < end:
                break
            piece = bytes(inbox[_HEADER.size : end])
            del inbox[:end]
            if stream == _STDOUT_STREAM:
                events += self._unframer.feed(piece)
            else:
                self._stderr = (self._stderr + piece)[-_STDERR_BYTES:]
        return events


def _explain(failure: str) -> str:
    full = f"[Errno {errno.ENOSPC}]" in failure
    fix = " Make room on Docker's disk: `docker system df` shows what fills it." if full else ""
    return f"A container's supervisor failed: {failure}.{fix}"
