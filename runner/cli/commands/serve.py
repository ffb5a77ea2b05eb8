"""`pipejudge serve`"""

import contextlib
import logging

import click

from runner.cli import shared

log = logging.getLogger(__name__)


@click.command("serve")
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8000,
    show_default=True,
    help="0: any free one.",
)
@click.option("--no-worker", is_flag=True, help="Leave judging to others, and so need no Docker.")
@shared.jobs_option
def command(host: str, port: int, no_worker: bool, jobs: int | None) -> None:
    """Serve the HTTP API and the web interface, and judge, until stopped.

    Callers need a token: see `pipejudge token add`.
    """
    from runner.service.http.server import Server
    from runner.service.http.settings import ServerSettings
    from runner.service.local import LocalService
    from runner.service.logs import log_to_stderr

    log_to_stderr()
    settings = ServerSettings.from_environment()
    with contextlib.suppress(KeyboardInterrupt), contextlib.ExitStack() as stack:
        service = stack.enter_context(contextlib.closing(LocalService(settings)))
        server = Server(service, settings, host, port)
        # The worker imports more of SQLAlchemy, which breaks queries that run meanwhile.
        if not no_worker:
            stack.enter_context(service.worker(jobs))
        stack.enter_context(server)
        if not service.tokens():
            log.info("There is no token yet. Make one: pipejudge token add jury --role admin")
        log.info("Listening on %s", server.url)
        server.wait()
