"""The `pipejudge` command. This is the only place that turns an error into an exit status."""

import atexit
import gc
import json
import os
import pkgutil
import signal
import sys
from importlib import import_module
from typing import NoReturn

import click

from runner.cli import commands
from runner.cli.status import Status
from runner.model.errors import InputError, PipejudgeError
from runner.views.text import harmless

_OBJECTS_BETWEEN_COLLECTIONS = 50_000


class _Commands(click.Group):
    """Each module of runner.cli.commands holds one `command`, and is imported only when needed."""

    def list_commands(self, ctx: click.Context) -> list[str]:  # noqa: ARG002
        return sorted(module.name for module in pkgutil.iter_modules(commands.__path__))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = import_module(f"{commands.__name__}.{cmd_name}").command
        return command

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            # Click would exit with 1, which here means "not accepted".
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return Status.READER_GONE


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="pipejudge")
def pipejudge() -> None:
    """Judge interactive programming problems in Docker.

    Exit status: 0 accepted, 1 not accepted, 2 wrong usage or input, 3 system failure.
    """


def main() -> NoReturn:
    # Searching the libraries' objects for cycles, on import and again on exit, costs about 50 ms.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, _interrupt)
    if sys.stdout is None:
        _fail("stdout is closed. Redirect it to /dev/null instead.", Status.BAD_INPUT)
    try:
        sys.exit(pipejudge(prog_name="pipejudge", standalone_mode=False) or Status.OK)
    except click.ClickException as error:
        error.show()
        _fail(error.format_message(), Status.BAD_INPUT, shown=True)
    except (click.Abort, KeyboardInterrupt):
        _fail("Interrupted.", Status.INTERRUPTED)
    except InputError as error:
        _fail(str(error), Status.BAD_INPUT)
    except (PipejudgeError, OSError) as error:
        _fail(str(error), Status.SYSTEM_FAILURE)
    except Exception as error:
        if sys.flags.dev_mode:
            raise
        bug = f"Internal error: {error!r}. PYTHONDEVMODE=1 shows where; please report it."
        _fail(bug, Status.SYSTEM_FAILURE)


def _interrupt(*_: object) -> NoReturn:
    # A second Ctrl-C must not cut the clean-up short.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_IGN)
    raise KeyboardInterrupt


def _fail(message: str, status: Status, *, shown: bool = False) -> NoReturn:
    if not shown:
        click.echo(f"pipejudge: {harmless(message)}", err=True)
    if "--json" in sys.argv:
        click.echo(json.dumps({"error": message}))
    sys.exit(status)
