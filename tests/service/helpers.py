"""Problems and solutions for the service, and stand-ins for a worker."""

import contextlib
import os
import subprocess
import time

import sqlalchemy as sa

from runner import Verdict
from runner.model.files import MemoryFile
from runner.service import waiting
from runner.service.local import LocalService
from runner.service.outline import Mark, Outline
from runner.service.records.problems import NewProblem, Overrides
from runner.service.records.rejudges import NewRejudge
from runner.service.records.submissions import NewSubmission, OldSubmission, Selector, Source
from runner.service.settings import ServiceSettings
from runner.service.store import finishing, jobs, tables
from runner.service.store.judgings import Result
from tests import support

AC, WA, TLE = Verdict.ACCEPTED, Verdict.WRONG_ANSWER, Verdict.TIME_LIMIT_EXCEEDED
FAILURE = Verdict.SYSTEM_FAILURE

RIGHT = "solve();"
WRONG_ON_3 = "int n = hear(); tell('!', n == 3 ? 0 : 2 * n);"
SLEEPER = "sleep(600);"
LONG_LIMIT = {"cpu_ms": 600_000}


def package(inputs=(1, 2), **others):
    """The files of support's problem. In the names of `others`, _ stands for a dot."""
    tests = {f"tests/{index}.in": f"{n}\n" for index, n in enumerate(inputs, 1)}
    extra = {name.replace("_", "."): text for name, text in others.items()}
    return {"interactor.c": support.INTERACTOR} | tests | extra


def add_problem(service, name, files=None, **overrides):
    stored = {path: MemoryFile(text.encode()) for path, text in (files or package()).items()}
    return service.add_problem(NewProblem(name=name, overrides=Overrides(**overrides)), stored)


def c_source(body):
    return Source(files={"solution.c": support.c(body).files["solution.c"].read()})


def submit(service, problem, body=RIGHT, **fields):
    return service.submit(NewSubmission(problem=problem, source=c_source(body), **fields)).id


def judged(service, problem, body=RIGHT, **fields):
    return waiting.for_submission(service, submit(service, problem, body, **fields))


def start(service, problem, **how):
    return service.start_rejudge(NewRejudge(selector=Selector(problems=(problem,)), **how)).id


def rejudged(service, problem, **how):
    return waiting.for_rejudge(service, start(service, problem, **how))


def old(problem, external_id, verdict=AC, score=100, body=RIGHT, **fields):
    new = NewSubmission(problem=problem, source=c_source(body), external_id=external_id, **fields)
    return OldSubmission(submission=new, verdict=verdict, score=score)


def result(verdict, score, cpu_ms=1):
    """Of one test, with a limit of 1 s."""
    mark = Mark(verdict, score or 0, verdict is TLE, (cpu_ms, cpu_ms), (1000, 3000))
    return Result(outline=Outline(verdict, score, {"1/1": mark}), message="made up")


def claim(service, worker="stand-in"):
    with service.database.write() as connection:
        unclaimed = sa.select(tables.jobs.c.id).where(tables.jobs.c.worker.is_(None))
        return jobs.claim(connection, min(connection.scalars(unclaimed)), worker)


def finish(service, job, *repeats):
    with service.database.write() as connection:
        finishing.finish(connection, job, repeats)


def play_worker(service, *results):
    """End the oldest jobs with these results, and run nothing."""
    for one in results:
        finish(service, claim(service), one)


def eventually(condition, timeout_s=120):
    deadline = time.monotonic() + timeout_s
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return value


class Processes(contextlib.ExitStack):
    """Long-running commands, which are killed on leaving."""

    def __init__(self, environment):
        super().__init__()
        self.environment = environment

    def start(self, *arguments, stderr=None, **variables):
        command = [*support.COMMAND, *map(str, arguments)]
        process = subprocess.Popen(command, env=self.environment | variables, stderr=stderr)
        self.callback(self.stop, process)
        return process

    @staticmethod
    def stop(process):
        process.terminate()
        try:
            return process.wait(30)
        finally:
            process.kill()


@contextlib.contextmanager
def opened(url):
    with (
        contextlib.closing(LocalService(ServiceSettings(database=url))) as service,
        Processes(os.environ | {"PIPEJUDGE_DATABASE": url}) as processes,
    ):
        yield service, processes
