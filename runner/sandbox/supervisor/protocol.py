"""The messages between the runner and a supervisor: MessagePack, each after a 4-byte length.

Programs never hold a descriptor of this stream, so nothing that they print can pass for a message.
"""

from collections.abc import Iterator
from typing import Generic, Literal, TypeVar

import msgspec
from msgspec import Struct

from runner.model.sample import Sample
from runner.model.transcript import Speaker, Transcript

SCRATCH = "/tmp"  # noqa: S108 - the container's own
"""The only place where a program can write."""
WORK = f"{SCRATCH}/work"
MOUNT = "/box"
"""Where a container sees its role's volume, read-only."""
LAUNCHER = f"{MOUNT}/busybox"
PIPES = "/pipes"
STDOUT = "/stdout"
"""The name under which a captured stdout is returned. No collected file's name is absolute."""

_LENGTH_BYTES = 4
_LARGEST_FRAME_BYTES = 64 << 20


class _Message(Struct, array_like=True, tag=True):
    pass


class SyscallRule(Struct, frozen=True, array_like=True):
    name: str
    errno: int | None = None
    """None allows the call."""
    conditions: tuple[tuple[int, int, int], ...] = ()
    """Each is an argument's index, a mask, and the value that the masked argument must have."""


class Setup(_Message):
    """The first command. Answered by Ready."""

    syscalls: list[SyscallRule]


class Put(_Message):
    """Append to a file, making it and its folders if need be."""

    path: str
    data: bytes
    mode: int


class Link(_Message):
    path: str
    target: str


class Copy(_Message):
    source: str
    path: str
    mode: int = 0o755


class MakeFolder(_Message):
    path: str


class MakeFifo(_Message):
    path: str


class Remove(_Message):
    path: str


class Sync(_Message):
    """Answered by Synced, once all earlier commands are done and the pipes are let go."""


class Pipes(Struct, frozen=True, array_like=True):
    side: Speaker
    pair: int
    drain: bool = True
    transcript_bytes: int = 0


class Run(_Message):
    """Start a program. Answered by any Data and Recorded, then by Ended."""

    argv: list[str]
    environment: dict[str, str]
    cpu_ms: float
    stack_bytes: int
    """The memory limit, all of which may be stack."""
    output_bytes: int
    """The cap on a captured stdout, and on the collected files together."""
    log_bytes: int
    stdin: str | None
    stdout: Literal["log", "capture"] | Pipes
    collect: list[str]
    """Patterns of the files in the work folder to send back."""
    exact_memory: bool


class Bridge(_Message):
    """Take the solution's side for a person: Feed goes to the interactor, Data comes back."""

    pair: int


class Feed(_Message):
    data: bytes


class TakeSample(_Message):
    """Answered by a Sample, unless the program has ended."""


class Stop(_Message):
    pass


class SolutionEnded(_Message):
    """For the interactor's side: discard its replies from now on, and perhaps show it EOF."""

    show_eof: bool


class Loaded(_Message):
    """The first event. Commands wait for it, since the bootstrap reads ahead."""

    compiled: dict[str, bytes]
    """Bytecode that this image's Python needed, and was not given."""


class Ready(_Message):
    """The limits in force, as the kernel reports them."""

    memory_bytes: int | None
    swap_bytes: int | None
    processes: int | None
    cores: list[list[int]]
    """The CPUs that the container may use, grouped by physical core."""
    cgroup_version: int


class Synced(_Message):
    drained_bytes: int = 0
    """What the solution wrote that the last interactor had ended too soon to read."""


class Data(_Message):
    name: str
    data: bytes


class Recorded(_Message):
    transcript: Transcript
    filled_pipe: bool
    """The replies filled their pipe, so the relay's own buffers may have made a difference."""


class Ended(_Message):
    status: int
    """As from wait()."""
    cpu_ms: float = 0
    wall_ms: float = 0
    memory_kib: int = 0
    log: bytes = b""
    stopped: bool = False
    out_of_memory: bool = False
    over_output: bool = False
    irregular: list[str] = []
    """Collected names that are not regular files, or are too long or not text."""
    read_bytes: int = 0
    shown_eof: bool = False
    reusable: bool = False
    """The reset was done and checked, or is sure to be before the next command."""


class Failed(_Message):
    """The supervisor could not do its job, and exits."""

    message: str
    bad_profile: bool = False


FileCommand = Put | Link | Copy | MakeFolder | MakeFifo | Remove
Command = FileCommand | Setup | Sync | Run | Bridge | Feed | TakeSample | Stop | SolutionEnded
Event = Loaded | Ready | Synced | Data | Sample | Ended | Failed | Recorded

T = TypeVar("T")
_encode = msgspec.msgpack.Encoder().encode


def frame(message: object) -> bytes:
    body = _encode(message)
    return len(body).to_bytes(_LENGTH_BYTES) + body


class Unframer(Generic[T]):
    """Cuts a stream of bytes back into messages."""

    def __init__(self, decoder: "msgspec.msgpack.Decoder[T]") -> None:
        self._decode = decoder.decode
        self._buffer = bytearray()

    def feed(self, data: bytes) -> Iterator[T]:
        buffer = self._buffer
        buffer += data
        while len(buffer) >= _LENGTH_BYTES:
            end = _LENGTH_BYTES + int.from_bytes(buffer[:_LENGTH_BYTES])
            if end > _LARGEST_FRAME_BYTES:
                raise msgspec.DecodeError("a frame is too large")
            if len(buffer) < end:
                return
            message = self._decode(buffer[_LENGTH_BYTES:end])
            del buffer[:end]
            yield message
