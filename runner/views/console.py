"""What every view in the terminal is made of: the console, tables, verdicts and scores."""

from rich.console import Console, JustifyMethod
from rich.table import Table
from rich.text import Text

from runner.model.rules import Verdict
from runner.views.text import harmless
from runner.views.verdicts import LOOKS, points, title

PIPED_WIDTH = 160
_ELASTIC = ("Test", "Solution", "Comment")


class _Console(Console):
    def on_broken_pipe(self) -> None:
        raise BrokenPipeError  # Rich would exit, with a status that means something else here.


def terminal() -> Console:
    """Prints strings as they are: brackets and colons in users' text are not markup."""
    console = _Console(markup=False, emoji=False, highlight=False)
    if not console.is_terminal:
        console.width = PIPED_WIDTH
    return console


def verdict_text(verdict: Verdict) -> Text:
    return Text(title(verdict), LOOKS[verdict].colour)


def warning_text(warning: str) -> Text:
    return Text.assemble(("Warning: ", "yellow"), harmless(warning))


def score_text(score: float | None, most: float) -> str:
    return f"{points(score)} / {points(most)}"


def new_table(*headings: str, numeric: tuple[str, ...] = ()) -> Table:
    table = Table(box=None, pad_edge=False, header_style="dim")
    for heading in headings:
        # Where the terminal is narrow, only names and comments give way.
        justify: JustifyMethod = "right" if heading in numeric else "left"
        table.add_column(heading, justify=justify, no_wrap=heading not in _ELASTIC, overflow="fold")
    return table
