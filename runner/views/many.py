"""Many solutions' results, as a table or as CSV."""

import os
from collections.abc import Iterator

from rich.text import Text

from runner.judging.many import Results
from runner.model.files import KIB
from runner.model.report import Report
from runner.model.rules import Verdict
from runner.views.console import new_table, score_text, terminal, verdict_text, warning_text
from runner.views.text import harmless, one_line

_CELL_CHARS = 70


def print_results(results: Results) -> None:
    numeric = ("Score", "Tests", "Time", "Memory")
    table = new_table("Solution", "Verdict", *numeric, "Comment", numeric=numeric)
    common = os.path.commonprefix([report.solution for report in results.solutions])  # noqa: RUF071
    folder = common[: common.rfind("/") + 1]
    for report in results.solutions:
        passed, cpu_ms, memory_kib = _figures(report)
        table.add_row(
            one_line(report.solution.removeprefix(folder), _CELL_CHARS),
            verdict_text(report.verdict),
            score_text(report.score, report.max_score),
            f"{passed} / {len(report.tests)}",
            f"{cpu_ms:.0f} ms",
            f"{memory_kib / KIB:.1f} MiB",
            Text(one_line(report.message, _CELL_CHARS), no_wrap=True, overflow="ellipsis"),
        )
    console = terminal()
    console.print(table)
    for unjudged in results.skipped:
        console.print(Text.assemble(("Skipped: ", "yellow"), harmless(unjudged.reason)))
    for warning in dict.fromkeys(w for report in results.solutions for w in report.warnings):
        console.print(warning_text(warning))


def result_rows(results: Results) -> Iterator[tuple[object, ...]]:
    yield (
        *("solution", "verdict", "score", "max_score", "tests_passed"),
        *("cpu_ms", "memory_kib", "runtime", "message"),
    )
    for report in results.solutions:
        scores = report.score, report.max_score
        yield (
            report.solution,
            report.verdict,
            *scores,
            *_figures(report),
            report.runtime,
            report.message,
        )
    for unjudged in results.skipped:
        yield unjudged.solution, Verdict.SKIPPED, *[None] * 6, unjudged.reason


def _figures(report: Report) -> tuple[int, float, int]:
    """Tests passed, and the greatest time and memory."""
    runs = [test.solution for test in report.tests if test.solution]
    return (
        sum(test.verdict is Verdict.ACCEPTED for test in report.tests),
        max((run.cpu_ms for run in runs), default=0),
        max((run.memory_kib for run in runs), default=0),
    )
