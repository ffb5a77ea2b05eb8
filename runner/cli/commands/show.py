"""`pipejudge show`"""

from typing import TYPE_CHECKING

import click

from runner.cli import shared
from runner.cli.backend import open_service
from runner.cli.status import Status, status_of

if TYPE_CHECKING:
    from runner.service.api import Service
    from runner.service.results import Shown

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

    from runner.service import results, waiting
    from runner.views.progress import LiveProgress

    if wait:
        with LiveProgress() as progress:
            waiting.for_submission(service, submission_id, progress.status)
    shown = results.look_up(service, submission_id, judging)
    if as_json:
        details = {"judgings": shown.history, "report": shown.report}
        shared.print_json(asdict(shown.submission) | details)
    else:
        _print(shown)
    return status_of([shown.judging.verdict] if shown.judging else [])


def _print(shown: "Shown") -> None:
    from runner.service.views import listings
    from runner.views.report import print_report

    if shown.report:
        print_report(shown.report)
    elif shown.judging:
        listings.say(shown.judging.message)
    else:
        listings.say(f"For the result: pipejudge show {shown.submission.id} --wait")
    listings.say()
    listings.print_submissions([shown.submission])
    if len(shown.history) > 1:
        listings.say()
        listings.print_judgings(shown.history)
