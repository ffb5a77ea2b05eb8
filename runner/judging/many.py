"""Many solutions to one problem, such as a class's."""

from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from runner.formats.listing import printable
from runner.formats.solution import load_solution
from runner.judging.judge import Judge
from runner.judging.lineup import judge_all
from runner.judging.progress import Progress
from runner.judging.submission import Submission
from runner.model.errors import InputError
from runner.model.options import Options
from runner.model.problem import Problem
from runner.model.report import Report
from runner.sandbox.watch import Cancelled


class Unjudged(Struct, frozen=True):
    solution: str
    reason: str


class Results(Struct, frozen=True):
    solutions: list[Report]
    skipped: list[Unjudged]


def judge_many(
    judge: Judge,
    problem: Problem,
    paths: Sequence[Path],
    options: Options,
    progress: Progress,
) -> Results:
    """A solution that cannot be read is listed as skipped, and does not stop the others."""

    def one(path: Path, quiet: Progress, stop: Cancelled) -> Report | Unjudged:
        try:
            solution = load_solution(path, workshop.settings)
            return Submission(workshop, terms, solution).judge(quiet, None, stop)
        except InputError as error:
            return Unjudged(printable(str(path)), str(error))

    workshop, terms = judge.workshop, judge.terms(judge.timed(problem, options, progress), options)
    results = judge_all(workshop, paths, one, "Judging", progress, lambda: False)
    reports = [result for result in results if isinstance(result, Report)]
    skipped = [result for result in results if isinstance(result, Unjudged)]
    if not reports:
        raise InputError(skipped[0].reason if skipped else "The folder holds no solutions.")
    return Results(reports, skipped)
