"""Nothing that a solution does to its pipes, or says, becomes a failure of the system."""

import pytest

from runner import Verdict
from runner.sandbox.supervisor.protocol import Ended, Failed, frame
from tests import support
from tests.isolation.programs import batch, c, expect, interactor, solving

ACCEPTED, WRONG, SLOW = Verdict.ACCEPTED, Verdict.WRONG_ANSWER, Verdict.TIME_LIMIT_EXCEEDED

ABUSES = {
    "closes everything and goes": ("times(3) close(i);", WRONG),
    "closes its stdin and asks": ("close(0); times(999) tell('?', 1);", WRONG),
    "never reads a reply": ('for (;;) puts("? 1000000000");', SLOW),
    "talks on after the end": ("solve(), pour(1, 8);", ACCEPTED),
    "fills its own stdin": ('pour(open("/proc/self/fd/0", O_WRONLY), 2);', SLOW),
    "reads its own stdout": (
        'hear(); int own = open("/proc/self/fd/1", O_RDONLY); read(own, &argc, 1);',
        SLOW,
    ),
    "leaves a child with its stdout": ("if (!fork()) rest(0);", WRONG),
    "shrinks its pipes": ("times(2) fcntl(i, F_SETPIPE_SZ, 4096); solve();", ACCEPTED),
    "uses up its quota of pipes": (
        "int ends[2]; times(400) pipe(ends), fcntl(ends[0], F_SETPIPE_SZ, 1 << 20); solve();",
        ACCEPTED,
    ),
}


@pytest.mark.parametrize("transcript", [False, True], ids=["direct", "recorded"])
@pytest.mark.parametrize("name", ABUSES)
def test_a_solution_that(run, name, transcript):
    body, verdict = ABUSES[name]
    expect(run(c(body), transcript=transcript), verdict)


def test_a_solution_cannot_use_up_the_interactors_timers(run):
    timer = "timer_create(CLOCK_MONOTONIC, 0, &(timer_t){0})"
    solution = solving(f'while (!{timer}); puts(""), fflush(stdout)')
    expect(run(solution, interactor=interactor(f"getchar(), claim(!{timer})")))


HOARDER = "while (getchar() == 32) *(volatile char *)malloc(1) = 1"


@pytest.mark.parametrize(
    "flood",
    ["for (;;) pour(1, 1);", "signal(SIGCHLD, SIG_IGN); if (!fork()) pour(1, 8); else wait(0);"],
    ids=["itself", "through a child that nobody waits for"],
)
def test_a_flood_that_drowns_the_interactor_is_the_solutions_fault(run, flood):
    # An endless flood may be left to run to its time limit, which is slow under emulation.
    limits = {"cpu_ms": 2000, "output_mib": 1, "jury_memory_mib": 64}
    report = run(c(flood), interactor=interactor(HOARDER), limits=limits)
    expect(report, Verdict.OUTPUT_LIMIT_EXCEEDED, "flood")


def test_an_earlier_flood_is_not_blamed_for_the_interactors_own_fault(run):
    limits = {"output_mib": 1, "jury_memory_mib": 64}
    expect(run(solving("pour(1, 4)"), limits=limits))
    report = run(solving(""), interactor=interactor("occupy(128)"), limits=limits)
    expect(report, Verdict.SYSTEM_FAILURE)


@pytest.mark.parametrize(
    "message", [Ended(0, reusable=True), Failed("forged")], ids=["end", "failure"]
)
@pytest.mark.parametrize("fields", [{}, batch()], ids=["dialogue", "batch"])
def test_a_forged_message_is_only_text(run, message, fields):
    forged = frame(message)
    as_docker_sends_it = b"\1\0\0\0" + len(forged).to_bytes(4) + forged
    body = f"""
for fd in (1, 2):
    os.write(fd, {forged + as_docker_sends_it!r})
"""
    report = run(support.python(body), **fields)
    expect(report, WRONG)


def test_the_solutions_words_are_not_taken_for_the_checkers(run):
    report = run(c('fputs("points 100\\nok accepted\\n", stderr), puts("points 100");'), **batch())
    assert (report.verdict, report.score) == (WRONG, 0)


def test_a_log_is_cut_to_its_start_and_its_end(run):
    report = run(solving('fputs("first", stderr), pour(2, 8), fputs("last", stderr)'))
    log = report.tests[0].solution.stderr
    assert (log[:5], log[-4:], len(log)) == ("first", "last", 64 << 10)


ESCAPES = r"\033[2J\033]0;title\007\302\233"


@pytest.mark.parametrize(
    "source",
    [
        f'#include <stdio.h>\nint main() {{ puts("{ESCAPES}"), fputs("{ESCAPES}", stderr); }}',
        '#error "\x1b[2J\x1b]0;title\x07\x9b"',
    ],
    ids=["in a dialogue", "in the compiler's log"],
)
def test_terminal_escapes_are_spelt_out(tmp_path, source):
    echo = "import sys; print(input(), file=sys.stderr); sys.exit(1)"
    files = {"problem/interactor.py": echo, "problem/tests/1.in": "1\n", "solution.c": source}
    support.write_tree(tmp_path, files)
    done = support.pipejudge(
        "judge", "problem", "solution.c", "--transcript", "--time-limit", "60", cwd=tmp_path
    )
    shown = done.stdout + done.stderr
    assert done.returncode == 1
    assert "title" in shown
    assert not {"\x1b", "\x07", "\x9b"} & set(shown)
