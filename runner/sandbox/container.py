"""What Docker is told about every container: the least privilege that lets it work."""

from importlib.util import find_spec
from pathlib import Path
from typing import Any

from docker.types import LogConfig, Mount, Ulimit
from msgspec import Struct

from runner.model.files import MIB
from runner.sandbox.engine import SLOT_LABEL, Engine
from runner.sandbox.supervisor.protocol import SCRATCH

_PACKAGE = "runner.sandbox.supervisor"
# In the order in which they import each other.
_MODULES = ["runner.model.log", "runner.model.sample", "runner.model.transcript"] + [
    f"{_PACKAGE}.{name}"
    for name in (
        *("protocol", "kernel", "loop", "cgroup", "alarms", "lockdown", "threads", "folders"),
        *("pipes", "relay", "bridge", "processes", "execution", "main"),
    )
]
_WORK_INODES = 16384
_OPEN_FILES = 1024
_PENDING_SIGNALS = 256
_UNLIMITED = -1
_EMPTY_FOLDER = "ro,size=4k"
# Docker's own list, which this replaces, and then what tells of the host or of other slots.
# Runtimes need /proc/{cpuinfo,meminfo,stat}, /sys/devices/system and /sys/fs/cgroup.
_HIDDEN = {
    "/proc": "acpi asound kcore keys latency_stats sched_debug scsi timer_list timer_stats "
    "buddyinfo cgroups cmdline config.gz diskstats interrupts kallsyms key-users locks mdstat "
    "modules partitions pressure schedstat softirqs swaps vmstat zoneinfo",
    "/sys": "firmware devices/virtual block bus class dev kernel module",
}


class ContainerSpec(Struct, frozen=True, kw_only=True):
    """All that is fixed when a container starts."""

    image_id: str
    seccomp: str
    memory_mib: int
    processes: int
    work_mib: int
    cpu_shares: int | None = None


class Placement(Struct, frozen=True, kw_only=True):
    """Where and as whom a container runs."""

    slot_id: str
    uid: int
    cpus: str | None
    mounts: tuple[Mount, ...] = ()
    name: str | None = None


def create_container(engine: Engine, spec: ContainerSpec, placement: Placement) -> str:
    limits: dict[str, int] = {
        # Too small for a file, and the one value that also keeps the host's crash handler away.
        "core": 1,
        "nofile": _OPEN_FILES,
        "sigpending": _PENDING_SIGNALS,
        "msgqueue": 0,
        "memlock": 0,
    }
    host: Any = engine.api.create_host_config(
        auto_remove=True,
        init=False,
        read_only=True,
        cap_drop=["ALL"],
        security_opt=["no-new-privileges"],
        ipc_mode="none",
        cgroupns="private",
        mem_limit=spec.memory_mib * MIB,
        memswap_limit=spec.memory_mib * MIB,
        pids_limit=spec.processes,
        cpu_shares=spec.cpu_shares,
        cpuset_cpus=placement.cpus,
        mounts=list(placement.mounts),
        tmpfs={
            # Root owns it, so a program cannot change its mode.
            SCRATCH: f"exec,noatime,mode=1777,size={spec.work_mib}m,nr_inodes={_WORK_INODES}",
            # Docker leaves these writable, and terminals come out of a quota for the whole host.
            "/dev/mqueue": _EMPTY_FOLDER,
            "/dev/pts": _EMPTY_FOLDER,
        },
        ulimits=[
            Ulimit(name="stack", soft=8 * MIB, hard=_UNLIMITED),
            *(Ulimit(name=name, soft=value, hard=value) for name, value in limits.items()),
        ],
        log_config=LogConfig(type="none"),
    )
    host["MaskedPaths"] = [f"{top}/{name}" for top in _HIDDEN for name in _HIDDEN[top].split()]
    created = engine.api.create_container(
        spec.image_id,
        entrypoint=["/usr/bin/python3", "-I", "-S", "-c", _source(f"{_PACKAGE}.bootstrap")],
        name=placement.name,
        hostname="sandbox",
        user=f"{placement.uid}:{placement.uid}",
        # Its stdin closes when the runner goes, however that happens, and the supervisor exits.
        stdin_open=True,
        network_disabled=True,
        use_config_proxy=False,
        # An image's health check would start processes among the program's.
        healthcheck={"test": ["NONE"]},
        labels={SLOT_LABEL: placement.slot_id},
        host_config=host,
    )
    return str(created["Id"])


def supervisor_sources() -> dict[str, str]:
    """Sending the code keeps it in step with the runner, whatever the image."""
    return {name: _source(name) for name in _MODULES}


def _source(module: str) -> str:
    spec = find_spec(module)
    assert spec
    return Path(str(spec.origin)).read_text(encoding="utf-8")
