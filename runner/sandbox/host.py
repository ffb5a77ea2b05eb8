"""What all of a runner's slots share: the engine, its images, its cores and its memory."""

import contextlib
import threading
from collections.abc import Callable
from functools import cached_property
from http import HTTPStatus

import msgspec
from docker.errors import APIError

from runner.model.files import MIB, MemoryFile, fingerprint
from runner.sandbox.affinity import Affinity
from runner.sandbox.box import Box, Started
from runner.sandbox.container import Placement, supervisor_sources
from runner.sandbox.cores import claims_to_try, usable_cpus
from runner.sandbox.enforcement import check_engine
from runner.sandbox.engine import SLOT_LABEL, Engine, SandboxLostError, engine_call, retry_when_lost
from runner.sandbox.images import BASE, Images
from runner.sandbox.job import Image
from runner.sandbox.memory import MemoryBudget
from runner.sandbox.seccomp import load_seccomp
from runner.sandbox.stager import UID, stager_spec
from runner.sandbox.sweep import Sweeper
from runner.storage.cache import Cache, Entry
from runner.storage.settings import Settings

_DEFAULT_MEMORY_SHARE = 0.75


class Host:
    def __init__(self, settings: Settings, cache: Cache) -> None:
        self._settings, self._cache = settings, cache
        names = ("solution", "jury", "compiler", "stager")
        self._seccomp = {name: load_seccomp(name, settings) for name in names}
        self.engine = Engine()
        check_engine(self.engine.info)
        self.sweeper = Sweeper(self.engine)
        self.images = Images(self.engine, cache, settings)
        default_budget_mib = int(self.engine.info["MemTotal"] * _DEFAULT_MEMORY_SHARE / MIB)
        self.memory = MemoryBudget(settings.memory_budget_mib or default_budget_mib)
        self.affinity = Affinity()
        self._sources = supervisor_sources()
        self._claiming = threading.Lock()

    def base_image(self) -> Image:
        return self.images.ensure(BASE, lambda _: None)

    def start(self, box: Box) -> None:
        box.start(self._sources, self._survey.compiled, self._seccomp[box.spec.seccomp])

    def cpus(self) -> dict[int, int]:
        """The CPUs to judge on, one for each physical core."""
        return usable_cpus(self._survey.ready.cores, self._settings.cpus)

    def probe(self) -> Started:
        """Start a container with no cpuset, to see what the kernel reports and enforces."""
        spec = stager_spec(self.base_image().id)
        placement = Placement(slot_id=self.sweeper.open_slot(), uid=UID, cpus=None)
        with contextlib.ExitStack() as afterwards:
            afterwards.callback(self.sweeper.close_slot, placement.slot_id)
            box = Box(self.engine, spec, placement)
            afterwards.callback(box.destroy)
            return box.start(self._sources, {}, self._seccomp[spec.seccomp])

    def claim_core(self, create: Callable[[str, int], Box]) -> tuple[int, Box]:
        """Create a container, given its name and its CPU, on the least busy core of the host."""
        with self._claiming:
            cpus = self.cpus()
            with engine_call("list containers"):
                others = self.engine.api.containers(all=True, filters={"label": SLOT_LABEL})
            names = [name for other in others for name in other["Names"] or []]
            claims = claims_to_try(cpus, names)
            while True:
                name, core = next(claims)
                try:
                    return cpus[core], create(name, cpus[core])
                except SandboxLostError as error:
                    cause = error.__cause__
                    if not isinstance(cause, APIError) or cause.status_code != HTTPStatus.CONFLICT:
                        raise

    @cached_property
    def _survey(self) -> Started:
        """Only a container can see the engine's topology, or compile for the images' Python."""

        def take() -> Entry:
            return {"survey": MemoryFile(msgspec.msgpack.encode(retry_when_lost(self.probe)))}

        machine = [self.engine.info[name] for name in ("ID", "NCPU", "KernelVersion")]
        entry = self._cache.fetch(fingerprint((machine, self.base_image().id, self._sources)), take)
        return msgspec.msgpack.decode(entry["survey"].read(), type=Started)
