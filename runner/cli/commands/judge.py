"""`pipejudge judge`"""

from pathlib import Path
from typing import Any

import click

from runner.cli import shared
from runner.cli.status import Status, status_of


@click.command("judge")
@shared.problem_argument
@click.argument("solutions", metavar="SOLUTION...", type=shared.PATH, nargs=-1, required=True)
@shared.runtime_option
@shared.rules_option
@shared.tests_option
@shared.override_options
@shared.jobs_option
@click.option("--each", is_flag=True, help="Each entry of a SOLUTION folder is its own solution.")
@click.option("--transcript", is_flag=True, help="Record each dialogue, and show it.")
@click.option(
    "--save-interactions",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="FOLDER",
    help="Write each dialogue there as a Kattis .interaction sample.",
)
@shared.html_option
@click.option("--csv", "as_csv", is_flag=True, help="Print a row of CSV for each solution.")
@shared.json_option
def command(problem: Path, solutions: tuple[Path, ...], jobs: int | None, **given: Any) -> Status:
    """Judge a solution: a source file, or a folder of them. Several give a table."""
    from runner.cli.judging import Outputs, judge_one, judge_several
    from runner.formats import load_problem
    from runner.judging.class_folder import holds_many_solutions, members
    from runner.judging.judge import Judge

    each = given.pop("each")
    outputs = Outputs(**{name: given.pop(name) for name in Outputs.__struct_fields__})
    if outputs.as_csv and outputs.as_json:
        raise click.UsageError("Choose one of --csv and --json.")
    options = shared.judging_options(transcript=outputs.needs_transcripts, **given)
    with Judge(jobs) as judge:
        loaded = load_problem(problem, judge.workshop.settings)
        each = each or (len(solutions) == 1 and holds_many_solutions(judge, solutions[0]))
        paths = [p for s in solutions for p in (members(s) if each and s.is_dir() else [s])]
        if not each and len(paths) == 1 and not outputs.as_csv:
            return status_of([judge_one(judge, loaded, paths[0], options, outputs).verdict])
        results = judge_several(judge, loaded, paths, options, outputs)
    status = status_of(report.verdict for report in results.solutions)
    # A stray file in a class's folder is no fault, but one that was named is.
    return max(status, Status.BAD_INPUT) if results.skipped and not each else status
