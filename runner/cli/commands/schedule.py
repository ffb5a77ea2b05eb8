"""`pipejudge schedule`"""

from typing import TYPE_CHECKING, Any

import click

from runner.cli import selecting, shared
from runner.cli.backend import open_service

if TYPE_CHECKING:
    from runner.service.records.schedules import Schedule

name_argument = click.argument("name")


@click.group("schedule")
def command() -> None:
    """Rejudge by the clock. A running `worker` or `serve` fires the schedules."""


@command.command("add")
@name_argument
@click.option("--cron", metavar="LINE", help="Five fields, such as '0 3 * * *'.")
@click.option("--at", metavar="TIME", help="Once, at this time (ISO 8601).")
@click.option(
    "--time-zone",
    "--timezone",
    metavar="ZONE",
    help="Such as Europe/Kyiv. [default: UTC for --cron, this host's for times]",
)
@selecting.selector_options
@selecting.all_option
@click.option(
    "--full/--incremental",
    default=True,
    help="Run everything, or only what changed. [default: full]",
)
@selecting.repeat_option
@selecting.auto_apply_option
@click.option("--webhook", metavar="URL", help="Gets a POST when a rejudge finds changes.")
@shared.json_option
def add(*, at: str | None, time_zone: str | None, as_json: bool, **given: Any) -> None:
    """Add a schedule. By default its rejudges run in full, and stay staged."""
    from runner.service import ticks
    from runner.service.records.schedules import NewSchedule
    from runner.service.spelling import parse_time

    zone = ticks.time_zone(time_zone) if time_zone else None
    how = {n: given.pop(n) for n in ("name", "cron", "full", "repeat", "auto_apply", "webhook")}
    new = NewSchedule(
        selector=selecting.selector(zone=zone, **given),
        at=None if at is None else parse_time(at, zone),
        time_zone=time_zone or "UTC",
        **how,
    )
    with open_service() as service:
        _print(service.add_schedule(new), as_json)
        if not any(worker.alive for worker in service.workers()):
            click.echo("It fires only while `pipejudge worker` or `serve` is running.", err=True)


@command.command("list")
@shared.json_option
def list_schedules(as_json: bool) -> None:
    """List the schedules, with each one's next time and last outcome."""
    from runner.service.views.listings import print_schedules

    with open_service() as service:
        (shared.print_json if as_json else print_schedules)(service.schedules())


@command.command("pause")
@name_argument
@shared.json_option
def pause(name: str, as_json: bool) -> None:
    """Stop a schedule from firing."""
    with open_service() as service:
        _print(service.pause_schedule(name), as_json)


@command.command("resume")
@name_argument
@shared.json_option
def resume(name: str, as_json: bool) -> None:
    """Let a paused schedule fire again, from its next tick."""
    with open_service() as service:
        _print(service.resume_schedule(name), as_json)


@command.command("remove")
@name_argument
@shared.json_option
def remove(name: str, as_json: bool) -> None:
    """Remove a schedule. The rejudges that it started stay."""
    with open_service() as service:
        service.remove_schedule(name)
    if as_json:
        shared.print_json({"removed": name})


def _print(schedule: "Schedule", as_json: bool) -> None:
    from runner.service.views.listings import print_schedules

    if as_json:
        shared.print_json(schedule)
    else:
        print_schedules([schedule])
