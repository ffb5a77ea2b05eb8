import contextlib
import gc
import threading
import time
import weakref
from concurrent.futures import ThreadPoolExecutor

from runner.judging.progress import Progress
from runner.judging.schedule import Schedule
from runner.model import problem, report
from runner.model.errors import CancelledError
from runner.model.files import MemoryFile
from runner.model.rules import Verdict


class OneSlot:
    size, is_warm = 1, True

    def __init__(self):
        self.thread = ThreadPoolExecutor(1)

    def submit(self, work):
        return self.thread.submit(work, None)


def group(name):
    tests = (problem.Test(name=n, group=name, index=1, input=MemoryFile()) for n in "123")
    return problem.Group(name=name, items=tuple(tests), stop=problem.Stop.ON_REJECTION)


def test_tests_after_a_stop_are_not_run_while_the_walk_is_behind():
    ran, pool = [], OneSlot()
    root = problem.Group(name="", items=(group("a"), group("b")))

    def judge_test(_, test, unwanted):
        if unwanted():
            raise CancelledError
        ran.append(test.path)
        verdict = Verdict.ACCEPTED if test.name == "1" else Verdict.WRONG_ANSWER
        return report.TestReport(name=test.name, group=test.group, verdict=verdict)

    with contextlib.closing(Schedule(pool, root, judge_test, Progress(), lambda: False)) as results:
        results.result(next(root.tests()))
        pool.thread.shutdown()
    assert ran == ["a/1", "a/2", "b/1", "b/2"]


def test_what_an_abandoned_test_held_is_freed_without_the_cycle_collector():
    pool, running, held = OneSlot(), threading.Event(), []
    root = problem.Group(name="", items=(group("a"),))

    def judge_test(_, test, unwanted):
        if test.name == "1":
            return report.TestReport(name=test.name, group=test.group, verdict=Verdict.ACCEPTED)
        output = threading.Event()
        held.append(weakref.ref(output))
        running.set()
        while not unwanted():
            time.sleep(0.001)
        raise CancelledError

    with contextlib.ExitStack() as stack:
        gc.disable()
        stack.callback(gc.enable)
        with contextlib.closing(Schedule(pool, root, judge_test, Progress(), bool)) as results:
            results.result(next(root.tests()))
            running.wait()
        pool.thread.shutdown()
        assert {output() for output in held} == {None}
