"""One solution under several rule sets, in the terminal."""

from collections.abc import Sequence

from rich.console import Console
from rich.text import Text

from runner.judging.compare import Comparison
from runner.model.report import Report, TestReport
from runner.model.rules import Verdict
from runner.views.console import (
    new_table,
    score_text,
    terminal,
    verdict_text,
    warning_text,
)
from runner.views.report import print_report
from runner.views.text import one_line
from runner.views.verdicts import LOOKS, points

_NAME_CHARS = 30
_COMMENT_CHARS = 300
_MOST_TESTS = 20


def print_comparison(comparison: Comparison) -> None:
    reports = comparison.results
    if comparison.agree and not reports[0].tests:
        print_report(reports[0])  # It never ran, so there is only a compiler's log to show.
        return
    console = terminal()
    table = new_table("Rules", "Verdict", "Score", "Comment", numeric=("Score",))
    for report in reports:
        table.add_row(
            one_line(report.rules, _NAME_CHARS),
            verdict_text(report.verdict),
            score_text(report.score, report.max_score),
            one_line(report.message, _COMMENT_CHARS),
        )
    console.print(table)
    _print_disputed_tests(console, reports)
    console.print()
    for warning in dict.fromkeys(warning for report in reports for warning in report.warnings):
        console.print(warning_text(warning))
    summary = "The rules agree on" if comparison.agree else "The rules disagree on"
    console.print(f"{summary} this solution's result.", style="bold")


def _print_disputed_tests(console: Console, reports: Sequence[Report]) -> None:
    ran = [report for report in reports if report.tests]
    rows = zip(*(report.tests for report in ran), strict=True)
    disputed = [row for row in rows if len({(test.verdict, test.points) for test in row}) > 1]
    if not disputed:
        return
    table = new_table("Test", *(one_line(report.rules, _NAME_CHARS) for report in ran))
    for row in disputed[:_MOST_TESTS]:
        table.add_row(one_line(row[0].path, _NAME_CHARS), *map(_cell, row))
    console.print()
    console.print(table)
    if (hidden := len(disputed) - _MOST_TESTS) > 0:
        console.print(f"... and {hidden} more tests differ, which --json lists.", style="dim")


def _cell(test: TestReport) -> Text:
    look = LOOKS[test.verdict]
    earned = f" {points(test.points)}" if test.verdict is Verdict.PARTIALLY_CORRECT else ""
    return Text(look.short + earned, look.colour)
