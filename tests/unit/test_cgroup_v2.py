"""The supervisor on an invented cgroup v2 tree. `make test-vm` runs it on a real one."""

import pytest

from runner.sandbox.supervisor import cgroup
from tests.support import write_tree

EVENTS = "low 0\nhigh 0\nmax 7\noom {}\noom_kill {}\noom_group_kill 0\n"
USAGE = "usage_usec {}\nuser_usec 1\nsystem_usec 2\n"


@pytest.fixture
def tree(tmp_path, monkeypatch):
    monkeypatch.setattr(cgroup, "_ROOT", str(tmp_path))
    monkeypatch.setattr(cgroup, "_host_has_swap", lambda: True)
    files = {
        "cgroup.controllers": "cpuset cpu memory pids\n",
        "cpu.stat": USAGE.format(50_000),
        "memory.events": EVENTS.format(0, 0),
        "memory.max": "1048576\n",
        "memory.swap.max": "0\n",
        "pids.max": "66\n",
    }
    return write_tree(tmp_path, files)


def test_limits_are_read_back(tree):
    ready = cgroup.Cgroup().limits()
    assert (ready.memory_bytes, ready.swap_bytes, ready.processes) == (1 << 20, 0, 66)
    assert ready.cgroup_version == 2
    (tree / "memory.max").write_text("max\n")
    (tree / "memory.swap.max").unlink()
    ready = cgroup.Cgroup().limits()
    assert (ready.memory_bytes, ready.swap_bytes) == (None, None)


def test_a_run_is_charged_its_own_time_only(tree, monkeypatch):
    own_ns = 40_000_000
    monkeypatch.setattr(cgroup.time, "process_time_ns", lambda: own_ns)
    group = cgroup.Cgroup()
    own_ns += 5_000_000
    (tree / "cpu.stat").write_text(USAGE.format(175_000))
    assert group.take_cpu_ms() == pytest.approx(120)
    assert group.cpu_ms() == 0


@pytest.mark.parametrize(("at_limit", "is_own"), [(1, True), (0, False)])
def test_its_own_oom_kill_is_told_from_the_hosts(tree, at_limit, is_own):
    group = cgroup.Cgroup()
    (tree / "memory.events").write_text(EVENTS.format(at_limit, 1))
    assert group.oom_kills() == 1
    assert group.reached_memory_limit() is is_own
