"""Checks that this host can judge. Each failure names its fix."""

from collections.abc import Callable, Iterator

from msgspec import Struct

from runner.judging.headers import Headers
from runner.judging.judge import Judge
from runner.judging.probe.checks.throughput import JUDGE_RATE
from runner.judging.probe.programs import one_test_problem, round_trip_rate
from runner.judging.progress import Progress
from runner.model.errors import HostError, PipejudgeError
from runner.model.files import MemoryFile
from runner.model.options import Options
from runner.model.problem import Program
from runner.model.report import TestReport
from runner.model.rules import Verdict
from runner.storage.profiles import load_rules, rule_names

_ECHO = "print(input(), flush=True)"
_ASK = "print('ping', flush=True); assert input() == 'ping'"


class Check(Struct, frozen=True):
    name: str
    ok: bool
    detail: str


class Doctor:
    def __init__(self, judge: Judge, progress: Progress) -> None:
        self._judge, self._progress = judge, progress

    def examine(self) -> Iterator[Check]:
        """Yield the checks in order. Each rests on those before it, so a failure is the last."""
        checks: dict[str, Callable[[], str]] = {
            "profiles": self._profiles,
            "docker": self._docker,
            "limits": self._limits,
            "dialogue": self._dialogue,
            "memory": self._memory,
            "deadlock": self._deadlock,
            "testlib": self._testlib,
            "speed": self._speed,
        }
        for name, check in checks.items():
            try:
                yield Check(name, True, check())
            except PipejudgeError as error:
                yield Check(name, False, str(error))
                return

    def _profiles(self) -> str:
        names = [load_rules(name).name for name in rule_names()]
        return f"{len(self._judge.workshop.catalog.runtimes)} runtimes; rules: {', '.join(names)}"

    def _docker(self) -> str:
        info = self._judge.workshop.sandbox(self._progress.status).host.engine.info
        return f"Docker {info['ServerVersion']} on Linux {info['KernelVersion']}"

    def _limits(self) -> str:
        host = self._judge.workshop.sandbox(self._progress.status).host
        version = host.probe().ready.cgroup_version
        cpus = ",".join(map(str, host.cpus().values()))
        return f"cgroup v{version}; CPUs {cpus}; memory budget {host.memory.total_mib} MiB"

    def _dialogue(self) -> str:
        self._expect(_ECHO, Verdict.ACCEPTED, "Restart Docker, and look at its log.")
        return "two containers talked over named pipes"

    def _memory(self) -> str:
        hog = "data = b'x' * (200 << 20)"
        self._expect(hog, Verdict.MEMORY_LIMIT_EXCEEDED, "Enable the memory cgroup.")
        return "a program over its limit was stopped"

    def _deadlock(self) -> str:
        test = self._expect("input(); input()", Verdict.TIME_LIMIT_EXCEEDED, "Restart Docker.")
        if test.reason != "deadlock" or not test.solution:
            raise HostError(
                "Deadlocks are found only at the wall limit, since this kernel hides what a "
                "program waits for. Set `sysctl kernel.yama.ptrace_scope=1`."
            )
        return f"found in {test.solution.wall_ms:.0f} ms"

    def _testlib(self) -> str:
        workshop = self._judge.workshop
        include = {"doctor.cpp": MemoryFile(b"#include <testlib.h>")}
        Headers(workshop.settings, workshop.cache).missing_from("", include, self._progress.status)
        return "testlib.h is at hand"

    def _speed(self) -> str:
        rate = round_trip_rate(self._judge, self._progress)
        return f"{rate:,} round trips a second (Eolymp's figure is {JUDGE_RATE:,})"

    def _expect(self, solution: str, verdict: Verdict, fix: str) -> TestReport:
        problem = one_test_problem("doctor", _python("interactor.py", _ASK))
        options = Options(limits={"memory_mib": 64, "cpu_ms": 5000})
        report = self._judge.judge(
            problem, _python("solution.py", solution), options, progress=self._progress
        )
        if report.verdict is not verdict:
            raise HostError(f"Expected {verdict}, got {report.verdict}: {report.message} {fix}")
        return report.tests[0]


def _python(name: str, source: str) -> Program:
    return Program.of_file(name, MemoryFile(source.encode()))
