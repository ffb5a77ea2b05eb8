"""The probe's own two programs, and the measure of this host's round-trip rate."""

from importlib.resources import files

from runner.judging.judge import Judge
from runner.judging.progress import Progress
from runner.model.errors import HostError
from runner.model.files import MemoryFile
from runner.model.options import Options
from runner.model.problem import Group, Problem, Program, Test
from runner.model.rules import Verdict

_TIMED_TRIPS = 20_000


def own_program(name: str) -> Program:
    source = MemoryFile((files(__package__) / name).read_bytes())
    return Program(name=f"the probe's {name}", files={name: source}, entry=name)


def one_test_problem(name: str, interactor: Program, test_input: bytes = b"") -> Problem:
    test = Test(name="1", group="1", index=1, input=MemoryFile(test_input))
    root = Group(name="", items=(test,))
    return Problem(name=name, format="plain", rules="standard", root=root, interactor=interactor)


def round_trip_rate(judge: Judge, progress: Progress) -> int:
    """Round trips a second between two C programs in the sandbox. Raises HostError.

    They share one core, so their CPU times add up to the whole, however busy the host is.
    """
    echo = own_program("echo.c")
    problem = one_test_problem("round trips", echo, b"%d\n" % _TIMED_TRIPS)
    options = Options(limits={"cpu_ms": 60_000})
    report = judge.judge(problem, echo, options, progress=progress)
    if report.verdict is not Verdict.ACCEPTED:
        raise HostError(f"Cannot time round trips: {report.message} Run `pipejudge doctor`.")
    sides = (report.tests[0].solution, report.tests[0].interactor)
    return int(round(_TIMED_TRIPS * 1000 / sum(side.cpu_ms for side in sides if side), -2))
