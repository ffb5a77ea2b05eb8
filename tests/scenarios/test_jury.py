"""What the interactor and the checker are given, and what their results mean."""

import pytest

from runner import Options
from tests.support import EXAMPLES, c, program, python, write_tree

SOLVE = c("solve();")


def checker_that(says, code=7):
    return python(f"print({says!r}, file=sys.stderr); sys.exit({code})", name="checker.py")


@pytest.mark.parametrize(
    ("checker", "verdict", "score"),
    [
        (checker_that("ok", 0), "ACCEPTED", 100),
        (checker_that("no", 1), "WRONG_ANSWER", 0),
        (checker_that("unread", 2), "WRONG_ANSWER", 0),
        (checker_that("broken", 3), "SYSTEM_FAILURE", None),
        (checker_that("points 12.5"), "PARTIALLY_CORRECT", 12.5),
        (checker_that("points -1"), "PARTIALLY_CORRECT", 0),
        (checker_that("points nan"), "SYSTEM_FAILURE", None),
    ],
)
def test_the_checker_decides_the_points(judged, checker, verdict, score):
    report = judged(SOLVE, checker=checker)
    assert (report.verdict, report.score) == (verdict, score)


@pytest.mark.parametrize(
    "writes",
    [
        [(2, "points 5"), (1, "0 queries")],
        [(1, "points 5"), (2, "0 queries")],
        [(1, "points 5"), (2, "gave points for part A")],
        [(1, "checked"), (2, "points 5")],
        [(2, "points "), (1, "7 queries"), (2, "5")],
        [(1, "points 3 and 4 coincide\n"), (2, "points 5\n")],
    ],
)
def test_a_checkers_two_streams_never_run_together(judged, writes):
    source = f"for fd, text in {writes}: os.write(fd, text.encode())\nsys.exit(7)"
    report = judged(SOLVE, checker=python(source, name="checker.py"))
    assert report.score == 5
    assert all(text in report.tests[0].checker.stderr for _, text in writes)


@pytest.mark.parametrize("stream", ["stdout", "stderr"])
def test_a_checker_may_print_more_than_a_tout_holds(judged, stream):
    source = f"print('debug\\n' * 600000, 'points 5', file=sys.{stream}); sys.exit(7)"
    report = judged(SOLVE, checker=python(source, name="checker.py"), limits={"tout_mib": 1})
    assert (report.verdict, report.score) == ("PARTIALLY_CORRECT", 5)


def test_points_over_the_cost_are_clamped_with_a_warning(judged):
    report = judged(SOLVE, checker=checker_that("points 100"), tests=4)
    assert (report.score, report.tests[0].points, report.tests[0].raw_points) == (100, 25, 100)
    [warning] = report.warnings
    assert "TEST_COST" in warning


@pytest.mark.parametrize(
    "body",
    [
        "return 2;",
        "return 7;",
        "abort();",
        'return symlink("/etc/passwd", argv[2]);',
        "return mkfifo(argv[2], 0600);",
    ],
)
def test_an_interactor_that_fails_is_a_system_failure(judged, body):
    report = judged(c(""), interactor=c(body, "#include <sys/stat.h>", name="interactor.c"))
    assert (report.verdict, report.score) == ("SYSTEM_FAILURE", None)


def test_a_jury_program_that_does_not_compile_is_named(judged):
    report = judged(SOLVE, checker=program("checker.c", "nonsense"))
    assert report.verdict == "SYSTEM_FAILURE"
    assert report.message.startswith("checker.c does not compile")


def test_arguments_files_and_environment(judge, tmp_path):
    shared = """
import os, sys
test, tout, answer = sys.argv[1:]
for names, text in (
    ([test, "input.txt", os.environ["INPUT_FILE"]], b"5\\n"),
    ([answer, "answer.txt", os.environ["ANSWER_FILE"]], b"ten\\n"),
):
    assert all(open(name, "rb").read() == text for name in names)
wanted = {"EOLYMP": "1", "TEST_COST": "2.5", "TEST_INDEX": "1", "TEST_GROUP": "1", "TEST_ID": "a b"}
assert wanted.items() <= os.environ.items()
"""
    files = {
        "tests/a b.in": b"\xef\xbb\xbf5\r\n",
        "tests/a b.ans": b"ten\r\n",
        "interactor.py": shared + "open('output.txt', 'w').write('noted')",
        "checker.py": shared + "assert open(tout).read() == 'noted'",
    }
    solution = python("assert not any(name.startswith('TEST_') for name in os.environ)")
    report = judge.judge(write_tree(tmp_path, files), solution, Options(test_cost=2.5))
    assert (report.verdict, report.score, report.tests[0].tout) == ("ACCEPTED", 2.5, "noted")


def test_with_no_answer_the_checker_gets_the_input_in_its_place(judged):
    interactor = python("assert len(sys.argv) == 3", name="interactor.py")
    source = "assert [open(name).read() for name in sys.argv[1:]] == ['1\\n', '', '1\\n']"
    report = judged(c(""), interactor=interactor, checker=python(source, name="checker.py"))
    assert report.verdict == "ACCEPTED"


def test_with_no_answer_only_the_checkers_environment_names_one(judged):
    interactor = python("assert os.environ['ANSWER_FILE'] == ''", name="interactor.py")
    checker = python("assert open(os.environ['ANSWER_FILE']).read() == '1\\n'", name="checker.py")
    assert judged(c(""), interactor=interactor, checker=checker).verdict == "ACCEPTED"


def test_the_checker_gets_all_of_a_large_tout_and_the_report_its_start(judged):
    interactor = python("open(sys.argv[2], 'w').write('ab' * 1500000)", name="interactor.py")
    checker = python("assert open(sys.argv[2]).read() == 'ab' * 1500000", name="checker.py")
    [test] = judged(c(""), interactor=interactor, checker=checker).tests
    assert (test.verdict, test.tout) == ("ACCEPTED", "ab" * 32768)


@pytest.mark.parametrize("body", ["", 'puts("? five");', 'puts("\\xff");'])
def test_stock_testlib_calls_garbage_and_early_eof_wrong(judge, body):
    assert judge.judge(EXAMPLES / "plain", c(body)).verdict == "WRONG_ANSWER"
