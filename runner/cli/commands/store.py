"""`pipejudge store`"""

from pathlib import Path

import click

from runner.cli import shared
from runner.cli.backend import open_service


@click.group("store")
def command() -> None:
    """Import a finished contest, or prune old data."""


@command.command("import")
@click.argument("table", type=shared.PATH)
@click.option("--contest", metavar="TAG", default="", help="For the rows that name none.")
@shared.json_option
def import_contest(table: Path, contest: str, as_json: bool) -> None:
    """Import submissions with their old results from a CSV file: all of them, or none.

    Its columns are problem and source (a path from the file's folder), and any of external_id,
    submitter, contest, time, runtime, verdict and score. A row with no verdict is queued.
    """
    from runner.service.contest_table import read_contest

    old = read_contest(table, contest)
    with open_service() as service:
        imported = service.import_submissions(old)
    if as_json:
        shared.print_json(imported)
    else:
        click.echo(f"{imported.added} added, {imported.already_stored} already stored.")


@command.command("prune")
@click.option("--before", metavar="TIME", required=True, help="A date or a time (ISO 8601).")
@click.option("--submissions", is_flag=True, help="Also submissions, with their current results.")
@click.option("--dry-run", is_flag=True, help="Only count.")
@shared.json_option
def prune(before: str, submissions: bool, dry_run: bool, as_json: bool) -> None:
    """Remove closed rejudges, replaced results, and the versions and files that only they used."""
    from msgspec.structs import asdict

    from runner.service.records.operations import Prune
    from runner.service.spelling import parse_time

    request = Prune(before=parse_time(before), submissions=submissions, dry_run=dry_run)
    with open_service() as service:
        pruned = service.prune(request)
    if as_json:
        shared.print_json(pruned)
    else:
        counts = ", ".join(f"{n} {what.replace('_', ' ')}" for what, n in asdict(pruned).items())
        click.echo(f"{'Would remove' if dry_run else 'Removed'} {counts}.")
