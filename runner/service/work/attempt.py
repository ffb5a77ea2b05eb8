"""One attempt at one job: load what it needs, and judge it."""

import threading
import time

from msgspec.structs import replace

from runner.judging.judge import Judge
from runner.judging.progress import Progress
from runner.model.errors import InputError
from runner.model.files import MIB
from runner.model.problem import Program
from runner.model.report import TestReport
from runner.service.library import Library
from runner.service.outline import outline
from runner.service.records.submissions import JobProgress
from runner.service.store import judgings, problems, rejudges, submissions
from runner.service.store import tables as t
from runner.service.store.database import Row
from runner.service.store.judgings import Result
from runner.service.work.runs import Runs
from runner.views.text import one_line

_STATUS_CHARS = 200


class Attempt(Progress):
    def __init__(self, library: Library, job: Row, machinery: str) -> None:
        self.job = job
        self.cancel = threading.Event()
        self.progress = JobProgress()
        self._library, self._machinery = library, machinery

    def run(self, judge: Judge) -> list[Result]:
        """One result for each repeat, with its files stored. Raises CancelledError, StoreError."""
        repeat, reusable = 1, None
        with self._library.database.read() as connection:
            submission = submissions.row(connection, self.job.submission_id)
            if self.job.rejudge_id is None:
                version_id = problems.latest(connection, submission.problem).id
            else:
                item = rejudges.item(connection, self.job)
                request = rejudges.request(rejudges.row(connection, self.job.rejudge_id))
                version_id, repeat = item.version_id, request.repeat
                reusable = None if request.full or repeat > 1 else item.old_judging_id
        solution = Program(
            name=submission.entry or f"submission {submission.id}",
            files=self._library.files.owned_by(t.source_files, submission.id),
            entry=submission.entry,
        )
        results: list[Result] = []
        while len(results) < repeat and not (results and results[-1].failed):
            runs = self._runs(reusable, keep=not results)
            try:
                results.append(self._judge(judge, version_id, solution, submission.runtime, runs))
            except InputError as error:
                # It was accepted once, so this worker differs: it may lack a runtime.
                results.append(Result.failure(str(error)))
        return results

    def status(self, text: str) -> None:
        self.progress = replace(self.progress, status=one_line(text, _STATUS_CHARS))

    def planned(self, tests: int) -> None:
        self.progress = JobProgress(tests_total=tests)

    def tested(self, test: TestReport) -> None:  # noqa: ARG002
        self.progress = replace(self.progress, tests_done=self.progress.tests_done + 1)

    def _runs(self, reusable: int | None, *, keep: bool) -> Runs:
        budget_bytes = self._library.settings.kept_runs_mib * MIB if keep else 0
        if reusable is None:
            return Runs(self._machinery, b"", {}, budget_bytes)
        with self._library.database.read() as connection:
            earlier = judgings.runs(connection, reusable)
        files = self._library.files.owned_by(t.run_files, reusable)
        return Runs(self._machinery, earlier, files, budget_bytes)

    def _judge(
        self, judge: Judge, version_id: int, solution: Program, runtime: str, runs: Runs
    ) -> Result:
        edition = self._library.edition(version_id)
        started = time.perf_counter()
        with edition.options(runtime) as options:
            report = judge.judge(
                edition.problem, solution, options, progress=self, cancel=self.cancel, memo=runs
            )
        duration_ms = (time.perf_counter() - started) * 1000
        self._library.files.put(runs.files.values())
        return Result(
            outline=outline(report, edition.test_limits),
            message=report.message,
            report=report,
            version_id=version_id,
            duration_ms=round(duration_ms, 1),
            runs=runs.packed(),
            run_files=runs.files,
        )
