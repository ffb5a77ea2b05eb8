"""The service's cost on each database: latency, throughput, scaling, reuse, and large stores."""

import statistics
import subprocess
import time
from functools import partial
from operator import call

import sqlalchemy as sa

from benchmarks import workloads
from benchmarks.timing import medians, seconds, show, show_ratio
from runner import Judge, load_problem
from runner.formats.package import open_package
from runner.service import waiting
from runner.service.records.problems import NewProblem
from runner.service.records.rejudges import ItemFilter, NewRejudge
from runner.service.records.submissions import NewSubmission, OldSubmission, Selector
from runner.service.settings import ServiceSettings
from runner.service.sources import read_source
from runner.service.store import finishing, tables
from tests.service import helpers
from tests.service.databases import KINDS, Databases
from tests.service.helpers import AC, WA, opened

TESTS = 100
REJUDGED = 20
STORED = 100_000
ROUNDS = 3
# Takes 0.1 s of CPU time.
BUSY = "long clock(void); while (clock() < 100000); solve();"


def run(folder):
    problem, solution = workloads.lamps(folder / "lamps", TESTS)
    with Databases(folder) as databases:
        for kind in KINDS:
            print(f"\n{kind}", flush=True)
            with opened(databases.new(kind)) as (service, processes):
                worker = add_worker(service, processes)
                latency(service)
                throughput(service, problem, solution)
                reuse(service)
                remove_worker(service, processes, worker)
                scaling(service, processes)
            with opened(databases.new(kind)) as (service, _):
                large_store(service)


def add_worker(service, processes, *options):
    before = service.counts().workers
    worker = processes.start("worker", *options, stderr=subprocess.DEVNULL)
    helpers.eventually(lambda: service.counts().workers > before)
    return worker


def remove_worker(service, processes, worker):
    before = service.counts().workers
    processes.stop(worker)
    helpers.eventually(lambda: service.counts().workers < before)


def rejudge_s(service, problem, **how):
    """By the store's own times, so that watching does not take a core from the workers."""
    rejudge = helpers.start(service, problem, **how)
    while service.rejudges().items[0].state == "running":
        time.sleep(0.25)
    review = service.rejudge(rejudge)
    assert review.counts["judged"] == review.selected
    assert {cell.new for cell in review.matrix} == {AC}
    return (review.finished_at - review.started_at).total_seconds()


def latency(service):
    helpers.add_problem(service, "quick")
    helpers.judged(service, "quick")
    added_ms = []
    for number in range(20):
        time.sleep(0.15 + number * 0.007)  # Idle, and at every phase of the workers' polling.
        started = time.perf_counter()
        submission = workloads.accepted(helpers.judged(service, "quick"))
        total_ms = (time.perf_counter() - started) * 1000
        added_ms.append(total_ms - service.judgings(submission.id)[0].duration_ms)
    show("submit to verdict, less the judging: median", statistics.median(added_ms), "ms")
    show("submit to verdict, less the judging: worst of 20", max(added_ms), "ms (goal: 250)")


def throughput(service, problem, solution):
    files = open_package(problem, ServiceSettings()).files()
    service.add_problem(NewProblem(name="lamps"), files)
    new = partial(NewSubmission, problem="lamps", source=read_source(solution))
    service.import_submissions(
        [OldSubmission(submission=new(external_id=str(n)), verdict=AC) for n in range(REJUDGED)]
    )
    waiting.for_submission(service, service.submit(new()).id)
    with Judge() as judge:
        loaded = load_problem(problem)

        def direct(times):
            for _ in range(times):
                workloads.accepted(judge.judge(loaded, solution))

        direct(2)
        timers = {
            "API": partial(seconds, partial(direct, REJUDGED + 1)),
            "rejudge": partial(rejudge_s, service, "lamps", full=True),
        }
        times = medians(timers, ROUNDS, measure=call)
    api_rate, rate = ((REJUDGED + 1) * TESTS / time_s for time_s in times.values())
    show("Python API", api_rate, "tests/s")
    show("full rejudge", rate, "tests/s")
    show_ratio("full rejudge / Python API", rate / api_rate, at_least=0.8)


def reuse(service):
    helpers.add_problem(service, "busy", helpers.package(range(1, 51)), test_cost=1)
    for _ in range(2):
        workloads.accepted(helpers.judged(service, "busy", BUSY))
    helpers.add_problem(service, "busy", helpers.package(range(1, 52)), test_cost=1)
    incremental_s, full_s = rejudge_s(service, "busy"), rejudge_s(service, "busy", full=True)
    show("a 51st test, two submissions: incremental", incremental_s, "s")
    show_ratio("a 51st test: full / incremental", full_s / incremental_s, at_least=10)


def scaling(service, processes):
    helpers.add_problem(service, "spread", helpers.package(range(1, 5)))
    service.import_submissions([helpers.old("spread", f"s{n}", body=BUSY) for n in range(48)])

    def warm_rejudge_s():
        warming = service.start_rejudge(
            NewRejudge(selector=Selector(external_ids=("s0", "s1", "s2", "s3")))
        )
        waiting.for_rejudge(service, warming.id)
        return rejudge_s(service, "spread", full=True)

    def with_second_worker_s():
        second = add_worker(service, processes, "--jobs", 1)
        time_s = warm_rejudge_s()
        remove_worker(service, processes, second)
        return time_s

    add_worker(service, processes, "--jobs", 1)
    times = medians({1: warm_rejudge_s, 2: with_second_worker_s}, ROUNDS, measure=call)
    show_ratio("two one-core workers / one (tests of 0.1 s)", times[1] / times[2], at_least=1.7)


def large_store(service):
    helpers.add_problem(service, "p")
    old = [
        helpers.old("p", str(n), submitter=f"u{n % 2000}", contest=f"c{n % 10}")
        for n in range(STORED)
    ]
    show(f"import {STORED:,} submissions", seconds(lambda: service.import_submissions(old)), "s")
    show("start a rejudge of them all", seconds(lambda: helpers.start(service, "p")), "s")
    queued = medians({"queue": service.queue, "counts": service.counts})
    invent_results(service)
    lists = {
        "all": Selector(),
        "submitter": Selector(submitters=("u7",)),
        "contest and verdict": Selector(contests=("c1",), verdicts=(AC,)),
        "no such verdict": Selector(verdicts=(WA,)),
        "no such runtime": Selector(runtimes=("java",)),
        "old problem": Selector(problems=("p",), old_problem=True),
    }
    listed = queued | medians({n: partial(service.submissions, s) for n, s in lists.items()})
    slowest = max(listed, key=listed.get)
    show(f"slowest list ({slowest})", listed[slowest] * 1000, "ms (goal: 200)")

    def review():
        assert service.rejudge(1).changed_count == STORED // 10
        service.rejudge_submitters(1)
        for only in (ItemFilter.CHANGED, ItemFilter.UNSTABLE, ItemFilter.EXCEPTIONS):
            service.rejudge_items(1, only)

    show("review of that rejudge", medians({0: review})[0] * 1000, "ms (goal: 200)")
    show("apply it", seconds(lambda: service.apply_rejudge(1)), "s")


def invent_results(service):
    """Stand in for the workers: every tenth submission of rejudge 1 changes."""
    judging, item = tables.judgings.c, tables.items.c
    with service.database.write() as connection:
        changes = judging.submission_id % 10 == 0
        columns = {c.name: c for c in tables.judgings.c if c.name != "id"} | {
            "rejudge_id": sa.literal(1),
            "current": sa.false(),
            "verdict": sa.case((changes, WA.value), else_=AC.value),
            "score": sa.case((changes, 0), else_=100),
        }
        copies = sa.select(*columns.values())
        connection.execute(tables.judgings.insert().from_select(list(columns), copies))
        own = (judging.submission_id == item.submission_id) & ~judging.current
        new = {"new_judging_id": judging.id, "new_verdict": judging.verdict, "changed": changes}
        connection.execute(tables.items.update().where(own).values(state="judged", **new))
        connection.execute(tables.jobs.delete())
        finishing.end_if_done(connection, 1)
