"""Telling a class's folder from one solution in several files."""

import pytest

from runner.judging.class_folder import holds_many_solutions
from tests.support import write_tree

MAIN = "int main() {}"
JAVA_MAIN = "public static void main(String[] a) {}"


@pytest.mark.parametrize(
    ("files", "many"),
    [
        ({"a.py": "", "b.py": ""}, True),
        ({"a.py": "", "echo.py": "", "solution.py": "# my solution uses echo"}, True),
        ({"a.c": MAIN, "b.c": MAIN, "empty.c": ""}, True),
        ({"a.py": "", "b.cpp": MAIN}, True),
        ({"one/main.c": MAIN, "two/main.c": MAIN}, True),
        ({"A.java": JAVA_MAIN, "B.java": JAVA_MAIN}, True),
        ({"main.py": "", "__init__.py": ""}, False),
        ({"main.py": "from helper import x", "helper.py": ""}, False),
        ({"main.js": "const h = require('./helper')", "helper.js": ""}, False),
        ({"main.c": MAIN, "helper.c": "int help() {}", "notes.txt": ""}, False),
        ({"A.java": JAVA_MAIN + "B.go();", "B.java": JAVA_MAIN}, False),
    ],
)
def test_a_folder_holds_many_if_two_sources_start_a_program(judge, tmp_path, files, many):
    assert holds_many_solutions(judge, write_tree(tmp_path, files)) is many
