"""Containers start early and side by side, which must neither waste one nor disturb a program."""

import secrets
import time

import pytest

from runner import Judge
from runner.sandbox import slot
from runner.sandbox.box import Box
from runner.sandbox.engine import SandboxLostError
from runner.sandbox.job import Role
from tests.faults.census import Census, host_of
from tests.support import c, problem, python

CHECKED = problem(checker=python("", name="checker.py"))


def edited():
    return c("solve();", before=f"// {secrets.token_hex()}")


@pytest.fixture
def fresh(judge):
    """A judge with no containers, whose jury programs are in the cache."""
    judge.judge(CHECKED, python("solve()"))
    with Judge(jobs=1) as started:
        host_of(started)
        yield started


def record_runs(monkeypatch, note):
    run_command = slot.run_command

    def noted(job, *pipes):
        note(job.role)
        return run_command(job, *pipes)

    monkeypatch.setattr(slot, "run_command", noted)


@pytest.mark.parametrize(("solution", "containers"), [(edited(), 5), (python("solve()"), 4)])
def test_every_container_exists_before_the_first_run(api, fresh, monkeypatch, solution, containers):
    census, counts = Census.of_judge(api, fresh), []
    record_runs(monkeypatch, lambda _: counts.append(len(census.containers())))
    assert fresh.judge(CHECKED, solution).verdict == "ACCEPTED"
    assert set(counts) == {containers}


def test_only_a_compiler_runs_beside_a_start(fresh, monkeypatch):
    start, starting, beside = Box.start, set(), {}

    def slow(box, *arguments):
        starting.add(box)
        while box.spec.seccomp == "jury" and not beside:
            time.sleep(0.01)
        time.sleep(2 if box.spec.seccomp == "jury" else 0)
        started = start(box, *arguments)
        starting.remove(box)
        return started

    monkeypatch.setattr(Box, "start", slow)
    record_runs(monkeypatch, lambda role: beside.setdefault(role, bool(starting)))
    assert fresh.judge(CHECKED, edited()).verdict == "ACCEPTED"
    assert beside == {role: role is Role.COMPILER for role in Role}


def test_an_early_start_that_fails_is_retried(api, fresh, monkeypatch):
    start, faults = Box.start, [SandboxLostError("lost")]

    def failing_once(box, *arguments):
        if box.spec.seccomp == "solution" and faults:
            raise faults.pop()
        return start(box, *arguments)

    monkeypatch.setattr(Box, "start", failing_once)
    census = Census.of_judge(api, fresh)
    assert fresh.judge(CHECKED, edited()).verdict == "ACCEPTED"
    assert not faults
    fresh.close()
    assert not census.everything()


def test_no_container_of_a_slot_compiles_the_supervisor(fresh, monkeypatch):
    start, compiled = Box.start, []
    monkeypatch.setattr(Box, "start", lambda *given: compiled.append(start(*given).compiled))
    assert fresh.judge(CHECKED, python("solve()")).verdict == "ACCEPTED"
    assert compiled == [{}] * 4


def test_bytecode_for_another_python_is_passed_over(fresh, monkeypatch):
    start = Box.start

    def with_foreign_bytecode(box, sources, bytecode, seccomp):
        foreign = {f"{key.rpartition('.')[0]}.cpython-27": b"junk" for key in bytecode}
        assert len(start(box, sources, foreign, seccomp).compiled) == len(sources)

    monkeypatch.setattr(Box, "start", with_foreign_bytecode)
    assert fresh.judge(CHECKED, python("solve()")).verdict == "ACCEPTED"
