"""The command line, with nothing else running."""

import csv
import io
import json
import os
from datetime import UTC, datetime

import pytest
from click.testing import CliRunner

from runner import InputError
from runner.cli import pipejudge
from runner.service.contest_table import read_contest
from tests import support
from tests.service import helpers
from tests.service.databases import free_port


@pytest.fixture
def run(environment):
    """In this process, which is quicker. Returns the status and the output."""

    def invoke(*arguments):
        done = CliRunner(env=environment, catch_exceptions=False).invoke(
            pipejudge, list(map(str, arguments)), standalone_mode=False
        )
        output = json.loads(done.stdout) if "--json" in arguments else done.stdout
        return done.return_value or 0, output

    return invoke


@pytest.fixture
def folder(tmp_path):
    files = {f"problem/{path}": text for path, text in helpers.package().items()}
    source = helpers.c_source(helpers.WRONG_ON_3).files["solution.c"]
    return support.write_tree(tmp_path, files | {"my solution.c": source})


def test_submit_rejudge_apply_and_undo(run, folder, environment):
    assert (
        run("problem", "add", "p", folder / "problem", "--test-cost", 10, "--json")[1]["version"]
        == 1
    )
    submit = ("submit", "p", folder / "my solution.c", "--wait", "--submitter", "[bold]u\u202e")
    status, submitted = support.pipejudge_json(*submit, env=environment)
    assert (status, submitted["id"], submitted["verdict"], submitted["score"]) == (
        0,
        1,
        "ACCEPTED",
        20,
    )

    (folder / "problem/tests/3.in").write_text("3\n")
    run("problem", "add", "p", folder / "problem", "--test-cost", 15)
    status, rejudge = run("rejudge", "start", "--problem", "p", "--wait", "--json")
    [change] = rejudge["changed"]
    assert (status, change["submission"], change["old_score"], change["new_score"]) == (
        0,
        1,
        20,
        30,
    )
    review = run("rejudge", "show", rejudge["id"])[1]
    for expected in ("test 1/3: absent -> WA 0", "[bold]u\\u202e", "rejudge apply 1"):
        assert expected in review
    [row] = csv.DictReader(io.StringIO(run("rejudge", "show", 1, "--csv")[1]))
    assert (row["first_difference"], row["new_verdict"]) == ("1/3", "WRONG_ANSWER")
    assert "Wrong answer" in run("show", 1, "--judging", change["new_judging"])[1]
    status, staged = run("show", 1, "--judging", change["new_judging"], "--json")
    assert (status, staged["verdict"], staged["score"]) == (1, "WRONG_ANSWER", 30)
    assert (staged["judging"], staged["problem_version"]) == (change["new_judging"], 2)
    for absent in (0, 99):
        with pytest.raises(InputError, match=f"has no judging {absent}"):
            run("show", 1, "--judging", absent)

    assert run("rejudge", "apply", 1)[0] == 0
    status, shown = run("show", 1, "--json")
    assert (status, shown["score"], len(shown["report"]["tests"])) == (1, 30, 3)
    run("rejudge", "undo", 1)
    assert run("show", 1, "--json")[1]["score"] == 20
    assert run("rejudge", "start", "--all", "--old-toolchain", "--json")[1]["selected"] == 0
    run("rejudge", "start", "--verdict", "ac")
    assert run("rejudge", "cancel", 3, "--json")[1]["state"] == "cancelled"
    assert "undone" in run("rejudge", "list")[1]
    assert "Removed 0 submissions, 2 rejudges" in run("store", "prune", "--before", "2999-01-01")[1]


def test_schedules_tokens_and_listings(run, folder):
    run("problem", "add", "p", folder / "problem")
    assert "2000 ms" in run("problem", "list")[1]
    once = ("--at", "2999-01-01T03:00", "--time-zone", "Asia/Tokyo")
    added = run("schedule", "add", "s", *once, "--problem", "p", "--json")[1]
    assert (added["next_at"], added["full"]) == ("2998-12-31T18:00:00Z", True)
    assert "paused" in run("schedule", "pause", "s")[1]
    assert not run("schedule", "resume", "s", "--json")[1]["paused"]
    run("schedule", "remove", "s")
    assert run("schedule", "list", "--json")[1] == []

    secret = run("token", "add", "jury", "--role", "admin")[1].strip()
    listed = run("token", "list")[1]
    assert "admin" in listed
    assert secret not in listed
    run("token", "revoke", "jury")
    assert run("token", "list", "--json")[1] == []

    (folder / "old.csv").write_text("problem,source,verdict,score\np,my solution.c,WA,5\n")
    assert run("store", "import", folder / "old.csv", "--contest", "c", "--json")[1]["added"] == 1
    assert run("submit", "p", folder / "my solution.c", "--json")[1]["verdict"] is None
    assert [s["score"] for s in run("submissions", "--contest", "c", "--json")[1]] == [5]
    assert "queued: 1 live" in run("queue")[1]


def test_a_database_that_cannot_be_used_is_named_without_its_password(tmp_path):
    (tmp_path / "other").write_text("This is no database. " * 100)
    for url, status in (
        ("nonsense", 2),
        ("mysql://u:secret@127.0.0.1/d", 2),
        (f"postgresql://u:secret@127.0.0.1:{free_port()}/d", 3),
        (f"sqlite:///{tmp_path}/other", 3),
    ):
        done = support.pipejudge("show", 1, env=os.environ | {"PIPEJUDGE_DATABASE": url})
        assert (done.returncode, "PIPEJUDGE_DATABASE" in done.stderr) == (status, True)
        assert "secret" not in done.stderr


def test_a_contest_table_as_a_spreadsheet_saves_it(folder):
    text = (
        "\ufeffProblem, Source ,TIME,Verdict,score,submitter\r\n"
        'p,.\\my solution.c,2020-01-01 12:00Z,Wrong Answer,12.5,"u, 1"\r\n,,,,,\r\n\r\n'
    )
    [old] = read_contest(support.write_tree(folder, {"old.csv": text}) / "old.csv", "c")
    assert (old.verdict, old.score, old.submission.submitter) == (helpers.WA, 12.5, "u, 1")
    assert old.submission.submitted_at == datetime(2020, 1, 1, 12, tzinfo=UTC)


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("", "heading"),
        ("problem;source\n", "commas"),
        ("problem,source,points\n", "heading"),
        ("problem,source\n".encode("utf-16"), "UTF-8"),
        ("problem,source\np\n", "line 2: has no source"),
        ("problem,source\np,missing.c\n", "line 2.*no such file"),
        ("problem,source\np,../outside.c\n", "outside the table's folder"),
        ("problem,source,score\np,my solution.c,12,5\n", "more cells"),
        ("problem,source,score\np,my solution.c,many\n", "not a number"),
        ("problem,source,verdict\np,my solution.c,fine\n", "not a verdict"),
        ("problem,source,time\np,my solution.c,1/2/2020\n", "not a time"),
    ],
)
def test_a_faulty_contest_table_is_explained(folder, text, complaint):
    with pytest.raises(InputError, match=complaint):
        read_contest(support.write_tree(folder, {"old.csv": text}) / "old.csv", "")
