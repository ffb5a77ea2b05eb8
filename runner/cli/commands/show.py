"""`pipejudge show`"""

from typing import TYPE_CHECKING

import click

from runner.cli import shared
from runner.cli.backend import open_service
from runner.cli.status import Status, status_of

if TYPE_CHECKING:
    from runner.service.api import Service

wait_option = click.option(
    "--wait", is_flag=True, help="Wait for the result. If no worker can judge, be one meanwhile."
)


@click.command("show")
@click.argument("submission_id", metavar="ID", type=int)
@wait_option
@click.option("--judging", type=int, metavar="ID", help="Report a past or staged result of it.")
@shared.json_option
def command(submission_id: int, wait: bool, judging: int | None, as_json: bool) -> Status:
    """Show a submission, its current result and its earlier ones."""
    with open_service() as service:
        return show(service, submission_id, wait=wait, as_json=as_json, judging=judging)


def show(
    service: "Service", submission_id: int, *, wait: bool, as_json: bool, judging: int | None = None
) -> Status:
    from msgspec.structs import asdict

    from runner.service import waiting
    from runner.service.errors import NotFoundError
    from runner.views.progress import LiveProgress

    if wait:
        with LiveProgress() as progress:
            waiting.for_submission(service, submission_id, progress.status)
    submission = service.submission(submission_id)
    history = service.judgings(submission_id)
    shown = next((one for one in history if one.id == (judging or submission.judging)), None)
    if judging is not None and not shown:
        raise NotFoundError(f"Submission {submission_id} has no judging {judging}.")
    report = service.report(shown.id) if shown else None
    if as_json:
        shared.print_json(asdict(submission) | {"judgings": history, "report": report})
        return status_of([submission.verdict] if submission.verdict else [])

    from runner.service.views import listings
    from runner.views.report import print_report

    if report:
        print_report(report)
    elif shown:
        listings.say(shown.message)
    else:
        listings.say(f"For the result: pipejudge show {submission_id} --wait")
    listings.say()
    listings.print_submissions([submission])
    if len(history) > 1:
        listings.say()
        listings.print_judgings(history)
    return status_of([submission.verdict] if submission.verdict else [])
