"""One judging, in the terminal: a table of tests, the failure explained, and the verdict."""

import shlex

from rich.console import Console
from rich.padding import Padding
from rich.text import Text

from runner.model.files import KIB
from runner.model.report import Report, TestReport
from runner.model.rules import Verdict
from runner.views.advice import advice
from runner.views.console import (
    PIPED_WIDTH,
    new_table,
    score_text,
    terminal,
    verdict_text,
    warning_text,
)
from runner.views.text import harmless, one_line
from runner.views.transcript import print_passes
from runner.views.verdicts import title

_MOST_ROWS = 60
_COMMENT_CHARS = 70
_STDERR_LINES = 8
_LAST_LINES = 8
_DIALOGUE_LINES = 100
_COMPILE_LOG_LINES = 60


def print_report(
    report: Report, *, rerun: TestReport | None = None, every_dialogue: bool = False
) -> None:
    """`rerun` is the failed test run once more, with a transcript."""
    console = terminal()
    for test in report.tests if every_dialogue else ():
        if test.transcripts:
            console.print(f"Test {one_line(report.label(test), _COMMENT_CHARS)}", style="bold")
            print_passes(console, test.transcripts, _DIALOGUE_LINES, _DIALOGUE_LINES)
            console.print()
    if report.tests:
        _print_tests(console, report)
    if len(report.groups) > 1:
        _print_groups(console, report)
    if report.verdict is Verdict.COMPILATION_ERROR:
        log = harmless(report.compile_log).splitlines()[:_COMPILE_LOG_LINES]
        console.print("\n".join(log), soft_wrap=True)
    if failed := report.decisive_test:
        _print_failure(
            console, failed, report.label(failed), None if every_dialogue else rerun or failed
        )
        if rerun:
            only = f"To run only this test, add --test {shlex.quote(report.label(failed))}"
            console.print(harmless(only), style="dim")
    elif report.message:
        console.print(harmless(report.message), soft_wrap=True)
    for warning in report.warnings:
        console.print(warning_text(warning))
    summary = Text.assemble(
        verdict_text(report.verdict),
        "" if report.score is None else f"  {score_text(report.score, report.max_score)}",
        style="bold",
    )
    details = Text(harmless(f"({report.runtime}, {report.rules} rules)"), "dim")
    console.print()
    console.print(summary, details, sep="  ")


def print_test(test: TestReport) -> None:
    score = f"  {score_text(test.points, test.cost)}  "
    terminal().print(Text.assemble(verdict_text(test.verdict), score, harmless(test.message)))


def _print_tests(console: Console, report: Report) -> None:
    shown = list(report.tests)
    if len(shown) > _MOST_ROWS:
        dull = (Verdict.ACCEPTED, Verdict.SKIPPED)
        slowest = max(shown, key=lambda test: test.solution.cpu_ms if test.solution else 0)
        shown = [t for t in shown if t.verdict not in dull or t is slowest][:_MOST_ROWS]
    numeric = ("Points", "Time", "Memory")
    table = new_table("Test", "Verdict", *numeric, "Comment", numeric=numeric)
    for test in shown:
        facts = test.solution
        table.add_row(
            one_line(report.label(test), _COMMENT_CHARS),
            verdict_text(test.verdict),
            score_text(test.points, test.cost),
            f"{facts.cpu_ms:.0f} ms" if facts else "",
            f"{facts.memory_kib / KIB:.1f} MiB" if facts else "",
            Text(one_line(test.message, _COMMENT_CHARS), no_wrap=True, overflow="ellipsis"),
        )
    console.print(table)
    if hidden := len(report.tests) - len(shown):
        console.print(f"... and {hidden} more tests, which --json lists.", style="dim")


def _print_groups(console: Console, report: Report) -> None:
    table = new_table("Group", "Verdict", "Score", numeric=("Score",))
    for group in report.groups:
        score = score_text(group.score, group.max_score)
        table.add_row(one_line(group.name, _COMMENT_CHARS), verdict_text(group.verdict), score)
    console.print()
    console.print(table)


def _print_failure(
    console: Console, test: TestReport, name: str, recorded: TestReport | None
) -> None:
    console.print()
    heading = f"Test {one_line(name, _COMMENT_CHARS)}: "
    console.print(Text.assemble((heading, "bold"), harmless(test.message) or title(test.verdict)))
    if test.team_message.strip():
        console.print(f"For the contestant: {one_line(test.team_message, PIPED_WIDTH)}")
    if recorded and recorded.transcripts:
        console.print("The last exchanges (< is read by the solution, > is written):", style="dim")
        print_passes(console, recorded.transcripts[-1:], 0, _LAST_LINES)
        if (recorded.verdict, recorded.message) != (test.verdict, test.message):
            other = f"{title(recorded.verdict)}: {one_line(recorded.message, _COMMENT_CHARS)}"
            console.print(f"That is a second run, which ended differently. {other}", style="yellow")
    blamed = {"interactor": test.interactor, "checker": test.checker}
    role = test.reason if test.verdict is Verdict.SYSTEM_FAILURE and test.reason else "solution"
    facts = blamed.get(role, test.solution)
    if facts and facts.stderr.strip():
        lines = [
            harmless(line[:PIPED_WIDTH]) for line in facts.stderr.splitlines()[-_STDERR_LINES:]
        ]
        console.print(f"The end of the {role}'s stderr:", style="dim")
        console.print(Padding.indent(Text("\n".join(lines)), 2))
    if hint := advice(test):
        console.print(Text.assemble(("Try: ", "cyan"), hint))
