"""Runs tests ahead of the scoring walk, which asks for their results in order."""

import concurrent.futures
import time
from collections.abc import Callable, Iterable
from concurrent.futures import Future

from msgspec.structs import replace

from runner.judging.progress import Progress
from runner.model.facts import Facts
from runner.model.files import MIB, File
from runner.model.problem import Group, Test
from runner.model.report import TestReport
from runner.model.rules import Verdict
from runner.model.score import ends_group
from runner.sandbox.pool import Pool
from runner.sandbox.slot import Slot
from runner.sandbox.watch import Cancelled

JudgeTest = Callable[[Slot, Test, Cancelled], TestReport]

# Enough that one slow test does not idle the other slots for long.
_AHEAD_PER_SLOT = 16
# The longest that a result waits for those behind it.
_BATCH_S = 0.03
# Starting a second slot takes about this long, so a job that ends sooner is better off without.
_SECOND_SLOT_AFTER_S = 0.3
# The first test also starts the first slot.
_FIRST_TEST_S = 1
_FEW_TESTS = 50
# Keeps the report of a talkative solution on many tests within memory.
_TEXT_BUDGET_CHARS = 16 * MIB
_CHARS_PAST_BUDGET = 256
_CHARS_PER_MESSAGE = 100


class Schedule:
    """The Results of runner.model.score. Close it, so that nothing is left running."""

    def __init__(
        self,
        pool: Pool,
        root: Group,
        judge_test: JudgeTest,
        progress: Progress,
        cancelled: Cancelled,
    ) -> None:
        self._pool, self._judge_test = pool, judge_test
        self._progress, self._cancelled = progress, cancelled
        tests = list(root.tests())
        self._upcoming = iter(tests)
        self._places = {
            item.path: (group, position)
            for group in (root, *root.groups())
            for position, item in enumerate(group.items)
            if isinstance(item, Test)
        }
        self._ends: dict[int, int] = {}
        """By a group's id: a position past which the walk will not go."""
        self._started: dict[str, Future[TestReport]] = {}
        self._settled: set[str] = set()
        self._abandoned: list[Future[TestReport]] = []
        patient = len(tests) <= _FEW_TESTS and not pool.is_warm
        self._widen_at = time.monotonic() + (_FIRST_TEST_S if patient else 0)
        self._text_chars = 0

    def result(self, test: Test) -> TestReport:
        future = self._start(test)
        if (patience_s := self._widen_at - time.monotonic()) > 0:
            concurrent.futures.wait([future], patience_s)
        if time.monotonic() >= self._widen_at:
            self._run_ahead()
            if not future.done():
                self._await_batch()
        report = self._within_budget(future.result())
        self._widen_at = min(self._widen_at, time.monotonic() + _SECOND_SLOT_AFTER_S)
        del self._started[test.path]
        self._settled.add(test.path)
        self._progress.tested(report)
        return report

    def skip(self, tests: Iterable[Test]) -> list[TestReport]:
        reports = []
        for test in tests:
            self._abandon(test.path)
            reports.append(
                TestReport(
                    name=test.name, group=test.group, verdict=Verdict.SKIPPED, cost=test.cost
                )
            )
            self._progress.tested(reports[-1])
        return reports

    def close(self) -> None:
        for path in list(self._started):
            self._abandon(path)
        concurrent.futures.wait(self._abandoned)
        # Their tracebacks lead back here, and such a cycle would keep temporary files open.
        self._abandoned.clear()

    def _start(self, test: Test) -> Future[TestReport]:
        path = test.path
        group, position = self._places[path]

        def unwanted() -> bool:
            past_end = position > self._ends.get(id(group), position)
            return past_end or path in self._settled or self._cancelled()

        def run(slot: Slot) -> TestReport:
            report = self._judge_test(slot, test, unwanted)
            # Said here, since the walk may be far behind, waiting for a slow test or a grader.
            if ends_group(group, report):
                self._ends[id(group)] = min(position, self._ends.get(id(group), position))
            return report

        if path not in self._started:
            self._started[path] = self._pool.submit(run)
            # The report needs these hashes, and this thread has time while the slots are busy.
            _ = [data.digest for data in (test.input, test.answer) if isinstance(data, File)]
        return self._started[path]

    def _run_ahead(self) -> None:
        while len(self._started) < self._pool.size * _AHEAD_PER_SLOT:
            test = next(self._upcoming, None)
            if test is None:
                return
            if test.path not in self._settled:
                self._start(test)

    def _await_batch(self) -> None:
        """Waking for each short test would take the GIL just as its slot starts the next."""
        started = list(self._started.values())
        concurrent.futures.wait([started[len(started) // 2]], _BATCH_S)

    def _abandon(self, path: str) -> None:
        self._settled.add(path)
        future = self._started.pop(path, None)
        if future and not future.cancel():
            self._abandoned.append(future)

    def _within_budget(self, report: TestReport) -> TestReport:
        sides = (report.solution, report.interactor, report.checker)
        self._text_chars += len(report.tout) + sum(len(side.stderr) for side in sides if side)
        messages = [m for part in report.transcripts for m in (*part.head, *part.tail)]
        self._text_chars += sum(len(message.data) + _CHARS_PER_MESSAGE for message in messages)
        if self._text_chars <= _TEXT_BUDGET_CHARS:
            return report
        if report.verdict is Verdict.ACCEPTED:
            report = replace(report, transcripts=())
        solution, interactor, checker = map(_shortened, sides)
        tout = report.tout[:_CHARS_PAST_BUDGET]
        return replace(report, tout=tout, solution=solution, interactor=interactor, checker=checker)


def _shortened(facts: Facts | None) -> Facts | None:
    return facts and replace(facts, stderr=facts.stderr[:_CHARS_PAST_BUDGET])
