"""Each layer is needed: without it, claims that the other files make are broken.

The programs here are bounded by themselves, and harmless without the layer.
"""

import pytest
from docker import APIClient

from runner import Verdict
from runner.sandbox import box, container
from runner.sandbox.job import Role
from runner.sandbox.stager import Volumes
from tests.isolation import test_files, test_memory, test_processes, test_state, test_syscalls
from tests.isolation.programs import BROKEN, expect, said, solving


@pytest.fixture
def change_supervisor(monkeypatch):
    """Add code to the end of one of the supervisor's modules, before a judge's first use."""

    def change(module, code):
        source = container._source  # noqa: SLF001

        def changed(name):
            return source(name) + (code if name.endswith(f".{module}") else "")

        monkeypatch.setattr(container, "_source", changed)

    return change


@pytest.fixture
def drop_from_docker(monkeypatch):
    """Leave these keys out of what Docker is told."""

    def drop(*keys):
        create = APIClient.create_container

        def create_without(*arguments, host_config, **options):
            for key in keys:
                del host_config[key]
            return create(*arguments, host_config=host_config, **options)

        monkeypatch.setattr(APIClient, "create_container", create_without)

    return drop


def expect_broken(report):
    assert report.verdict is Verdict.RUNTIME_ERROR
    assert BROKEN in said(report)


def test_without_seccomp(run_apart, change_supervisor):
    change_supervisor("lockdown", "def _load_filter(syscalls): pass")
    expect(run_apart(solving("")))
    for name in ("memfd_create", "flock", "socket pair", "hiding from /proc"):
        expect_broken(run_apart(solving(test_syscalls.CLAIMS[name], test_syscalls.HEADERS)))


def test_without_the_cgroups_limits(run_apart, drop_from_docker, monkeypatch):
    drop_from_docker("Memory", "MemorySwap", "PidsLimit")
    monkeypatch.setattr(box, "check_container", lambda *_: None)
    expect(run_apart(test_memory.holding("children", 88)))
    expect_broken(run_apart(solving(test_processes.CLAIMS["65 children do not"])))


def test_without_the_mounts(run_apart, drop_from_docker, monkeypatch):
    drop_from_docker("ReadonlyRootfs", "IpcMode", "MaskedPaths")
    for_role = Volumes.for_role

    def with_the_store(volumes, role):
        store = [mount for mount in volumes.for_stager() if mount["Target"] == "/stage/store"]
        return (*for_role(volumes, role), *(store if role is Role.SOLUTION else []))

    monkeypatch.setattr(Volumes, "for_role", with_the_store)
    expect(run_apart(solving("")))
    for name in (
        "the image is read-only",
        "there is no shared memory folder",
        "the stager's store is not mounted",
        "the host's modules are hidden",
    ):
        expect_broken(run_apart(solving(test_files.CLAIMS[name])))


def test_without_the_reset(run_apart, change_supervisor):
    first_only = """
reset = reset_work_folder
def reset_work_folder(): return os.path.exists(WORK) or reset()
"""
    change_supervisor("folders", first_only)
    solution = solving(test_state.FRESH + test_state.LEFTOVERS["a file"])
    # The interactor's own files would be in the way, so another limit gives it a new container.
    expect(run_apart(solution))
    expect_broken(run_apart(solution, limits={"jury_memory_mib": 64}))
