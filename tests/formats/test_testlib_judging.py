"""Eolymp and Polygon packages in the sandbox: generators, passes, files, drivers and scores."""

import json

import pytest

from runner import Options
from runner.model.rules import Verdict
from tests.formats.loading import load
from tests.support import EXAMPLES, c, pipejudge_json, program, python

ECHO = c('printf("%d\\n", hear());')
DOUBLE = "print(2 * int(input()))"
# The test is the percentage to give, or -1 for a wrong answer.
PERCENT_CHECKER = r"""
#include <stdio.h>
int main(int argc, char **argv) {
    int percent;
    fscanf(fopen(argv[2], "r"), "%d", &percent);
    fprintf(stderr, "points %d", percent);
    return percent < 0 ? 1 : percent == 100 ? 0 : 7;
}
"""


def source(path):
    kind = "python.3" if path.endswith(".py") else "c.gcc"
    return f'<source path="{path}" type="{kind}"/>'


def main_solution(path):
    return f'<solutions><solution tag="main">{source(path)}</solution></solutions>'


def polygon(files, *, tests="<test/>", groups="", judging="", assets="", listed=""):
    manifest = f"""<problem><judging {judging}><testset name="tests">
        <input-path-pattern>%d</input-path-pattern><answer-path-pattern>%d.a</answer-path-pattern>
        <tests>{tests}</tests><groups>{groups}</groups></testset></judging>
        <files>{listed}</files><assets>{assets}</assets></problem>"""
    return load(files | {"problem.xml": manifest})


@pytest.mark.parametrize(
    ("example", "scores"), [("eolymp", [100, 65, 30]), ("polygon", [100, 50, 20])]
)
def test_the_examples_verify(example, scores):
    status, report = pipejudge_json("verify", EXAMPLES / example)
    assert [(s["status"], s["score"]) for s in report["solutions"]] == [("ok", n) for n in scores]
    assert status == 0


@pytest.mark.parametrize(
    ("first", "policy", "second", "scores"),
    [
        ([50, 100], "complete-group", [100, 100], [5, 5]),
        ([50, 100], "each-test", [100, 80], [5, 5]),
        ([100, 100], "each-test", [100, 80], [10, 9]),
        ([100, 100], "complete-group", [100, 80], [10, 8]),
        ([100, 0], "complete-group", [100, 100], [0, 0]),
        ([-1, 100], "each-test", [100, 100], [0, 0]),
    ],
)
def test_percentages_scale_a_group_and_cap_its_dependants(judge, first, policy, second, scores):
    files = {f"{n}{end}": f"{p}\n" for n, p in enumerate(first + second, 1) for end in ("", ".a")}
    places = [("a", 0), ("a", 10), ("b", 5), ("b", 5)]
    problem = polygon(
        files | {"check.c": PERCENT_CHECKER},
        tests="".join(f'<test group="{group}" points="{points}"/>' for group, points in places),
        groups=f"""<group name="a" points-policy="complete-group" feedback-policy="icpc"/>
            <group name="b" points-policy="{policy}">
            <dependencies><dependency group="a"/></dependencies></group>""",
        judging='treat-points-from-checker-as-percent="true"',
        assets=f"<checker>{source('check.c')}</checker>",
    )
    assert [group.score for group in judge.judge(problem, ECHO).groups] == scores


@pytest.mark.parametrize(
    ("given", "cost", "expected"),
    [
        (50, None, ("PARTIALLY_CORRECT", 0, 100)),
        (0, None, ("PARTIALLY_CORRECT", 0, 100)),
        (100, None, ("ACCEPTED", 100, 100)),
        (50, 80, ("PARTIALLY_CORRECT", 50, 80)),
        (50, 50, ("ACCEPTED", 50, 50)),
    ],
)
def test_points_are_not_full_marks_where_no_test_has_a_cost(judge, given, cost, expected):
    problem = polygon(
        {"1": str(given), "1.a": "", "check.c": PERCENT_CHECKER},
        assets=f"<checker>{source('check.c')}</checker>",
    )
    report = judge.judge(problem, ECHO, Options(test_cost=cost))
    assert (report.verdict, report.score, report.max_score) == expected
    assert ["--test-cost" in warning for warning in report.warnings] == [True] * (not report.score)


def test_a_solution_reads_and_writes_named_files(judge):
    problem = polygon({"1": "4\n", "1.a": "8\n"}, judging='input-file="a.in" output-file="a.out"')
    right = python("print(2 * int(open('a.in').read()), file=open('a.out', 'w'), flush=True)")
    assert judge.judge(problem, right).score == 100
    assert judge.judge(problem, python("print(8)")).verdict is Verdict.WRONG_ANSWER


def test_a_generator_may_write_several_tests_as_files(judge):
    generator = "for n in (1, 2): print(n, file=open(f'0{n}', 'w'), flush=True)"
    problem = polygon(
        {"files/many.py": generator, "1.a": "1", "2.a": "2"},
        tests='<test cmd="many" from-file="1"/><test cmd="many" from-file="2"/>',
        listed=f"<executables><executable>{source('files/many.py')}</executable></executables>",
    )
    assert judge.judge(problem, ECHO).verdict is Verdict.ACCEPTED


def test_the_main_solution_makes_answers_whatever_the_users_limits(judge):
    slow = "import time\nwhile time.process_time() < 0.4: pass\nprint(input())"
    problem = polygon({"1": "4\n", "main.py": slow}, assets=main_solution("main.py"))
    report = judge.judge(problem, ECHO, Options(limits={"cpu_ms": 200}))
    assert report.verdict is Verdict.ACCEPTED


def test_a_main_solution_that_fails_is_the_jurys_fault(judge):
    problem = polygon({"1": "4\n", "main.py": "exit(3)"}, assets=main_solution("main.py"))
    report = judge.judge(problem, ECHO)
    assert report.verdict is Verdict.SYSTEM_FAILURE
    assert "main.py" in report.message


def test_a_grader_is_compiled_with_every_solution(judge):
    grader = '#include <stdio.h>\nint f(int);\nint main() { printf("%d", f(4)); }'
    problem = polygon(
        {"1": "", "files/grader.c": grader, "main.c": "int f(int x) { return 2 * x; }"},
        assets=main_solution("main.c"),
        listed="""<resources><file path="files/grader.c" for-types="c.*">
            <assets><asset name="solution"/></assets></file></resources>""",
    )
    verdicts = [
        judge.judge(problem, program("f.c", f"int f(int x) {{ return {value}; }}")).verdict
        for value in ("x + x", "x")
    ]
    assert verdicts == [Verdict.ACCEPTED, Verdict.WRONG_ANSWER]


@pytest.mark.parametrize(
    ("runs", "answer"), [("", "18"), ("<runs><run>1</run><run>2</run></runs>", "19")]
)
def test_the_second_run_has_the_interactor_only_if_listed(judge, runs, answer):
    interactor = """import sys
print(open(sys.argv[1]).read().strip(), flush=True)
print(int(input()) + 1, file=open(sys.argv[2], "w"), flush=True)"""
    checker = "import sys\nsys.exit(int(open(sys.argv[2]).read()) != int(open(sys.argv[3]).read()))"
    problem = polygon(
        {"1": "4\n", "1.a": answer, "i.py": interactor, "c.py": checker},
        judging='run-count="2"',
        assets=f"<interactor>{source('i.py')}{runs}</interactor><checker>{source('c.py')}</checker>",
    )
    assert judge.judge(problem, python(DOUBLE)).verdict is Verdict.ACCEPTED


def eolymp(files, **fields):
    test = {
        "score": 100,
        "generator": {"script": "gen", "arguments": [4]},
        "answerGenerator": "ans",
    }
    manifest = {
        "scripts": {"gen": {"source": "gen.py"}, "ans": {"source": "ans.py"}},
        "testsets": [{"index": 1, "tests": [test]}],
    }
    scripts = {"gen.py": "import sys\nprint(sys.argv[1])", "ans.py": DOUBLE}
    return load(scripts | files | {"problem.json": json.dumps(manifest | fields)})


def test_an_answer_generator_reads_the_generated_input(judge):
    assert [judge.judge(eolymp({}), s).score for s in (python(DOUBLE), ECHO)] == [100, 0]


def test_a_generator_that_fails_is_named(judge):
    report = judge.judge(eolymp({"gen.py": "exit('no such shape')"}), ECHO)
    assert report.verdict is Verdict.SYSTEM_FAILURE
    assert "gen.py exited with code 1" in report.message
    assert "no such shape" in report.message


def test_after_two_runs_the_checker_gets_the_first_input_and_the_last_tout(judge):
    interactor = """import sys
print(open(sys.argv[1]).read().strip(), flush=True)
open(sys.argv[2], "w").write(input())"""
    checker = "import sys\nprint('ok', *(open(name).read().strip() for name in sys.argv[1:]))"
    problem = eolymp(
        {"i.py": interactor, "c.py": checker},
        type="INTERACTIVE",
        runCount=2,
        interactor={"source": "i.py"},
        checker={"source": "c.py"},
    )
    assert judge.judge(problem, python(DOUBLE)).tests[0].message == "4 16 8"


def test_a_python_checker_imports_the_module_beside_it(judge):
    files = {"checker.py": "import rule\nexit(rule.CODE)", "rule.py": "CODE = 0", "tests/1.in": "1"}
    assert judge.judge(load(files), ECHO).verdict is Verdict.ACCEPTED


def test_a_checker_that_uses_pc_is_warned_about(judge):
    files = {"checker.py": "print('partially correct (0) poor')", "tests/1.in": "1"}
    assert "quitp" in judge.judge(load(files), ECHO).warnings[0]
