import pytest

from runner.service.outline import Mark, Outline, differs, first_difference, near_time_limit
from tests.service.helpers import AC, TLE, WA


def run(verdict, cpu_ms=1, limit_ms=1000, points=0):
    return Mark(verdict, points, verdict is TLE, (cpu_ms, cpu_ms), (limit_ms, 3 * limit_ms))


def of(*marks):
    verdict = next((mark.verdict for mark in marks if mark.verdict is not AC), AC)
    return Outline(verdict, 0, {str(number): mark for number, mark in enumerate(marks, 1)})


@pytest.mark.parametrize(
    ("old", "new", "near"),
    [
        (of(run(AC, 810)), of(run(TLE, 1001)), True),
        (of(run(AC, 790)), of(run(TLE, 1001)), True),
        (of(run(AC, 5)), of(run(TLE, 1001)), True),
        (of(run(AC, 300)), of(run(TLE, 501, limit_ms=500)), True),
        (of(run(TLE, 1001)), of(run(AC, 950)), True),
        (of(run(TLE, 1001)), of(run(AC, 300)), False),
        (of(run(AC, 590)), of(run(TLE, 501, limit_ms=500)), True),
        (of(run(AC, 610)), of(run(TLE, 501, limit_ms=500)), False),
        (of(run(AC)), of(run(AC), run(TLE, 1001)), True),
        (of(run(AC, 950, points=2)), of(run(AC, 950, points=1), run(WA)), False),
        (Outline(TLE, 0), of(run(AC, 950)), True),
        (Outline(TLE, 0), of(run(AC, 300)), False),
        (Outline(AC, 100), of(run(TLE, 1001)), True),
        (Outline(AC, 100), of(run(AC, 950), run(WA)), False),
    ],
)
def test_which_changes_are_near_the_time_limit(old, new, near):
    assert near_time_limit(old, new) is near


def test_the_first_difference_is_not_a_mere_change_of_cost():
    old = of(run(AC, points=50), run(AC, points=50))
    assert first_difference(old, of(*[run(AC, points=25)] * 3, run(WA))).test == "4"
    assert first_difference(old, of(run(AC, points=50), run(AC, points=25))).test == "2"
    assert first_difference(old, old) is None


def test_rounding_and_an_unknown_score_are_no_change():
    assert not differs(Outline(AC, 0.1 + 0.2), Outline(AC, 0.3))
    assert not differs(Outline(AC, None), Outline(AC, 100))
    assert differs(Outline(WA, 1), Outline(WA, 1.001))
