"""Foresees which containers the tests will need, so that they can start early and side by side."""

from collections.abc import Callable

from runner.judging.executable import Executable, jury_allowance, solution_allowance
from runner.judging.kit import Terms
from runner.model.problem import Program
from runner.model.runtime import Runtime
from runner.sandbox.job import Image, Job, Role


def forecast(
    terms: Terms, solution: Program, toolchain: Callable[[Program], tuple[Runtime, Image]]
) -> list[Job]:
    """Stand-ins for the jobs of the first test. A wrong guess costs only an idle container."""
    problem = terms.problem
    limits = terms.limits(next(problem.root.tests(), None))
    jury = jury_allowance(limits, limits.checker_ms)
    jobs = []
    for role, program, allowance in (
        (Role.SOLUTION, solution, solution_allowance(limits)),
        (Role.INTERACTOR, problem.interactor, jury),
        (Role.CHECKER, problem.checker, jury),
    ):
        if isinstance(program, Program):
            runtime, image = toolchain(program)
            unbuilt = Executable(runtime=runtime, image=image, files={}, entry="", compile_log="")
            jobs.append(unbuilt.job(role, allowance))
    return jobs
