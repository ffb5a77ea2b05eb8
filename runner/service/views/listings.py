"""Tables of problems, submissions, schedules, tokens, workers and jobs."""

import contextlib
from collections.abc import Iterable, Sequence
from datetime import datetime

from rich.text import Text

from runner.model.rules import Verdict
from runner.service.records.operations import Counts, QueuedJob, Token, WorkerInfo
from runner.service.records.problems import ProblemVersion
from runner.service.records.schedules import Schedule
from runner.service.records.submissions import Judging, Submission
from runner.views.console import new_table, terminal, verdict_text
from runner.views.text import harmless, one_line
from runner.views.verdicts import points

_CELL_CHARS = 120


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]], empty: str = "") -> None:
    table = new_table(*headings)
    for row in rows:
        table.add_row(*map(_cell, row))
    if table.rows or empty:
        terminal().print(table if table.rows else empty)


def say(text: str = "") -> None:
    terminal().print(harmless(text), soft_wrap=True)


def print_problems(versions: Iterable[ProblemVersion]) -> None:
    rows = [
        (v.name, v.version, v.format, v.tests, v.max_score, f"{v.time_limit_ms:g} ms", v.added_at)
        for v in versions
    ]
    headings = ("Problem", "Version", "Format", "Tests", "Points", "Time limit", "Added")
    print_table(headings, rows, "No problems. `pipejudge problem add` stores one.")


def print_submissions(submissions: Iterable[Submission]) -> None:
    rows = [
        (s.id, s.problem, s.submitter, s.contest, s.submitted_at, s.verdict or s.stage, s.score)
        for s in submissions
    ]
    headings = ("Submission", "Problem", "Submitter", "Contest", "Submitted", "Verdict", "Score")
    print_table(headings, rows, "No submissions.")


def print_judgings(judgings: Iterable[Judging]) -> None:
    rows = [
        (
            f"{j.id}{' (current)' * j.current}",
            *(j.rejudge, j.problem_version, j.judged_at, j.verdict, j.score, j.tests_reused),
        )
        for j in judgings
    ]
    headings = ("Judging", "Rejudge", "Version", "Judged", "Verdict", "Score", "Tests reused")
    print_table(headings, rows)


def print_schedules(schedules: Iterable[Schedule]) -> None:
    rows = [
        (
            s.name,
            f"{s.cron} ({s.time_zone})" if s.cron else "once",
            "paused" if s.paused else s.next_at,
            "applied" if s.auto_apply else "staged",
            s.last_outcome,
        )
        for s in schedules
    ]
    print_table(("Schedule", "When", "Next", "Results", "Comment"), rows, "No schedules.")


def print_tokens(tokens: Iterable[Token]) -> None:
    rows = [(token.name, token.role, token.submitter, token.created_at) for token in tokens]
    print_table(("Token", "Role", "Submitter", "Created"), rows, "No tokens.")


def print_queue(counts: Counts, workers: Iterable[WorkerInfo], jobs: Iterable[QueuedJob]) -> None:
    print_table(
        ("Worker", "Cores", "Jobs", "Seen", "Comment"),
        [(w.id, w.cores, w.running, w.seen_at, w.trouble if w.alive else "dead") for w in workers],
        "No workers. `pipejudge worker` or `pipejudge serve` starts one.",
    )
    say(
        f"\n{counts.running} running; queued: {counts.queued_live} live, "
        f"{counts.queued_background} for rejudges and imports."
    )
    print_table(
        ("Submission", "Problem", "Submitter", "Rejudge", "Queued", "Worker"),
        [(j.submission, j.problem, j.submitter, j.rejudge, j.queued_at, j.worker) for j in jobs],
    )


def _cell(value: object) -> Text:
    if isinstance(value, Verdict):
        return verdict_text(value)
    if isinstance(value, datetime):
        # Year 1 stands for "unknown" in some exports, and has no local time west of Greenwich.
        with contextlib.suppress(OverflowError, ValueError):
            value = value.astimezone()
        return Text(value.strftime("%Y-%m-%d %H:%M %Z"))
    if isinstance(value, float):
        return Text(points(value))
    return Text("-" if value is None else one_line(str(value), _CELL_CHARS))
