"""Misnamed files in a plain folder, which must not be passed over in silence."""

import pytest

from runner import InputError, load_problem
from runner.formats.solution import load_solution
from tests.support import write_tree

FILES = {"interactor.py": "", "tests/1.in": ""}


@pytest.mark.parametrize(
    ("stray", "fix"),
    [("check.cpp", "checker.cpp"), ("checker", "checker.cpp"), ("tests/1.out", "1.ans")],
)
def test_a_file_that_would_change_verdicts_under_its_right_name(tmp_path, stray, fix):
    with pytest.raises(InputError, match=f"{stray}: .*{fix}"):
        load_problem(write_tree(tmp_path, FILES | {stray: ""}))


def test_the_same_files_do_no_harm_beside_the_real_ones(tmp_path):
    extra = dict.fromkeys(["checker.c", "check.py", "checker", "tests/1.ans", "tests/1.out"], "")
    assert load_problem(write_tree(tmp_path, FILES | extra)).checker.name == "checker.c"


def test_an_answer_with_no_input_is_pointed_out(tmp_path):
    [warning] = load_problem(write_tree(tmp_path, FILES | {"tests/2.ans": ""})).warnings
    assert "tests/2.ans" in warning


@pytest.mark.parametrize("stray", ["tests/in", "interactor.json", "interactor.dSYM/Info.plist"])
def test_a_stray_file_is_no_test_and_no_program(tmp_path, stray):
    problem = load_problem(write_tree(tmp_path, FILES | {stray: ""}))
    assert [test.name for test in problem.root.tests()] == ["1"]
    assert problem.interactor.name == "interactor.py"


def test_a_solution_whose_name_is_too_long_for_a_file():
    with pytest.raises(InputError, match="no such file"):
        load_solution("a" * 300)
