import pytest

from runner import Judge, Options
from runner.formats import load_problem
from runner.model.rules import Verdict
from tests.support import C_PRELUDE, EXAMPLES, c, python, write_tree

LEGACY = "validation: custom\nlimits: {time_limit: 2}\n"
NEW = "problem_format_version: 2025-09\nlimits: {time_limit: 2}\n"
ECHO = c('printf("%d\\n", hear());')

# Its flags are pairs of a feedback file and its text. It exits with what the solution printed.
OBEDIENT = r"""
int main(int argc, char **argv) {
    if (chdir(argv[3])) return 1;
    for (int i = 4; i < argc; i += 2) fputs(argv[i + 1], fopen(argv[i], "w"));
    return hear();
}
"""

# Counts down from the input, and adds each of the solution's replies to the judge's message.
COUNTDOWN = r"""
int main(int argc, char **argv) {
    int n;
    if (fscanf(fopen(argv[1], "r"), "%d", &n) != 1 || chdir(argv[3])) return 1;
    printf("%d\n", n), fflush(stdout);
    fprintf(fopen("judgemessage.txt", "a"), "%d ", hear());
    if (n > 1) fprintf(fopen("nextpass.in", "wx"), "%d\n", n - 1);
    return 42;
}
"""


@pytest.fixture
def make(tmp_path):
    def write(manifest, tests, validator=None, files=None):
        tree = {
            f"data/{name}.{end}": f"{n}\n" for name, n in tests.items() for end in ("in", "ans")
        }
        if validator:
            tree["output_validator/v.c"] = C_PRELUDE + validator
        return load_problem(
            write_tree(tmp_path, {"problem.yaml": manifest, **tree, **(files or {})})
        )

    return write


@pytest.mark.parametrize(
    ("code", "verdict"),
    [(42, Verdict.ACCEPTED), (43, Verdict.WRONG_ANSWER), (0, Verdict.SYSTEM_FAILURE)],
)
def test_exit_codes_and_messages(judge, make, code, verdict):
    flags = "validator_flags: judgemessage.txt secret teammessage.txt hint"
    [test] = judge.judge(make(LEGACY + flags, {"secret/1": code}, OBEDIENT), ECHO).tests
    assert (test.verdict, test.team_message) == (verdict, "hint")
    assert test.message.endswith("secret")


@pytest.mark.parametrize(
    ("feedback", "expected"),
    [
        ("", (Verdict.ACCEPTED, 100)),
        ("score.txt, 25", (Verdict.PARTIALLY_CORRECT, 25)),
        ("score_multiplier.txt, 0.4", (Verdict.PARTIALLY_CORRECT, 40)),
        ("score.txt, 101", (Verdict.SYSTEM_FAILURE, None)),
        ("score.txt, nan", (Verdict.SYSTEM_FAILURE, None)),
        ("score.txt, 1, score_multiplier.txt, 1", (Verdict.SYSTEM_FAILURE, None)),
    ],
)
def test_new_scores(judge, make, feedback, expected):
    files = {"data/secret/test_group.yaml": f"output_validator_args: [{feedback}]"}
    report = judge.judge(make(NEW + "type: scoring", {"secret/1": 42}, OBEDIENT, files), ECHO)
    assert (report.verdict, report.score) == expected


@pytest.mark.parametrize(
    ("code", "feedback", "expected"),
    [
        (42, "score.txt, 250", (Verdict.ACCEPTED, 250)),
        (42, "score.txt, 0", (Verdict.ACCEPTED, 0)),
        (43, "", (Verdict.WRONG_ANSWER, 0)),
        (42, "", (Verdict.SYSTEM_FAILURE, None)),
        (42, "score.txt, -1", (Verdict.SYSTEM_FAILURE, None)),
        (42, "score_multiplier.txt, 1", (Verdict.SYSTEM_FAILURE, None)),
    ],
)
def test_an_unbounded_test_needs_its_score(judge, make, code, feedback, expected):
    settings = f"max_score: unbounded\noutput_validator_args: [{feedback}]"
    files, tests = {"data/secret/test_group.yaml": settings}, {"sample/1": 42, "secret/1": code}
    report = judge.judge(make(NEW + "type: scoring", tests, OBEDIENT, files), ECHO)
    assert (report.verdict, report.score) == expected
    assert report.tests[0].verdict is Verdict.ACCEPTED


def test_an_unbounded_test_with_no_validator_loads_but_cannot_be_scored(judge, tmp_path):
    files = {
        "problem.yaml": NEW + "type: scoring\nlimits: {time_limit: 1}",
        "data/secret/test_group.yaml": "max_score: unbounded",
        "data/secret/1.in": "",
        "data/secret/1.ans": "",
    }
    report = judge.judge(write_tree(tmp_path, files), c(""))
    assert report.verdict is Verdict.SYSTEM_FAILURE
    assert "wrote no score.txt" in report.message
    assert "needs an output validator" in report.warnings[0]


def test_a_grader_turns_a_count_into_points(judge, make):
    grader = c('double x; scanf("AC %lf", &x); printf("AC %f", atof(argv[1]) / x);')
    files = {
        "graders/g.c": grader.files[grader.entry].read(),
        "data/secret/testdata.yaml": "grading: custom\ngrader_flags: 30000\nrange: 0 100\n"
        "output_validator_flags: score.txt 500",
    }
    report = judge.judge(make(LEGACY + "type: scoring", {"secret/1": 42}, OBEDIENT, files), ECHO)
    assert (report.verdict, report.score, report.max_score) == (Verdict.PARTIALLY_CORRECT, 60, 100)
    assert report.tests[0].points == 500


@pytest.mark.parametrize("kind", ["multi-pass", "[interactive, multi-pass]"])
def test_passes_share_the_feedback_folder_up_to_their_limit(judge, make, kind):
    problem = make(NEW + f"type: {kind}", {"secret/1": 2, "secret/2": 3}, COUNTDOWN)
    within, over = judge.judge(problem, ECHO).tests
    assert (within.verdict, within.message) == (Verdict.ACCEPTED, "2 1")
    assert over.verdict is Verdict.SYSTEM_FAILURE
    assert "more than 2 passes" in over.message


def test_a_validator_may_build_itself(judge, make):
    files = {
        "output_validator/build": "#!/bin/sh\ncc v.c -o v\n",
        "output_validator/run": '#!/bin/sh\nexec "$(dirname "$0")/v" "$@"\n',
    }
    report = judge.judge(make(NEW, {"secret/1": 42, "secret/2": 43}, OBEDIENT, files), ECHO)
    assert [test.verdict for test in report.tests] == [Verdict.ACCEPTED, Verdict.WRONG_ANSWER]


def test_a_driver_starts_the_solution_with_the_tests_arguments_and_files(judge, make):
    files = {
        "include/python3/main.py": "import solution, sys\nprint(solution.read(sys.argv[1]))",
        "data/secret/1.yaml": "args: [seven.txt]",
        "data/secret/1.files/seven.txt": "7",
    }
    solution = python("def read(name): return open(name).read()")
    report = judge.judge(make(NEW, {"secret/1": 7}, files=files), solution)
    assert (report.verdict, report.runtime[-4:]) == (Verdict.ACCEPTED, "pypy")


def test_identical_tests_run_once_and_pay_their_own_costs(judge, make):
    files = {f"data/secret/{cost}/testdata.yaml": f"accept_score: {cost}" for cost in (1, 2, 4)}
    tests = {"secret/1/a": 5, "secret/2/b": 5, "secret/4/c": 6}
    stamp = 'struct timespec t; clock_gettime(0, &t); fprintf(stderr, "%ld", t.tv_nsec);'
    solution = c(stamp + 'printf("%d", hear());', before="#include <time.h>")
    report = judge.judge(
        make("type: scoring\nlimits: {time_limit: 2}", tests, files=files), solution
    )
    assert [(t.points, t.reused) for t in report.tests] == [(1, False), (2, True), (4, False)]
    first, twin, other = (test.solution.stderr for test in report.tests)
    assert first == twin != other


def test_identical_dialogues_run_once(judge, make):
    problem = make(NEW + "type: interactive", {"secret/1": 1, "secret/2": 1}, COUNTDOWN)
    report = judge.judge(problem, ECHO)
    assert (report.verdict, [t.reused for t in report.tests]) == (Verdict.ACCEPTED, [False, True])


def test_skipped_tests_are_the_same_with_any_jobs(judge, make):
    codes = {"sample/1": 42, "secret/1": 42, "secret/2": 43, "secret/3": 0, "secret/4": 42}
    problem = make(LEGACY, codes, OBEDIENT)
    with Judge(jobs=1) as serial:
        reports = [each.judge(problem, ECHO) for each in (serial, judge)]
    for report in reports:
        assert (report.verdict, report.score, report.max_score) == (Verdict.WRONG_ANSWER, 0, 100)
        assert [test.verdict[0] for test in report.tests] == list("AAWSS")
        assert [test.solution for test in report.tests[3:]] == [None, None]


def test_a_missing_time_limit_is_derived_once_from_all_tests(judge, make, tmp_path):
    spin = 'int n = hear(); while (clock() < n * 1000); printf("%d", n);'
    source = f"// {tmp_path}\n#include <time.h>\n{C_PRELUDE}int main() {{ {spin} }}"
    manifest = "limits: {time_multiplier: 20, time_resolution: 3}"
    problem = make(
        manifest, {"secret/1": 1, "secret/2": 160}, files={"submissions/accepted/a.c": source}
    )
    first = judge.judge(problem, ECHO, Options(tests=("1",)))
    assert first.limits.cpu_ms == 6000
    assert "states no time limit" in first.warnings[0]
    assert judge.judge(problem, ECHO).warnings == first.warnings
    assert judge.judge(problem, ECHO, Options(limits={"cpu_ms": 500})).warnings == ()


def test_the_example_under_another_judges_rules(judge):
    folder = EXAMPLES / "kattis"
    solution = folder / "submissions/partially_accepted/halves.c"
    assert judge.judge(folder, solution, Options(rules="standard")).score == 65
