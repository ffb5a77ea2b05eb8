"""What an incremental rejudge may not reuse, although its jobs are the same."""

import contextlib

from runner.service.local import LocalService
from runner.service.settings import ServiceSettings
from runner.service.work import machinery
from tests import support
from tests.service import helpers


def test_a_rejudge_runs_again_under_an_edited_seccomp_profile(databases, tmp_path):
    settings = ServiceSettings(database=databases.new("sqlite"), config_dir=tmp_path)
    with contextlib.closing(LocalService(settings)) as service:
        helpers.add_problem(service, "p")
        with service.worker(1):
            first = helpers.judged(
                service, "p", "if (syscall(SYS_times, 0) < 0) return 1; solve();"
            )
            profile = "extends: solution\nrefuse: {times: EPERM}\n"
            support.write_tree(tmp_path, {"seccomp/solution.yaml": profile})
            assert helpers.rejudged(service, "p").tests_reused == 2, "it is not in force yet"
        with service.worker(1):
            review = helpers.rejudged(service, "p")
        assert (review.tests_run, review.tests_reused, review.changed_count) == (2, 0, 1)
        assert service.report(first.judging).verdict is helpers.AC


def test_the_code_and_the_jurys_profile_count_but_not_where_they_are(tmp_path, monkeypatch):
    def hashed(folder, files):
        support.write_tree(tmp_path / folder, {"code/sandbox/watch.py": "old"} | files)
        monkeypatch.setattr(machinery, "_CODE", tmp_path / folder / "code")
        return machinery.machinery_hash(ServiceSettings(config_dir=tmp_path / folder))

    usual = hashed("usual", {})
    assert hashed("wheel", {"code/data/images/self_test.py": ""}) == usual
    assert hashed("restated", {"seccomp/jury.yaml": "extends: jury"}) == usual
    assert hashed("upgraded", {"code/sandbox/watch.py": "new"}) != usual
    assert hashed("edited", {"seccomp/jury.yaml": "extends: jury\nallow: [acct]"}) != usual
