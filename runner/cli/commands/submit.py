"""`pipejudge submit`"""

from pathlib import Path
from typing import Any

import click

from runner.cli import shared
from runner.cli.backend import open_service
from runner.cli.commands.show import show, wait_option
from runner.cli.status import Status


@click.command("submit")
@click.argument("name")
@click.argument("solution", type=shared.PATH)
@wait_option
@shared.runtime_option
@click.option("--submitter", metavar="WHO", default="")
@click.option("--contest", metavar="TAG", default="")
@click.option("--time", metavar="TIME", help="When it was submitted (ISO 8601). [default: now]")
@click.option(
    "--external-id", metavar="ID", help="Its id elsewhere. Repeating one submits nothing new."
)
@shared.json_option
def command(
    name: str, solution: Path, *, time: str | None, wait: bool, as_json: bool, **given: Any
) -> Status:
    """Queue a solution to a stored problem."""
    from runner.service.records.submissions import NewSubmission
    from runner.service.sources import read_source
    from runner.service.spelling import parse_time

    new = NewSubmission(
        problem=name,
        source=read_source(solution),
        submitted_at=None if time is None else parse_time(time),
        **given,
    )
    with open_service() as service:
        return show(service, service.submit(new).id, wait=wait, as_json=as_json)
