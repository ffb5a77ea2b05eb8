"""pipejudge beside BAPCtools and problemtools, which have no sandbox and use the host's gcc.

Every tool gets the same sources and tests, and one job. A cost per test or per query is the
slope between two sizes, so that start-up cancels out. Every timed run has its verdict checked.
"""

import tempfile
from functools import partial
from pathlib import Path
from uuid import uuid4

from benchmarks import baselines, chart, kattis_package, peers, workloads
from benchmarks.kattis_package import solution
from benchmarks.timing import medians, seconds, show, show_ratio
from runner import Judge, Options

_ROUNDS = 5
_FEW_TESTS, _MANY_TESTS = 10, 410
# About two seconds of each tool's time.
_QUERIES = {"pipejudge": 500_000, "BAPCtools": 40_000, "problemtools": 100_000}
_RECORDED_QUERIES = 100_000
_VERIFIED_SOLUTIONS, _VERIFIED_TESTS = 20, 200
_AMPLE_TIME_S = 60

_RIGHT, _WRONG, _MUTE = "accepted/right.c", "wrong_answer/late.c", "time_limit_exceeded/mute.c"

_shown = []


def run(folder):
    print("Peers:", ", ".join(peers.PINS))
    tools = peers.tools(folder / "caches")
    small_s = per_test(tools, folder)
    query_s = per_query(tools, folder)
    with Judge(jobs=1) as judge:
        per_recorded_query(judge, tools[0], folder, query_s["BAPCtools"])
        never_flushing(judge, tools, folder, small_s)
        edit_and_judge(judge, tools, folder)
    verify(tools, folder)
    chart.draw(_shown)


def per_test(tools, folder):
    """Returns each tool's time for a small warm judging."""
    solutions = {_RIGHT: solution(), _WRONG: solution(wrong_on=_MANY_TESTS)}
    actions = {}
    for tool in tools:
        for tests in (_FEW_TESTS, _MANY_TESTS):
            package = _package(folder, tool, solutions, tests=tests)
            actions[tool.name, tests] = partial(_judge, tool, package)
            # Both warm the cache, and a fault in the very last test shows that all tests are run.
            _judge(tool, package)
        _judge(tool, package, _WRONG, "WA")
    times = medians(actions | {"floor": baselines.empty_containers()}, _ROUNDS)
    small_s = {tool.name: times[tool.name, _FEW_TESTS] for tool in tools}
    test_s = {
        name: (times[name, _MANY_TESTS] - few_s) / (_MANY_TESTS - _FEW_TESTS)
        for name, few_s in small_s.items()
    }
    _show_lead("A test of 20 queries", test_s, "ms", at_least=3, floor=2)
    _show_times(f"A warm `judge` of {_FEW_TESTS} tests from the shell", small_s, "s")
    show_ratio("  pipejudge / BAPCtools", small_s["pipejudge"] / small_s["BAPCtools"], at_most=1.5)
    show("  floor: Docker's SDK and three empty containers", times["floor"], "s")
    return small_s


def per_query(tools, folder):
    actions = {}
    for tool in tools:
        for queries in (0, _QUERIES[tool.name]):
            action = partial(_judge, tool, _dialogue(folder, tool, queries))
            actions[tool.name, queries] = action
            action()
    times = medians(actions, _ROUNDS)
    query_s = {name: (times[name, n] - times[name, 0]) / n for name, n in _QUERIES.items()}
    _show_lead("A query", query_s, "us", at_least=1.5, floor=1.4)
    return query_s


def per_recorded_query(judge, ours, folder, bapctools_s):
    def recorded(package):
        report = judge.judge(package, package / "submissions" / _RIGHT, Options(transcript=True))
        assert workloads.accepted(report).tests[0].transcripts

    actions = {n: partial(recorded, _dialogue(folder, ours, n)) for n in (0, _RECORDED_QUERIES)}
    actions[0]()
    times = medians(actions, _ROUNDS)
    query_s = (times[_RECORDED_QUERIES] - times[0]) / _RECORDED_QUERIES
    show("A query with a transcript: pipejudge", query_s * 1e6, "us")
    show_ratio(
        "  BAPCtools, which was not recording / pipejudge", bapctools_s / query_s, at_least=1
    )


def never_flushing(judge, tools, folder, small_s):
    """Start-up is left out: the peers are credited with a whole small judging, and we are warm."""
    solutions = {_RIGHT: solution(), _MUTE: solution(flushes=False)}
    packages = {tool.name: _package(folder, tool, solutions) for tool in tools}

    def ours(package=packages["pipejudge"]):
        assert judge.judge(package, package / "submissions" / _MUTE).tests[0].reason == "deadlock"

    actions = {t.name: partial(_judge, t, packages[t.name], _MUTE, "TLE") for t in tools}
    for tool in tools:
        if tool.has_cache:
            actions[tool.name]()
    ours()
    shell_s = medians(actions | {"warm": ours}, _ROUNDS)
    waited_s = {"pipejudge": shell_s.pop("warm")}
    waited_s |= {tool.name: shell_s[tool.name] - small_s[tool.name] for tool in tools[1:]}
    _show_lead("A solution that never flushes, at a 1 s limit", waited_s, "s", at_least=5)
    _show_lead("The same from the shell, with start-up", shell_s, "s")


def edit_and_judge(judge, tools, folder):
    path = "accepted/edited.cpp"

    def edit(judge_package, package):
        # Never the same twice, or a cache from an earlier run would hold the build.
        (package / "submissions" / path).write_text(solution(uuid4(), "bits/stdc++.h"))
        judge_package(package)

    def warm(package):
        workloads.accepted(judge.judge(package, package / "submissions" / path))

    ways = {tool.name: (tool, partial(_judge, tool, path=path)) for tool in tools}
    actions = {}
    for name, (tool, way) in (ways | {"warm": (tools[0], warm)}).items():
        actions[name] = partial(edit, way, _package(folder, tool, {path: ""}, tests=_FEW_TESTS))
        actions[name]()
    times = medians(actions, _ROUNDS)
    warm_s = times.pop("warm")
    _show_lead("Edit, compile and judge, with bits/stdc++.h", times, "s", at_least=1.5)
    show("  pipejudge with warm containers, through the API", warm_s, "s")


def verify(tools, folder):
    """One run each, as it is long. Cold means an empty cache; Docker's images are already built."""
    solutions = {f"accepted/{n}.c": solution(n) for n in range(_VERIFIED_SOLUTIONS)}

    def verified(tool, package):
        verdicts = tool.verify(package)
        assert verdicts == ["AC"] * _VERIFIED_SOLUTIONS, (tool.name, verdicts)

    cold_s, warm_s = {}, {}
    for tool in tools:
        tool.use_cache(folder / "cold" / tool.name)
        action = partial(verified, tool, _package(folder, tool, solutions, tests=_VERIFIED_TESTS))
        cold_s[tool.name] = seconds(action)
        warm_s[tool.name] = seconds(action) if tool.has_cache else cold_s[tool.name]
    title = f"`verify`, {_VERIFIED_SOLUTIONS} solutions on {_VERIFIED_TESTS} tests"
    _show_lead(f"{title}, cold", cold_s, "s", at_least=2)
    _show_lead(f"{title}, warm", warm_s, "s", at_least=2)


def _package(folder, tool, solutions, **shape):
    package = Path(tempfile.mkdtemp(dir=folder)) / "echo"
    return kattis_package.write(package, tool.version, solutions, **shape)


def _dialogue(folder, tool, queries):
    return _package(folder, tool, {_RIGHT: solution()}, rounds=queries, time_limit_s=_AMPLE_TIME_S)


def _judge(tool, package, path=_RIGHT, expected="AC"):
    verdicts = tool.judge(package, path)
    assert verdicts == [expected], (tool.name, path, verdicts)


def _show_times(title, times_s, unit):
    print(title)
    _shown.append((title.replace("`", ""), times_s, unit))
    for name, time_s in times_s.items():
        show(f"  {name}", time_s * {"s": 1, "ms": 1e3, "us": 1e6}[unit], unit)


def _show_lead(title, times_s, unit, *, at_least=None, floor=None):
    _show_times(title, times_s, unit)
    peer_s = min(time_s for name, time_s in times_s.items() if name != "pipejudge")
    name = "  the faster peer / pipejudge" + (f" (floor: {floor})" if floor else "")
    show_ratio(name, peer_s / times_s["pipejudge"], at_least=at_least)
