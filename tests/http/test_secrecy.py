"""Real judgings, in which the jury's programs and the solution say all that they know."""

import msgspec
import pytest

from runner import InputError, Verdict
from runner.service import waiting
from runner.service.http import redaction
from runner.service.records.submissions import JobProgress, Selector
from tests.http.sites import open_site
from tests.service import helpers

SECRET = "73519"
TALKATIVE = r"""
#include <stdio.h>
int main(int argc, char **argv) {
    int n;
    if (fscanf(fopen(argv[1], "r"), "%d", &n) != 1) return 3;
    printf("%d\n", n), fflush(stdout);
    fprintf(stderr, "the input is %d", n);
    FILE *tout = fopen(argv[2], "w");
    if (tout) return fprintf(tout, "%d", n), 0;
    char path[999];
    sprintf(path, "%s/judgemessage.txt", argv[3]), fprintf(fopen(path, "w"), "jury: %d", n);
    sprintf(path, "%s/teammessage.txt", argv[3]), fputs("try harder", fopen(path, "w"));
    return 42;
}
"""
OVERPAYING = f'#include <stdio.h>\nint main() {{ puts("points {SECRET}"); return 7; }}'
TELLTALE = 'int n = hear(); fprintf(stderr, "heard %d", n); return n > 9 ? n % 256 : 0;'
TEST = {f"tests/trap{SECRET}.in": SECRET}
KATTIS = {
    "problem.yaml": "validation: custom interactive\n",
    "output_validators/v/v.c": TALKATIVE.replace('fopen(argv[2], "w")', "NULL"),
    "data/sample/first.in": "5",
    "data/sample/first.ans": "",
    f"data/secret/trap{SECRET}.in": SECRET,
    f"data/secret/trap{SECRET}.ans": "",
}


@pytest.fixture(scope="module")
def judging_site(stores):
    with open_site(stores.new("sqlite")) as site, site.service.worker(1):
        yield site


def judge_for_ann(site, name, files, body, *, told=True):
    """Returns her report and the jury's, having looked for the secret in all that she can get."""
    helpers.add_problem(site.service, name, files, limits={"cpu_ms": 5000})
    ann = site.submitter("ann")
    number = ann.submit(name, body).json()["id"]
    texts = [ann.http.get(f"/submissions/{number}/events").text]
    judging = waiting.for_submission(site.service, number).judging
    paths = ["/problems", "/submissions", f"/submissions/{number}/judgings"]
    texts += [ann.http.get(path).text for path in (*paths, f"/judgings/{judging}/report")]
    browser = site.client()
    browser.post("/login", data={"token": ann.token})
    texts.append(browser.get(f"/submissions/{number}").raise_for_status().text)
    [worker] = site.service.workers()
    for hidden in (f"trap{SECRET}", f" {SECRET}", f'"{SECRET}', "interactor.c", worker.id):
        assert hidden not in "".join(texts)
    full = site.admin.remote.report(judging)
    assert full == site.service.report(judging)
    assert (f" {SECRET}" in msgspec.json.encode(full).decode()) is told
    return ann.remote.report(judging), full


def test_a_solution_cannot_tell_through_stderr_or_its_exit_code(judging_site):
    shown, full = judge_for_ann(judging_site, "a", {"interactor.c": TALKATIVE} | TEST, TELLTALE)
    [test] = shown.tests
    assert full.tests[0].solution.exit_code == int(SECRET) % 256
    assert (test.name, test.verdict, test.reason) == ("1", Verdict.RUNTIME_ERROR, None)
    assert (test.solution.exit_code, test.solution.signal, test.solution.stderr) == (None, None, "")
    assert test.solution.memory_kib % 1024 == test.solution.cpu_ms % 10 == 0
    assert (test.interactor, test.tout, test.message) == (None, "", "")


def test_a_warning_and_raw_points_are_the_jurys(judging_site):
    files = {"interactor.c": TALKATIVE, "checker.c": OVERPAYING} | TEST
    shown, full = judge_for_ann(judging_site, "b", files, "hear();")
    assert full.warnings
    assert (shown.score, shown.warnings, shown.tests[0].raw_points) == (100, (), None)


def test_a_jurys_compile_log_stays_out_of_a_system_failure(judging_site):
    files = {"interactor.c": f"#error {SECRET}\n"} | TEST
    shown, _ = judge_for_ann(judging_site, "c", files, "hear();")
    assert (shown.verdict, shown.score) == (Verdict.SYSTEM_FAILURE, None)
    assert "Tell the jury" in shown.message


def test_samples_and_team_messages_are_shown(judging_site):
    shown, _ = judge_for_ann(judging_site, "d", KATTIS, TELLTALE)
    sample, secret = shown.tests
    assert (sample.name, sample.solution.stderr, sample.message) == ("first", "heard 5", "")
    assert sample.team_message == "try harder"
    assert (secret.name, secret.solution.stderr) == ("2", "")


@pytest.mark.parametrize("folder", ["c", "default"])
def test_a_driver_is_not_quoted_by_the_compiler(judging_site, folder):
    files = KATTIS | {f"include/{folder}/grader.h": f"int key = {SECRET};\n"}
    provoking = '\n#define key 1 +\n#include "grader.h"\n'
    shown, full = judge_for_ann(judging_site, f"driver-{folder}", files, provoking)
    assert (shown.verdict, SECRET in full.compile_log) == (Verdict.COMPILATION_ERROR, True)
    assert "Only the jury" in shown.compile_log


def test_a_driver_is_not_quoted_by_a_solution_on_a_sample(judging_site):
    files = KATTIS | {"include/c/grader.h": f"int key = {SECRET};\n"}
    body = '\n#include "grader.h"\nhear(); fprintf(stderr, "key %d", key);'
    shown, full = judge_for_ann(judging_site, "driver-run", files, body)
    assert full.tests[0].solution.stderr == f"key {SECRET}"
    assert (shown.tests[0].name, shown.tests[0].solution.stderr) == ("first", "")


def test_another_languages_driver_hides_no_compile_log(judging_site, monkeypatch):
    files = KATTIS | {"include/python3/main.py": "import solution\n"}
    shown, full = judge_for_ann(judging_site, "driver-other", files, "misspelt;", told=False)
    assert "misspelt" in shown.compile_log == full.compile_log

    def unreadable(_):
        raise InputError("data/secret/trap.in: is not what this release expects.")

    monkeypatch.setattr(judging_site.service._library, "edition", unreadable)  # noqa: SLF001
    ann = judging_site.submitter("ann").remote
    [own] = ann.submissions(Selector(problems=("driver-other",))).items
    assert "Only the jury" in ann.report(own.judging).compile_log


def test_progress_text_is_the_jurys(judging_site):
    helpers.add_problem(judging_site.service, "e")
    done = helpers.judged(judging_site.service, "e")
    progress = JobProgress(status="Compiling trap.c", tests_done=1, tests_total=2)
    shown = redaction.submission(msgspec.structs.replace(done, progress=progress))
    assert shown.progress == JobProgress(tests_done=1, tests_total=2)
