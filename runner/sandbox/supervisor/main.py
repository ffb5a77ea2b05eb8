"""Obeys the runner's commands, one program at a time, and exits when the runner goes."""

import gc
import os
import sys

import msgspec

from runner.sandbox.supervisor.alarms import Alarms
from runner.sandbox.supervisor.bridge import PersonBridge
from runner.sandbox.supervisor.cgroup import Cgroup
from runner.sandbox.supervisor.execution import Execution
from runner.sandbox.supervisor.folders import apply, reset_work_folder
from runner.sandbox.supervisor.lockdown import ProfileError, lock_down
from runner.sandbox.supervisor.loop import READ_BYTES, Loop
from runner.sandbox.supervisor.pipes import InteractorPipes
from runner.sandbox.supervisor.processes import Processes
from runner.sandbox.supervisor.protocol import (
    Bridge,
    Command,
    Failed,
    Feed,
    Loaded,
    Pipes,
    Run,
    Setup,
    SolutionEnded,
    Stop,
    Sync,
    Synced,
    TakeSample,
    Unframer,
)
from runner.sandbox.supervisor.relay import RecordedPipes


class Supervisor:
    def __init__(self, loop: Loop) -> None:
        self._loop = loop
        self._commands: Unframer[Command] = Unframer(msgspec.msgpack.Decoder(Command))
        self._cgroup = Cgroup()
        self._processes = Processes()
        self._alarms = Alarms(loop)
        self._execution: Execution | None = None
        self._held: InteractorPipes | None = None
        self._bridge: PersonBridge | None = None

    def serve(self) -> None:
        self._loop.watch(0, self._receive)
        while True:
            if running := self._running():
                self._loop.step(running.check_when_due())
            else:
                self._loop.step(None)

    def _running(self) -> Execution | None:
        return self._execution if self._execution and self._execution.running else None

    def _receive(self) -> None:
        data = os.read(0, READ_BYTES)
        if not data:
            sys.exit()  # The kernel kills the rest of the namespace with its PID 1.
        for command in self._commands.feed(data):
            self._obey(command)

    def _obey(self, command: Command) -> None:
        match command:
            case Run():
                self._start(command)
            case TakeSample() | Stop() | SolutionEnded() | Feed():
                self._steer(command)
            case Setup(syscalls):
                lock_down(syscalls, self._alarms)
                reset_work_folder()
                self._loop.send(self._cgroup.limits())
                gc.freeze()
            case Sync():
                self._loop.send(Synced(self._held.drained_bytes if self._held else 0))
                self._let_pipes_go()
            case Bridge(pair):
                self._bridge = PersonBridge(self._loop, pair)
            case _:
                apply(command)

    def _start(self, run: Run) -> None:
        self._let_pipes_go()
        if isinstance(pipes := run.stdout, Pipes) and pipes.side == "interactor":
            kind = RecordedPipes if pipes.transcript_bytes else InteractorPipes
            self._held = kind(self._loop, pipes)
        self._alarms.seen = False
        self._execution = Execution(self._loop, self._cgroup, self._processes, run, self._held)

    def _steer(self, command: TakeSample | Stop | SolutionEnded | Feed) -> None:
        """Act on what is running. A command may have crossed the report of its end."""
        running = self._running()
        match command:
            case TakeSample() if running:
                running.sample(alarm_set=self._alarms.seen)
            case Stop() if running:
                running.stop()
            case SolutionEnded(show_eof) if running and self._held:
                self._held.solution_ended(show_eof and not running.has_exited())
            case Feed(data) if self._bridge:
                self._bridge.feed(data)
            case Stop() if self._bridge:
                self._bridge.stop()
                self._bridge = None

    def _let_pipes_go(self) -> None:
        if self._held:
            self._held.close()
            self._held = None


def main(compiled: dict[str, bytes]) -> None:
    loop = Loop()
    try:
        loop.send(Loaded(compiled))
        Supervisor(loop).serve()
    except Exception as error:  # noqa: BLE001 - the runner decides what any failure means
        is_profile = isinstance(error, ProfileError)
        loop.send(
            Failed(str(error) if is_profile else f"{type(error).__name__}: {error}", is_profile)
        )
        loop.flush()
