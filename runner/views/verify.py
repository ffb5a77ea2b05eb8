"""A verification in the terminal: a grid of solutions by groups, then what needs attention."""

from collections.abc import Iterator

from rich.console import Console
from rich.text import Text

from runner.model.rules import Verdict
from runner.model.verification import Agreement, Verification, VerifiedSolution
from runner.views.console import new_table, terminal, warning_text
from runner.views.text import harmless, one_line
from runner.views.verdicts import LOOKS, points

_STATUS_STYLES = {
    Agreement.OK: "green",
    Agreement.MISMATCH: "bold red",
    Agreement.UNLABELLED: "dim",
    Agreement.SKIPPED: "yellow",
}
_PATH_CHARS = 70
_HEADING_CHARS = 14
_REASON_CHARS = 400
# Between these shares of the time limit, another machine may give another verdict.
_NARROW = 0.5, 1.5


def print_verification(verification: Verification) -> None:
    console = terminal()
    _print_grid(console, verification)
    notes = [note for solution in verification.solutions for note in _notes(solution)]
    notes += map(warning_text, verification.warnings)
    if notes:
        console.print()
    for note in notes:
        console.print(note, soft_wrap=True)
    counts = [f"{n} {status}" for status in Agreement if (n := verification.count(status))]
    terms = f"(time limit {verification.time_limit_ms / 1000:g} s, {verification.rules} rules)"
    console.print()
    summary = Text(", ".join(counts), "bold green" if verification.passed else "bold red")
    console.print(summary, Text(harmless(terms), "dim"), sep="  ")


def slowest_text(solution: VerifiedSolution) -> str:
    margin, decisive = solution.margin, solution.report and solution.report.decisive_test
    if not margin:
        return ""
    if margin.stopped:
        return f"over {max(int(margin.share), 1)}x"
    if decisive and decisive.reason in ("deadlock", "wall"):
        return decisive.reason
    return f"{margin.cpu_ms / 1000:.2f} s {margin.share:4.0%}"


def _print_grid(console: Console, verification: Verification) -> None:
    groups = verification.groups
    headings = [one_line(name.removeprefix("secret/"), _HEADING_CHARS) for name in groups]
    numeric = ("Score", "Slowest")
    table = new_table("Solution", "Status", "Verdict", *numeric, *headings, numeric=numeric)
    paths = [solution.path for solution in verification.solutions]
    top = paths[0].partition("/")[0] + "/"
    prefix = top if all(path.startswith(top) for path in paths) else ""
    for solution in verification.solutions:
        look = LOOKS[solution.verdict]
        table.add_row(
            one_line(solution.path.removeprefix(prefix), _PATH_CHARS),
            Text(solution.status, _STATUS_STYLES[solution.status]),
            Text(look.short, look.colour),
            points(solution.score),
            slowest_text(solution),
            *_cells(solution, groups),
        )
    # Squeezing the columns would hide verdicts, so a wide grid runs past the edge instead.
    roomy = console.options.update_width(1 << 16)
    table.width = console.measure(table, options=roomy).maximum
    console.print(table, crop=False)


def _cells(solution: VerifiedSolution, names: tuple[str, ...]) -> Iterator[Text]:
    groups = {group.name: group for group in solution.report.groups} if solution.report else {}
    for group in map(groups.get, names if groups else ()):
        assert group
        look = LOOKS[group.verdict]
        shows_score = group.score and group.verdict is not Verdict.SKIPPED
        yield Text(
            f"{look.short} {points(group.score)}" if shows_score else look.short, look.colour
        )


def _notes(solution: VerifiedSolution) -> Iterator[Text]:
    path, margin = harmless(solution.path), solution.margin
    heading = f"{solution.status.capitalize()}: ", _STATUS_STYLES[solution.status]
    for reason in solution.reasons:
        yield Text.assemble(heading, f"{path}: {one_line(reason, _REASON_CHARS)}")
    if margin and _NARROW[0] < margin.share < _NARROW[1]:
        took = f"{margin.share:.0%} of the time limit on test {harmless(margin.test)}"
        yield Text.assemble(("Narrow margin: ", "yellow"), f"{path} takes {took}")
