"""The options that select stored submissions."""

from typing import TYPE_CHECKING, Any

import click

from runner.cli.shared import F

if TYPE_CHECKING:
    from datetime import tzinfo

    from runner.service.records.submissions import Selector

_OPTIONS = (
    click.option("--problem", "problems", metavar="NAME", multiple=True),
    click.option("--contest", "contests", metavar="TAG", multiple=True),
    click.option("--submitter", "submitters", metavar="WHO", multiple=True),
    click.option("--runtime", "runtimes", metavar="ID|LANGUAGE", multiple=True),
    click.option("--verdict", "verdicts", metavar="VERDICT", multiple=True, help="Or WA, TLE..."),
    click.option("--id", "--submission", "ids", type=int, metavar="ID", multiple=True),
    click.option("--external-id", "external_ids", metavar="ID", multiple=True),
    click.option("--since", metavar="TIME", help="Submitted then or later (ISO 8601)."),
    click.option("--until", metavar="TIME", help="Submitted before then."),
    click.option("--old-problem", is_flag=True, help="Judged on an older problem version."),
    click.option("--old-toolchain", is_flag=True, help="Judged with an older toolchain."),
)

all_option = click.option("--all", "everything", is_flag=True, help="Select every submission.")
repeat_option = click.option(
    "--repeat",
    type=click.IntRange(1, 100),
    default=1,
    metavar="N",
    help="Judge each N times, in full, to find unstable results.",
)
auto_apply_option = click.option(
    "--auto-apply",
    is_flag=True,
    help="Publish at the end, but for results that are unstable or may be due to timing.",
)


def selector_options(command: F) -> F:
    """Pass their values on to `selector`."""
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def selector(
    *,
    verdicts: tuple[str, ...],
    since: str | None,
    until: str | None,
    everything: bool = True,
    zone: "tzinfo | None" = None,
    **fields: Any,
) -> "Selector":
    from runner.service.records.submissions import Selector
    from runner.service.spelling import parse_time, parse_verdict

    chosen = Selector(
        verdicts=tuple(map(parse_verdict, verdicts)),
        since=None if since is None else parse_time(since, zone),
        until=None if until is None else parse_time(until, zone),
        **fields,
    )
    if chosen == Selector() and not everything:
        raise click.UsageError("Select submissions, such as with --problem NAME, or give --all.")
    return chosen
