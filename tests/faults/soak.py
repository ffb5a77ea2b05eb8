"""Judges many different submissions with one Judge, and watches what it holds.

Usage: python -m tests.faults.soak SUBMISSIONS TESTS
"""

import gc
import os
import random
import sys
import tempfile
import threading
import time
from contextlib import closing
from pathlib import Path

from runner import Judge, Options, Settings
from runner.model.files import MIB
from runner.sandbox.engine import Engine
from tests.faults.census import Census, resident_mib
from tests.support import c, problem, python

CACHE_MIB = 16
# Each is right but for the first test.
FIRST_TEST = "int n = hear(); if (n == 1) {{ {} }} tell('!', 2 * n);"
FAULTS = {
    "ACCEPTED": "",
    "WRONG_ANSWER": "n++;",
    "RUNTIME_ERROR": "abort();",
    "MEMORY_LIMIT_EXCEEDED": "occupy(200);",
    "TIME_LIMIT_EXCEEDED": "hear();",
}


def submission(chance, number):
    if number % 50 == 7:
        return python(f"solve()  # {number}"), "ACCEPTED"
    [verdict] = chance.choices(list(FAULTS), weights=[10, 4, 3, 1, 2])
    # Every source is new to the cache, and every binary to the slots.
    unique = f'const char *volatile unique = "{number}";'
    return c(FIRST_TEST.format(FAULTS[verdict]), unique), verdict


def holdings(api, census, cache):
    api.close()  # Its own sockets are not the judge's.
    return {
        "runner_mib": resident_mib(),
        "descriptors": len(os.listdir("/dev/fd")),  # noqa: PTH208
        "threads": threading.active_count(),
        "containers": len(census.containers()),
        "supervisor_mib": max(
            (supervisor_mib(api, box) for box in census.containers("running")), default=0
        ),
        "volumes": len(census.volumes()),
        "volumes_mib": sum(staged_mib(api, box) for box in census.playing("stager")),
        "cache_mib": sum(file.stat().st_size for file in cache.glob("entries/*")) // MIB,
    }


def supervisor_mib(api, box):
    return max(int(rss) for _, rss in api.top(box, "-o pid,rss")["Processes"]) // 1024


def staged_mib(api, stager):
    return int(api.exec_start(api.exec_create(stager, ["du", "-sm", "/stage"])).split()[0])


def soak(submissions, tests):
    """Check each verdict, and the bounds that docs/hosts.md states."""
    chance, task = random.Random(4), problem(tests, checker=c("", name="checker.c"))
    with tempfile.TemporaryDirectory() as folder, closing(Engine()) as engine:
        seen, started = [], time.monotonic()

        def look(moment):
            seen.append(holdings(engine.api, census, Path(folder)))
            print(f"{time.monotonic() - started:5.0f} s", moment, seen[-1], flush=True)

        with Judge(settings=Settings(cache_dir=Path(folder), cache_mib=CACHE_MIB)) as judge:
            census = Census.of_judge(engine.api, judge)
            slots = judge.workshop.sandbox(print).pool.size
            look("before")
            for number in range(1, submissions + 1):
                solution, verdict = submission(chance, number)
                options = Options(limits={"memory_mib": 64 + number // 50})
                report = judge.judge(task, solution, options)
                verdicts = [test.verdict for test in report.tests]
                assert verdicts == [verdict, *["ACCEPTED"] * (tests - 1)], report.message
                if number % (submissions // 10) == 0:
                    look(f"{number} submissions")
        look("closed")
    check_bounds(seen, slots)


def check_bounds(seen, slots):
    before, warm, *_, closed = seen
    bounds = {
        "runner_mib": warm["runner_mib"] + 32 + 8 * slots,
        "descriptors": before["descriptors"] + 60 + 11 * slots,
        "threads": before["threads"] + slots,
        "containers": 11 * slots,
        "supervisor_mib": 32,
        "volumes": 5 * slots,
        "volumes_mib": 530 * slots,
        "cache_mib": CACHE_MIB * 17 / 16,
    }
    for name, bound in bounds.items():
        assert 0 < max(moment[name] for moment in seen) <= bound, (name, seen)
    assert closed["containers"] == closed["volumes"] == 0
    assert closed["threads"] <= before["threads"]
    assert closed["descriptors"] <= before["descriptors"]


if __name__ == "__main__":
    gc.disable()  # Nothing may be left for the cycle collector, which a server runs seldom.
    soak(*map(int, sys.argv[1:]))
    print("Every verdict was right, and every bound held.")
