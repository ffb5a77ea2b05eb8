"""The command line: its output, its exit statuses, and its messages for bad input."""

import csv
import io
import os
import signal
import subprocess
import sys

import docker
import pytest

from tests.support import COMMAND, EXAMPLES, INTERACTOR, pipejudge, pipejudge_json, write_tree

RIGHT = "print('!', 2 * int(input()))"
WRONG = "input(); print('? 4', flush=True); input(); print('! 0')"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    files = {"p/interactor.c": INTERACTOR, "p/tests/1.in": "7\n", "p/tests/2.in": "8\n"}
    write_tree(tmp_path, files | {"right.py": RIGHT, "wrong.py": WRONG})
    monkeypatch.setenv("PYTHONPATH", str(EXAMPLES.parent))
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_the_example_gets_its_real_score():
    solution = EXAMPLES / "plain/solutions/partially_correct/doubling.py"
    status, report = pipejudge_json("judge", EXAMPLES / "plain", solution)
    assert (status, report["verdict"], report["score"]) == (1, "PARTIALLY_CORRECT", 80)
    assert report["groups"] == [
        {"name": "1", "verdict": "PARTIALLY_CORRECT", "score": 80, "max_score": 100}
    ]
    last = report["tests"][-1]
    assert (last["points"], last["raw_points"], last["cost"]) == (10, 10, 20)
    assert last["message"] == f"{last['tout'].strip()} looks"
    fields = {"exit_code", "signal", "cpu_ms", "wall_ms", "memory_kib", "stderr"}
    assert all(fields <= last[role].keys() for role in ("solution", "interactor", "checker"))


@pytest.mark.usefixtures("folder")
def test_an_accepted_solution_in_the_terminal():
    done = pipejudge("judge", "p", "right.py")
    assert done.returncode == 0
    assert ".. 2/2" in done.stderr
    assert "Accepted  100 / 100" in done.stdout


@pytest.mark.usefixtures("folder")
def test_a_failure_shows_its_last_exchanges_and_what_to_try():
    done = pipejudge("judge", "p", "wrong.py")
    assert done.returncode == 1
    said = [
        line.partition(" ms  ")[2]
        for line in done.stdout.splitlines()
        if " ms  < " in line or " ms  > " in line
    ]
    assert said == ["< 7", "> ? 4", "< 5", "> ! 0"]
    assert "Try: " in done.stdout
    assert "ended differently" not in done.stdout


def test_a_programs_text_cannot_steer_the_terminal(folder):
    text = r"\x1b]0;title\x07 [bold]x[/bold] \x9b2J"
    (folder / "evil.py").write_text(f"import sys; print('{text}', flush=True); sys.exit('{text}')")
    done = pipejudge("judge", "p", "evil.py", "--transcript")
    assert text in done.stdout
    assert not {"\x1b", "\x07", "\x9b"} & set(done.stdout + done.stderr)


def test_a_dialogue_is_saved_as_a_kattis_sample(folder):
    pipejudge("judge", "p", "wrong.py", "--test", "2", "--save-interactions", "out", "--json")
    assert (folder / "out/2.interaction").read_text() == "<8\n>? 4\n<5\n>! 0\n"


def test_a_classs_folder_gives_a_row_for_each_solution(folder):
    write_tree(folder / "class", {"=a.py": RIGHT, "b b.PY": WRONG, "notes.txt": ""})
    done = pipejudge("judge", "../p", ".", "--csv", cwd="class")
    rows = [row[:3] for row in csv.reader(io.StringIO(done.stdout))]
    assert rows == [
        ["solution", "verdict", "score"],
        ["'=a.py", "ACCEPTED", "100.0"],
        ["b b.PY", "WRONG_ANSWER", "0.0"],
        ["notes.txt", "SKIPPED", ""],
    ]
    assert done.returncode == 1


def test_a_folder_whose_files_belong_together_is_one_solution(folder):
    write_tree(folder / "s", {"main.py": "import answer", "answer.py": RIGHT})
    assert pipejudge_json("judge", "p", "s")[1]["verdict"] == "ACCEPTED"


@pytest.mark.usefixtures("folder")
@pytest.mark.parametrize(
    ("typed", "status", "shown"),
    [
        ("? 4\r\n! 16\r\n", 0, "< 8\n> ? 4\n< 5\n> ! 16\nAccepted  50 / 50"),
        ("? 0\n? 1\n", 1, "< 8\n> ? 0\nWrong answer  0 / 50  bad question"),
        ("", 1, "< 8\nWrong answer  0 / 50  no answer"),
    ],
)
def test_play(typed, status, shown):
    done = pipejudge("play", "p", "--test", "2", input=typed)
    assert (done.returncode, done.stdout.strip()) == (status, shown)


@pytest.mark.parametrize(
    ("arguments", "files", "words"),
    [
        (["nowhere", "right.py"], {}, ["nowhere", "no such"]),
        (["p", "nothing.py"], {}, ["nothing.py", "no such file"]),
        (["q", "right.py"], {"q/interactor.c": ""}, ["tests", "NAME.in"]),
        (["p", "a.xyz"], {"a.xyz": ""}, ["a.xyz", "--runtime"]),
        (["p", "right.py", "--runtime", "cpp"], {}, ["cpp:20-gnu14"]),
        (["p", "right.py", "--runtime", "cpp17"], {}, ["cpp:17-gnu14"]),
        (["p", "right.py", "--rules", "r.yaml"], {"r.yaml": "name: ["}, ["r.yaml"]),
        (["p", "right.py", "--rules", "nobody"], {}, ["nobody", "standard"]),
        (["p", "right.py", "--time-limit", "0"], {}, ["--time-limit"]),
        (["p", "right.py", "--time-limit", "nan"], {}, ["nan"]),
        (["p", "right.py", "--test-cost", "-1"], {}, ["--test-cost"]),
        (["p", "right.py", "--limit", "colour=3"], {}, ["colour"]),
    ],
)
def test_bad_input_gets_one_message_and_status_2(folder, arguments, files, words):
    write_tree(folder, files)
    status, document = pipejudge_json("judge", *arguments)
    assert status == 2
    assert all(word in document["error"] for word in words), document


def test_a_broken_seccomp_profile_is_named(folder, monkeypatch):
    write_tree(folder, {"config/seccomp/solution.yaml": "extends: solution\nallow: [teleport]"})
    monkeypatch.setenv("PIPEJUDGE_CONFIG_DIR", "config")
    done = pipejudge("judge", "p", "right.py")
    assert done.returncode == 2
    assert "config/seccomp/solution.yaml" in done.stderr
    assert "teleport" in done.stderr


def test_a_seccomp_profile_may_refuse_sched_yield(folder, monkeypatch):
    profile = "extends: solution\nrefuse: {sched_yield: EPERM}"
    write_tree(folder, {"config/seccomp/solution.yaml": profile})
    monkeypatch.setenv("PIPEJUDGE_CONFIG_DIR", "config")
    assert pipejudge("judge", "p", "right.py", "--jobs=1").returncode == 0


def test_no_docker_is_a_system_failure_with_a_fix(folder, monkeypatch):
    monkeypatch.setenv("DOCKER_HOST", f"unix://{folder}/absent.sock")
    status, report = pipejudge_json("judge", "p", "right.py")
    assert (status, report["verdict"], report["score"]) == (3, "SYSTEM_FAILURE", None)
    assert "start it" in report["message"]
    status, findings = pipejudge_json("doctor")
    assert (status, findings["ok"], findings["checks"][-1]["name"]) == (3, False, "docker")


def test_doctor_passes_on_this_host():
    status, findings = pipejudge_json("doctor")
    assert (status, findings["ok"]) == (0, True), findings


def test_help_imports_neither_docker_nor_the_service():
    command = [sys.executable, "-X", "importtime", "-m", "runner", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "click" in imported
    assert not imported & {"docker", "dbos", "sqlalchemy", "litestar", "httpx", "rich", "jinja2"}


def test_ctrl_c_leaves_nothing_behind(folder):
    # An unusual limit tells this runner's containers from any others'.
    (folder / "spin.py").write_text("if input() == '7': print('! 14')\nelse:\n while 1: pass")
    arguments = ["judge", "p", "spin.py", "-j1", "--time-limit", "600", "--limit", "processes=777"]
    runner = subprocess.Popen(
        [*COMMAND, *arguments], stderr=subprocess.PIPE, start_new_session=True
    )
    seen = b""
    while not seen.endswith(b"\n.") and seen != b".":
        seen += runner.stderr.read(1) or pytest.fail(seen.decode())

    client, label = docker.from_env(), "pipejudge.slot"
    everyone = client.containers.list(filters={"label": label}, ignore_removed=True)
    [slot] = {
        one.labels[label] for one in everyone if 777 <= one.attrs["HostConfig"]["PidsLimit"] < 790
    }
    os.killpg(runner.pid, signal.SIGINT)
    assert b"Interrupted" in runner.communicate(timeout=60)[1]
    assert runner.returncode == 130
    ours = {"label": f"{label}={slot}"}
    assert client.containers.list(all=True, filters=ours) == client.volumes.list(filters=ours) == []


def test_a_named_solution_that_is_missing_is_wrong_usage(folder):
    status, document = pipejudge_json("judge", folder / "p", "right.py", "missing.py")
    assert (status, [one["solution"] for one in document["skipped"]]) == (2, ["missing.py"])


def test_a_file_that_cannot_be_written_leaves_one_json_document(folder):
    status, document = pipejudge_json(
        "judge", folder / "p", "right.py", "--html", "right.py/x.html"
    )
    assert status == 2
    assert "right.py/x.html" in document["error"]


def test_a_reader_that_goes_away_is_not_a_verdict():
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run(
        [*COMMAND, "runtimes"], stdout=writer, stderr=subprocess.PIPE, check=False
    )
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


def test_play_reaches_an_interactor_that_never_blocks(folder):
    ticking = (
        "import select\nwhile not select.select([0], [], [], 0.01)[0]: pass\nassert input() == '5'"
    )
    write_tree(folder, {"q/interactor.py": ticking, "q/tests/1.in": ""})
    assert pipejudge("play", "q", input="5\n").returncode == 0
