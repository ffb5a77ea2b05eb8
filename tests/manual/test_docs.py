"""The manual is true: its examples run, its links work, and its defaults are the code's."""

import os
import re
import shlex
import subprocess
import sys

import click
import msgspec
import pytest

from runner import Settings, cli
from runner.model import report
from runner.model.facts import Facts
from runner.model.limits import Limits
from runner.service.http.settings import ServerSettings
from tests.support import COMMAND, EXAMPLES, ROOT, pipejudge

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


def commands(page):
    """Blocks marked `sh` are run. Those that need a server or change the host are `shell`."""
    lines = "".join(blocks(page, "sh")).replace("\\\n", " ").splitlines()
    return [line for line in lines if re.match(r"(.*\| )?pipejudge ", line)]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def quoted(*pages):
    return {word for page in pages for word in re.findall(r"`([^`\s]+)", page.read_text())}


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    (tmp_path / "examples").symlink_to(EXAMPLES)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    monkeypatch.setenv("PIPEJUDGE_DATABASE", f"sqlite:///{tmp_path}/pipejudge.db")


@pytest.mark.usefixtures("checkout")
@pytest.mark.parametrize("page", [page for page in PAGES if commands(page)], ids=lambda p: p.name)
def test_commands_end_as_the_page_says(page):
    for line in commands(page):
        script = f'pipejudge() {{ {shlex.join(COMMAND)} "$@"; }}\n{line}'
        done = subprocess.run(["bash", "-c", script], capture_output=True, text=True, check=False)
        stated = re.search(r"# exit (\d+)", line)
        assert done.returncode == (int(stated[1]) if stated else 0), (line, done.stderr)


@pytest.mark.usefixtures("checkout")
def test_the_python_example():
    [example] = blocks(ROOT / "docs/python-api.md", "python")
    assert subprocess.check_output([sys.executable, "-c", example], text=True).splitlines() == [
        "accepted/halves.cpp ACCEPTED 100.0 []",
        "wrong_answer/one_by_one.py WRONG_ANSWER 40.0 ['3', '4', '5']",
    ]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_headings(page):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#([^)]+)", page.read_text()):
        assert anchor in anchors(page.parent / name if name else page)


def test_every_command_is_listed():
    names = cli.pipejudge.list_commands(click.Context(cli.pipejudge))
    assert set(names) - quoted(ROOT / "docs/cli.md") == set()


@pytest.mark.parametrize("record", [report.Report, report.GroupReport, report.TestReport, Facts])
def test_every_field_of_the_report_is_documented(record):
    assert set(record.__struct_fields__) - quoted(ROOT / "docs/cli.md") == set()


def test_every_setting_of_the_service_is_documented():
    names = set(ServerSettings.__struct_fields__) - set(Settings.__struct_fields__)
    documented = quoted(ROOT / "docs/server.md", ROOT / "docs/http-api.md")
    assert {f"PIPEJUDGE_{name.upper()}" for name in names} - documented == set()


def test_every_limit_is_documented_with_its_default():
    page = (ROOT / "docs/limits.md").read_text()
    rows = re.findall(r"^\| `(\w+)` \| ([\d-]+) \|", page, re.MULTILINE)
    defaults = msgspec.structs.asdict(Limits())
    del defaults["wall_only"]  # Set by the rules alone.
    assert dict(rows) == {name: str(value or "-") for name, value in defaults.items()}


def test_the_shell_completes_commands():
    asked = {
        "_PIPEJUDGE_COMPLETE": "bash_complete",
        "COMP_WORDS": "pipejudge ju",
        "COMP_CWORD": "1",
    }
    assert pipejudge(env=os.environ | asked).stdout.split() == ["plain,judge"]
