"""The tests and groups of one testset of `problem.xml`."""

import re

from msgspec.structs import replace

from runner.formats.field import Field
from runner.formats.package import Package
from runner.formats.polygon.programs import Programs
from runner.formats.stated import (
    MOST_POINTS,
    check_dependencies,
    check_test_count,
    inner_path,
    without_empty,
)
from runner.model.files import MIB, CleanText, File
from runner.model.problem import Group, Points, Program, Scoring, Stop, Test, Unlock

_NO_GROUP = "tests"
_SCORING = {"each-test": Scoring.SUM, "complete-group": Scoring.ALL}
_PATTERN = re.compile(r"[^%]*%\d{0,2}d[^%]*")
_ASKS_FOR_GROUP = re.compile(rb"\bchecker\s*\.\s*(group|testset)\s*\(")


def read_groups(
    package: Package, judging: Field, testset: Field, programs: Programs
) -> tuple[Group, ...]:
    percent = judging["treat-points-from-checker-as-percent"].flag()
    tests: dict[str, list[Test]] = {}
    for test in _tests(package, testset, programs, Points.PERCENT if percent else Points.ABSOLUTE):
        tests.setdefault(test.group, []).append(test)
    declared = {field["name"].text(): field for field in testset["groups"]["group"].items()}
    needs = {
        name: [needed["group"] for needed in field["dependencies"]["dependency"].items()]
        for name, field in declared.items()
    }
    check_dependencies({name: needs.get(name, []) for name in tests | declared})
    groups = []
    for name in tests | declared:
        group = Group(
            name=name,
            items=tuple(tests.get(name, ())),
            dependencies=tuple(needed.text() for needed in needs.get(name, ())),
            unlock=Unlock.LEAST_SHARE if percent else Unlock.ALL_ACCEPTED,
        )
        groups.append(_with_policy(group, declared[name]) if name in declared else group)
    if not percent and not any(test.cost for group in groups for test in group.tests()):
        groups = list(map(_unscaled, groups))
    return without_empty(groups)


def _unscaled(group: Group) -> Group:
    return replace(group, items=tuple(replace(t, points=Points.UNSCALED) for t in group.tests()))


def _with_policy(group: Group, field: Field) -> Group:
    field.refuse_misspelt(("points", "points-policy", "feedback-policy", "dependencies"))
    scoring = field["points-policy"].choice(_SCORING, Scoring.SUM)
    tests = tuple(group.tests())
    if not any(test.cost for test in tests):
        points = field["points"].number(0, least=0, most=MOST_POINTS)
        tests = tuple(replace(test, cost=points / len(tests)) for test in tests)
    # The feedback policy only hides results, so a test is skipped only where it cannot score.
    forfeits = scoring is Scoring.ALL and group.unlock is not Unlock.LEAST_SHARE
    stops = forfeits and field["feedback-policy"].text("").lower() == "icpc"
    stop = Stop.ON_REJECTION if stops else Stop.NEVER
    return replace(group, items=tests, scoring=scoring, stop=stop)


def _tests(package: Package, testset: Field, programs: Programs, points: Points) -> list[Test]:
    listed, stated_count = testset["tests"]["test"], testset["test-count"]
    count = stated_count.integer(len(listed.items()))
    check_test_count(stated_count, count)
    # The count alone will do, when every test is a file.
    fields = listed.items() or [listed] * count
    if len(fields) != count:
        raise stated_count.error(f"The testset lists {len(fields)} tests.")
    tells_group = _asks_for_group(programs.checker)
    tests = []
    for index, field in enumerate(fields, 1):
        field.refuse_misspelt(("cmd", "group", "points"))
        input_path, test_input = _stored(package, testset["input-path-pattern"], index)
        if not test_input and not field["cmd"]:
            raise package.error(input_path, f"is missing, and test {index} has no generator.")
        answer_path, answer = _stored(package, testset["answer-path-pattern"], index)
        if not answer and not programs.main_answer and not programs.interactor:
            raise package.error(answer_path, "is missing, and no solution has the tag `main`.")
        group = field["group"].text("")
        place = ("--testset", testset["name"].text(_NO_GROUP), *("--group", group) * bool(group))
        tests.append(
            Test(
                name=str(index),
                group=group or _NO_GROUP,
                index=index,
                input=test_input or programs.generator(field["cmd"], field["from-file"].text("")),
                answer=answer or programs.main_answer,
                cost=field["points"].number(0, least=0, most=MOST_POINTS),
                points=points,
                checker_arguments=place if tells_group else (),
            )
        )
    return tests


def _stored(package: Package, pattern: Field, index: int) -> tuple[str, File | None]:
    template = inner_path(pattern.text())
    if not template or not _PATTERN.fullmatch(template):
        raise pattern.error("It must be a path inside the package with one %d, as in tests/%02d.")
    file = package.find(template % index)
    return template % index, file and CleanText(file)


def _asks_for_group(checker: object) -> bool:
    """Only then is it told: an older testlib takes further arguments for a report's file."""
    sources = checker.files.values() if isinstance(checker, Program) else ()
    return any(_ASKS_FOR_GROUP.search(source.head(MIB)) for source in sources)
