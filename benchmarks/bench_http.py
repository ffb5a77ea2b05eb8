"""What HTTP and the remote command line add: submit to verdict, uploads, and lists."""

import statistics
import time
from functools import partial

from benchmarks import workloads
from benchmarks.bench_service import invent_results
from benchmarks.timing import medians, seconds, show
from runner.service.records.submissions import NewSubmission, Selector
from runner.service.sources import read_source
from tests import support
from tests.http.sites import read_events, serving
from tests.service import helpers
from tests.service.databases import KINDS, Databases

ROUNDS_BY_TESTS = {5: 9, 500: 3}
STORED = 100_000


def run(folder):
    problems = {
        tests: workloads.lamps(folder / f"lamps-{tests}", tests) for tests in ROUNDS_BY_TESTS
    }
    with Databases(folder) as databases:
        for kind in KINDS:
            print(f"\n{kind}", flush=True)
            url = databases.new(kind)
            with serving(url, PIPEJUDGE_SUBMITS_PER_MINUTE="1000") as (site, _):
                for tests, (problem, solution) in problems.items():
                    submit_to_verdict(site, tests, problem, solution)
            with serving(databases.new(kind), "--no-worker") as (site, _):
                lists(site)


def submit_to_verdict(site, tests, problem, solution):
    name, team = f"lamps-{tests}", site.submitter(f"team-{tests}")
    add = partial(support.pipejudge, "problem", "add", name, problem, env=site.admin.environment)
    show(f"{tests} tests: remote `problem add`", seconds(lambda: add().check_returncode()), "s")
    new = NewSubmission(problem=name, source=read_source(solution))

    def over_http():
        with team.http.stream("GET", f"/submissions/{team.remote.submit(new).id}/events") as answer:
            list(read_events(answer))

    def by_command():
        support.pipejudge("submit", name, solution, "--wait", env=team.environment)

    over_http()
    for label, action in (("HTTP", over_http), ("remote `submit --wait`", by_command)):
        total_ms, added_ms = [], []
        for number in range(ROUNDS_BY_TESTS[tests]):
            time.sleep(0.15 + number * 0.007)  # Idle, and at every phase of the worker's polling.
            newest = site.service.submissions(Selector()).items[0].id
            total_ms.append(seconds(action) * 1000)
            [judging] = site.service.judgings(newest + 1)
            added_ms.append(total_ms[-1] - workloads.accepted(judging).duration_ms)
        show(f"{tests} tests: {label}", statistics.median(total_ms), "ms")
        show("    less the judging: median", statistics.median(added_ms), "ms")
        show(f"    less the judging: worst of {len(added_ms)}", max(added_ms), "ms")


def lists(site):
    helpers.add_problem(site.service, "p")
    old = [helpers.old("p", str(n), submitter=f"u{n % 2000}") for n in range(STORED)]
    import_s = seconds(lambda: site.admin.remote.import_submissions(old))
    show(f"import {STORED:,} submissions", import_s, "s")
    helpers.start(site.service, "p")
    invent_results(site.service)
    admin, team, browser = site.admin.http, site.submitter("u7").http, site.client()
    browser.post("/login", data={"token": site.admin.token})

    def get(client, path):
        return lambda: client.get(path).raise_for_status()

    times = medians(
        {
            "one submission": get(admin, "/submissions/7"),
            "a page of 50": get(admin, "/submissions"),
            "a page of 1,000": get(admin, "/submissions?limit=1000"),
            "a submitter's own": get(team, "/submissions"),
            "no such verdict": get(admin, "/submissions?verdicts=WRONG_ANSWER"),
            "review of a rejudge of them all": get(admin, "/rejudges/1"),
            "that rejudge's web page": get(browser, "/rejudges/1"),
            "metrics": get(admin, f"{site.url}/metrics"),
        }
    )
    for name, time_s in times.items():
        show(name, time_s * 1000, "ms (goal: 200)")
