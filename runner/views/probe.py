"""A probe's result in the terminal: each finding with its proof, then what was measured."""

from collections import Counter

from rich.console import Console
from rich.text import Text

from runner.judging.probe.report import Finding, Load, ProbeReport, Proof, Severity
from runner.views.console import new_table, terminal, verdict_text
from runner.views.text import harmless, one_line
from runner.views.transcript import print_passes

_COLOURS = {Severity.BLOCKER: "bold red", Severity.MAJOR: "bold yellow", Severity.MINOR: "cyan"}
_FIRST_LINES, _LAST_LINES = 4, 10
_COMMENT_CHARS = 100
_MOST_LOADS = 5


def print_probe(report: ProbeReport) -> None:
    console = terminal()
    shown: list[Proof] = []
    for finding in report.findings:
        _print_finding(console, finding, shown)
    _print_loads(console, report)
    console.print()
    for line in (*measurements(report), *report.notes):
        console.print(harmless(line))
    console.print()
    details = harmless(
        f"({report.partners} partners, from {report.solution}, {report.rules} rules)"
    )
    summary = Text(tally(report), "bold green" if report.passed else "bold red")
    console.print(summary, Text(details, "dim"), sep="  ")


def tally(report: ProbeReport) -> str:
    counts = Counter(finding.severity for finding in report.findings)
    found = ", ".join(f"{count} {severity}" for severity, count in counts.items())
    return f"{'Passed' if report.passed else 'Failed'}: {found or 'no findings'}"


def measurements(report: ProbeReport) -> list[str]:
    budget = report.query_budget
    marks = {
        "full": report.reached.full,
        "partial": report.reached.partial,
        "zero": report.reached.zero,
    }
    return [
        f"Query budget: {f'{budget:,}, on test {report.budget_test}' if budget else 'none found'}",
        "Marks reached: " + ", ".join(f"{m} {'yes' if was else 'no'}" for m, was in marks.items()),
        f"Round trips a second: {report.host_rate:,} here, {report.judge_rate:,} on the judge",
        *([f"Silenced: {', '.join(report.skipped)}"] if report.skipped else []),
    ]


def queries(load: Load) -> str:
    return f"{'' if load.exact else '~' if load.finished else '>'}{load.queries:,}"


def _print_finding(console: Console, finding: Finding, shown: list[Proof]) -> None:
    heading = (f"{finding.severity} {finding.check}", _COLOURS[finding.severity])
    console.print(Text.assemble(heading, "  ", harmless(finding.message)))
    for proof in finding.proofs:
        console.print(
            Text.assemble(
                harmless(f"  Test {proof.test}, {proof.partner}: "),
                verdict_text(proof.verdict),
                (f"  {one_line(proof.comment, _COMMENT_CHARS)}", "dim"),
            )
        )
        if proof in shown:
            console.print("  The dialogue is above.", style="dim")
        else:
            print_passes(console, proof.transcripts, _FIRST_LINES, _LAST_LINES)
        shown.append(proof)
    console.print(Text.assemble(("  Fix: ", "bold"), finding.fix), end="\n\n")


def _print_loads(console: Console, report: ProbeReport) -> None:
    """The busiest tests, and every one that does not fit."""
    loads = sorted(report.loads, key=lambda load: -load.queries / load.limit_s)
    numeric = ("Queries", "Here", "On the judge", "Limit", "Keep")
    table = new_table("Busiest tests", *numeric, numeric=numeric)
    for rank, load in enumerate(loads):
        if rank < _MOST_LOADS or load.keep_share:
            times = (f"{seconds:.3f} s" for seconds in (load.host_s, load.judge_s))
            keep = f"{load.keep_share:.1%}" if load.keep_share else "all"
            table.add_row(harmless(load.test), queries(load), *times, f"{load.limit_s:g} s", keep)
    console.print(table)
