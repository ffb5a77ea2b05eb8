"""A container that is killed from outside says nothing about the program in it."""

import contextlib
import threading
from concurrent.futures import ThreadPoolExecutor, wait

import pytest
from docker.errors import APIError

from runner import Judge, Options
from tests.faults.census import Census, eventually
from tests.support import c, problem, python

PATIENT = Options(limits={"cpu_ms": 60_000})


@pytest.fixture(scope="module")
def victim():
    with Judge(jobs=1) as judge:
        yield judge


@pytest.fixture
def census(api, victim):
    return Census.of_judge(api, victim)


def checked(nap_ms=0):
    return problem(checker=c(f"usleep({nap_ms}000);", name="checker.c"))


def kill_if_busy(api, boxes):
    for box in boxes:
        with contextlib.suppress(APIError):
            if len(api.top(box)["Processes"]) > 1:
                api.kill(box)
                return True
    return False


@pytest.mark.parametrize("role", ["solution", "interactor", "checker"])
def test_a_busy_container_means_a_retry(api, victim, census, role):
    naps = (0, 700) if role == "checker" else (700, 0)
    solution = c(f"usleep({naps[0]}000); solve();")

    def judge_and_kill():
        """On a busy host, the program may end before it is seen."""
        killed = False
        with ThreadPoolExecutor() as threads:
            report = threads.submit(victim.judge, checked(naps[1]), solution, PATIENT)
            while not killed and wait([report], 0.05).not_done:
                killed = kill_if_busy(api, census.playing(role))
        assert report.result().verdict == "ACCEPTED"
        return killed

    eventually(judge_and_kill)
    assert victim.judge(checked(), c("solve();")).verdict == "ACCEPTED"
    assert len(census.slots()) == 1


@pytest.mark.parametrize("role", ["stager", "solution", "interactor", "checker"])
def test_an_idle_container_is_replaced(api, victim, census, role):
    assert victim.judge(checked(), c("solve();")).verdict == "ACCEPTED"
    for box in (killed := census.playing(role)):
        api.remove_container(box, force=True)
    assert victim.judge(checked(), c("solve();")).verdict == "ACCEPTED"
    assert killed
    assert census.playing(role)
    assert len(census.slots()) == 1


def test_a_container_that_is_killed_every_time_is_a_system_failure(api, victim, census):
    with ThreadPoolExecutor() as threads:
        report = threads.submit(victim.judge, problem(), c("pause();"), PATIENT)
        while wait([report], 0.05).not_done:
            kill_if_busy(api, census.playing("solution"))
    assert (report.result().verdict, report.result().score) == ("SYSTEM_FAILURE", None)
    assert not census.everything()
    assert victim.judge(problem(), python("solve()")).verdict == "ACCEPTED"


def test_a_retry_does_not_spend_itself_on_other_dead_slots(api, monkeypatch):
    """As after a restart of Docker, on a host with more cores than there are attempts."""
    slots = 5
    all_busy = threading.Barrier(slots)

    def occupy(slot):
        with slot.occupied([], lambda: False):
            all_busy.wait(120)

    monkeypatch.setattr(
        "runner.sandbox.host.usable_cpus", lambda cores, _: dict.fromkeys(range(slots), cores[0][0])
    )
    with Judge() as judge:
        pool = judge.workshop.sandbox(print).pool
        for future in [pool.submit(occupy) for _ in range(slots)]:
            future.result()
        census = Census.of_judge(api, judge)
        for box in census.playing("stager"):
            api.remove_container(box, force=True)
        assert judge.judge(problem(), c("solve();")).verdict == "ACCEPTED"
    assert not census.everything()
