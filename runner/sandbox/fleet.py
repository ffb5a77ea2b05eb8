"""The warm containers and the volumes of one slot, and the core that they claim."""

import pwd
import secrets
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait

from runner.sandbox.box import Box
from runner.sandbox.container import ContainerSpec, Placement
from runner.sandbox.host import Host
from runner.sandbox.job import Job, Role
from runner.sandbox.launch import container_for
from runner.sandbox.stager import UID, Stager, Volumes, stager_spec

# An idle container costs about 8 MiB, and saves a start when its language or limit comes again.
_WARM_BOXES = 10
_MOST_PASSES_KEPT = 54
# Clear of people's accounts and systemd's ranges, and within what rootless Docker maps.
_UIDS = range(30_000, 60_000)

_BoxKey = tuple[Role, int, ContainerSpec]


class Fleet:
    """Used by one thread at a time."""

    def __init__(self, host: Host) -> None:
        self.id = host.sweeper.open_slot()
        self.cpu = 0
        self.stager: Stager | None = None
        self._host = host
        # The kernel counts pipes and timers by uid, so a solution must not share the jury's.
        self._solution_uid, self._jury_uid = _unused_uid(), _unused_uid()
        self._volumes = Volumes(self.id)
        self._boxes: dict[_BoxKey, Box] = {}
        """The most recently used last."""
        self._starts: list[Future[None]] = []

    def warm(self, jobs: Sequence[Job], upcoming: Sequence[Job]) -> list[Box]:
        """Return a running container for each job.

        If that means a wait, those of the upcoming jobs start alongside. They may go on starting
        beside a compiler, but never beside a program whose time counts.
        """
        self._await_starts()
        if not self.stager:
            self._create_stager()
        boxes = [self._box_for(job) for job in jobs]
        roles, needed = {job.role for job in jobs}, len(self._starts)
        compiling = Role.COMPILER in roles
        if needed or compiling:
            for job in upcoming:
                if job.role not in roles:
                    self._box_for(job)
            self._retire_oldest()
            self._await_starts(needed if compiling else None)
        return boxes

    def close(self) -> None:
        wait(self._starts)
        boxes = [*self._boxes.values(), *([self.stager.box] if self.stager else [])]
        self._boxes, self._starts, self.stager = {}, [], None
        for removal in [_in_background(box.destroy) for box in boxes]:
            removal.result()
        for name in self._volumes.names():
            self._host.engine.remove_volume(name)
        self._host.sweeper.close_slot(self.id)

    def _box_for(self, job: Job) -> Box:
        spec = container_for(job)
        key = job.role, job.pass_number, spec
        box = self._boxes.pop(key, None)
        if box and not box.reusable:
            box.destroy()
        if not box or not box.reusable:
            new = box = Box(self._host.engine, spec, self._placement(job.role))
            self._starts.append(_in_background(lambda: self._host.start(new)))
        self._boxes[key] = box
        return box

    def _await_starts(self, count: int | None = None) -> None:
        for start in self._starts[:count]:
            start.result()
        del self._starts[:count]

    def _retire_oldest(self) -> None:
        most_passes = max((number for _, number, _ in self._boxes), default=0)
        while len(self._boxes) > _WARM_BOXES + min(most_passes, _MOST_PASSES_KEPT):
            self._boxes.pop(next(iter(self._boxes))).destroy()

    def _create_stager(self) -> None:
        host = self._host

        def create(name: str, cpu: int) -> Box:
            mounts = self._volumes.for_stager()
            placement = Placement(slot_id=self.id, uid=UID, cpus=str(cpu), mounts=mounts, name=name)
            return Box(host.engine, stager_spec(host.base_image().id), placement)

        def start() -> None:
            host.start(stager.box)
            stager.furnish()

        self.cpu, box = host.claim_core(create)
        stager = self.stager = Stager(box)
        self._starts.append(_in_background(start))

    def _placement(self, role: Role) -> Placement:
        mounts = self._volumes.for_role(role)
        uid = self._solution_uid if role is Role.SOLUTION else self._jury_uid
        return Placement(slot_id=self.id, uid=uid, cpus=str(self.cpu), mounts=mounts)


def _in_background(task: Callable[[], None]) -> Future[None]:
    """On a thread of its own, so that an idle slot keeps none."""
    thread = ThreadPoolExecutor(1)
    future = thread.submit(task)
    thread.shutdown(wait=False)
    return future


def _unused_uid() -> int:
    """The kernel counts pipe buffers by uid across the host, so each slot has its own."""
    while True:
        uid = secrets.choice(_UIDS)
        try:
            pwd.getpwuid(uid)
        except KeyError:
            return uid
