"""One solution on one problem: choose runtimes, build, run the tests, and report."""

import contextlib
from collections.abc import Sequence
from concurrent.futures import Future
from pathlib import PurePosixPath

from msgspec.structs import replace

from runner.judging.build import CompilationError, Order
from runner.judging.conventions import judge_trial
from runner.judging.executable import Executable
from runner.judging.forecast import forecast
from runner.judging.grader import run_grader
from runner.judging.kit import Kit, Terms, jury_programs
from runner.judging.memo import Memo
from runner.judging.progress import Progress
from runner.judging.schedule import Schedule
from runner.judging.trial import Trial
from runner.judging.twins import Twins
from runner.judging.workshop import Workshop
from runner.model.errors import CancelledError, HostError, JuryError
from runner.model.files import fingerprint
from runner.model.problem import Convention, Program, Test, driver_for
from runner.model.report import Report, TestReport
from runner.model.rules import Verdict
from runner.model.runtime import Runtime, choose_runtime, exact_runtime
from runner.model.score import full_score, overpayments, score
from runner.sandbox.job import Image, Job
from runner.sandbox.slot import Slot
from runner.sandbox.watch import Cancelled

_DRIVER_ENTRIES = ("main", "__main__")


class Submission:
    def __init__(self, workshop: Workshop, terms: Terms, solution: Program) -> None:
        """Check all that can be checked without Docker. Raises InputError."""
        self._workshop, self._terms = workshop, terms
        self._limits = terms.limits()
        self._warnings = list(terms.problem.warnings)
        self._images: dict[str, Image] = {}
        self._upcoming: list[Job] = []
        self._compile_log = ""
        asked = terms.options.runtime
        self._runtime = (
            exact_runtime(workshop.catalog.runtimes, asked) if asked else self._choose(solution)
        )
        self._solution = solution
        self._jury = {n: (p, self._choose(p)) for n, p in jury_programs(terms.problem).items()}

    def judge(self, progress: Progress, memo: Memo | None, cancelled: Cancelled) -> Report:
        try:
            return self._run_tests(self.build(progress, cancelled), progress, memo, cancelled)
        except CompilationError as error:
            self._compile_log = error.log
            return self._report(Verdict.COMPILATION_ERROR, 0, str(error))
        except (JuryError, HostError) as error:
            return self.failure(error)

    def failure(self, error: JuryError | HostError) -> Report:
        return self._report(Verdict.SYSTEM_FAILURE, None, str(error))

    def restate(self, report: Report) -> Report:
        """Adopt a report that was made under a looser time limit, and kept within this one."""
        return replace(
            report,
            limits=self._limits,
            tests=tuple(replace(test, cpu_limit_ms=self._limits.cpu_ms) for test in report.tests),
            warnings=tuple(dict.fromkeys([*self._warnings, *report.warnings])),
            problem_hash=self._problem_hash(),
        )

    def build(self, progress: Progress, cancelled: Cancelled) -> Kit:
        """Build every program, side by side. A fault of the jury's outranks the solution's."""
        say, problem = progress.status, self._terms.problem
        for runtime in (self._runtime, *(runtime for _, runtime in self._jury.values())):
            self._images[runtime.id] = self._workshop.image(runtime, say)
        builder = self._workshop.sandbox(say).builder
        self._upcoming = forecast(self._terms, self._solution, self._toolchain)

        def start(program: Program, runtime: Runtime, *, jury: bool) -> Future[Executable]:
            is_interactor = program is problem.interactor
            # A testlib that is patched to exit 42 or 43 must keep its own codes.
            takes_defines = is_interactor and problem.convention is Convention.TESTLIB
            order = Order(
                program=program,
                runtime=runtime,
                image=self._images[runtime.id],
                limits=self._limits,
                jury=jury,
                defines=self._terms.rules.interactor_defines if takes_defines else (),
                upcoming=self._upcoming,
            )
            return builder.build(order, say, cancelled)

        jury = {name: start(*chosen, jury=True) for name, chosen in self._jury.items()}
        solution = start(self._with_driver(), self._runtime, jury=False)
        built = {name: _jury_result(name, future) for name, future in jury.items()}
        self._compile_log = solution.result().compile_log
        return Kit(self._terms, solution.result(), built)

    def _run_tests(
        self, kit: Kit, progress: Progress, memo: Memo | None, cancelled: Cancelled
    ) -> Report:
        problem, cache = self._terms.problem, self._workshop.cache
        pool = self._workshop.sandbox(progress.status).pool
        twins = Twins(problem, memo)

        def judge_test(slot: Slot, test: Test, unwanted: Cancelled) -> TestReport:
            with twins.turn(test) as shared:
                if unwanted():
                    raise CancelledError("Judging was cancelled.")
                slot.upcoming = self._upcoming
                trial = Trial(kit, test, slot, shared, unwanted)
                return trial.report(judge_trial(trial, cache))

        def grade(grader: Program, flags: Sequence[str], lines: str) -> str:
            return run_grader(
                kit, grader, flags, lines, pool=pool, cache=cache, cancelled=cancelled
            )

        progress.planned(sum(1 for _ in problem.root.tests()))
        schedule = Schedule(pool, problem.root, judge_test, progress, cancelled)
        with contextlib.closing(schedule) as results:
            scored = score(problem, results, grade)

        total = scored.total
        self._warnings += [test.warning for test in scored.tests if test.warning]
        self._warnings += overpayments([*scored.groups, total])
        report = self._report(total.verdict, total.score, "")
        return replace(
            report,
            max_score=total.max_score,
            message=_first_fault(total.verdict, scored.tests),
            groups=scored.groups,
            tests=twins.marked(scored.tests),
        )

    def _choose(self, program: Program) -> Runtime:
        runtimes = self._workshop.catalog.runtimes
        choice = choose_runtime(runtimes, program, self._terms.problem.runtimes)
        if choice.warning:
            self._warnings.append(choice.warning)
        return choice.runtime

    def _toolchain(self, program: Program) -> tuple[Runtime, Image]:
        runtime = self._runtime if program is self._solution else self._jury[program.name][1]
        return runtime, self._images[runtime.id]

    def _with_driver(self) -> Program:
        driver = driver_for(self._terms.problem.drivers, self._runtime.language)
        if not driver:
            return self._solution
        sources = self._runtime.sources(driver)
        mains = (name for name in sources if PurePosixPath(name).stem.lower() in _DRIVER_ENTRIES)
        entry = next(mains, self._solution.entry)
        return replace(self._solution, files={**self._solution.files, **driver}, entry=entry)

    def _problem_hash(self) -> str:
        return fingerprint(self._terms.problem.essence())

    def _report(self, verdict: Verdict, points: float | None, message: str) -> Report:
        problem = self._terms.problem
        return Report(
            verdict=verdict,
            score=points,
            max_score=full_score(problem),
            message=message,
            problem=problem.name,
            solution=self._solution.name,
            rules=self._terms.rules.name,
            runtime=self._runtime.id,
            compile_log=self._compile_log,
            warnings=tuple(dict.fromkeys(self._warnings)),
            limits=self._limits,
            images={runtime: image.id for runtime, image in self._images.items()},
            toolchains={runtime: image.version for runtime, image in self._images.items()},
            problem_hash=self._problem_hash(),
            source_hash=fingerprint(self._solution.files),
        )


def _first_fault(verdict: Verdict, tests: Sequence[TestReport]) -> str:
    """A grader may give a verdict that no test has."""
    faulty = [test for test in tests if test.verdict not in (Verdict.ACCEPTED, Verdict.SKIPPED)]
    if verdict is Verdict.ACCEPTED or not faulty:
        return ""
    test = next((test for test in faulty if test.verdict is verdict), faulty[0])
    return f"test {test.path}: {test.message or test.verdict}"


def _jury_result(name: str, build: Future[Executable]) -> Executable:
    try:
        return build.result()
    except CompilationError as error:
        raise JuryError(
            f"{name} does not compile ({error}). Correct it, then judge again.\n{error.log}".strip()
        ) from None
