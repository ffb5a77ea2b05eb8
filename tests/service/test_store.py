"""Problems, submissions, tokens and pruning, with no program run."""

import json
import random
import time
import zlib
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from functools import partial

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory

from runner import InputError, load_problem
from runner.formats.package import open_package
from runner.judging.kit import jury_programs
from runner.model.errors import TooLargeError
from runner.model.files import CHUNK_BYTES, File, MemoryFile, fingerprint
from runner.model.report import Report
from runner.service.api import every
from runner.service.errors import ConflictError, NotFoundError, StoreError
from runner.service.library import Library
from runner.service.records.common import Paging
from runner.service.records.operations import NewToken, Prune, Role
from runner.service.records.problems import NewProblem, Overrides
from runner.service.records.submissions import NewSubmission, Selector, Source
from runner.service.settings import ServiceSettings
from runner.service.store import migrations, pruning, tables
from runner.service.store.database import REVISION, Database
from runner.service.store.files import Files, link
from runner.service.store.packing import unpack
from runner.service.views.listings import print_submissions
from tests import support
from tests.service import helpers
from tests.service.helpers import AC, WA, add_problem, old, package, play_worker, result, submit

NOON = datetime(2020, 1, 1, 12, tzinfo=UTC)
FUTURE = datetime(2999, 1, 1, tzinfo=UTC)


def rows(service, table):
    with service.database.read() as connection:
        return connection.execute(sa.select(table)).all()


def test_the_migrations_make_the_tables(service):
    with service.database.read() as connection:
        assert compare_metadata(MigrationContext.configure(connection), tables.metadata) == []
        scripts = ScriptDirectory.from_config(migrations.configuration(connection))
    assert scripts.get_heads() == [REVISION]


def test_a_new_database_can_be_opened_by_many_at_once(database_url):
    with ThreadPoolExecutor(4) as threads:
        opened = list(threads.map(Database, [database_url] * 4))
    for database in opened:
        with database.read() as connection:
            assert connection.execute(sa.select(tables.jobs)).all() == []
        database.close()


def test_a_database_from_a_newer_release_is_refused(service, database_url):
    with service.database.write() as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(StoreError, match="newer pipejudge"):
        Database(database_url)


def test_a_report_in_the_first_format_opens_even_with_fields_from_later_ones():
    test = {"name": "1", "group": "1", "verdict": "ACCEPTED", "solution": {"cpu_ms": 2, "new": 1}}
    stored = {
        "verdict": "ACCEPTED",
        "score": 100,
        "max_score": 100,
        "problem": "p",
        "solution": "s",
        "rules": "standard",
        "runtime": "c:17-gnu14",
        "problem_hash": "a",
        "source_hash": "b",
        "limits": {"cpu_ms": 500, "new_ms": 1},
        "tests": [test | {"new": 1}],
        "new": 1,
    }
    report = unpack(zlib.compress(json.dumps(stored).encode()), Report)
    assert (report.limits.cpu_ms, report.tests[0].solution.cpu_ms) == (500, 2)


def test_files_of_any_size_come_back_whole_and_are_stored_once(service):
    sizes = (0, 1, CHUNK_BYTES, CHUNK_BYTES + 1, 3 * CHUNK_BYTES)
    contents = {str(size): random.Random(size).randbytes(size) for size in sizes}
    given = {path: MemoryFile(data) for path, data in contents.items()}
    files = Files(service.database)
    files.put([*given.values(), *given.values()])
    files.put(given.values())
    assert (len(rows(service, tables.files)), len(rows(service, tables.chunks))) == (5, 7)
    add_problem(service, "p")
    with service.database.write() as connection:
        link(connection, tables.version_files, {1: given})
    back = files.owned_by(tables.version_files, 1)
    assert {path: back[path].read() for path in contents} == contents


def test_a_file_that_changes_while_it_is_stored_is_refused(service):
    class Restless(File):
        def chunks(self):
            yield random.randbytes(16)

    with pytest.raises(InputError, match="changed"):
        Files(service.database).put([Restless()])
    assert rows(service, tables.chunks) == []


def test_only_a_change_makes_a_new_version(service):
    first, same = add_problem(service, "p"), add_problem(service, "p")
    assert first == same
    assert add_problem(service, "p", limits={"cpu_ms": 500}).time_limit_ms == 500
    assert add_problem(service, "p", package((1, 2, 3)), test_cost=7).max_score == 21
    assert [(v.version, v.tests) for v in service.problem_versions("p")] == [(3, 3), (2, 2), (1, 2)]
    assert [v.version for v in service.problems()] == [3]


def test_a_problem_with_no_points_is_listed_as_worth_100(service):
    files = {"problem.yaml": "name: p", "data/secret/1.in": "1", "data/secret/1.ans": "1"}
    assert add_problem(service, "p", files, limits={"cpu_ms": 1000}).max_score == 100


def test_the_earliest_time_is_listed_in_any_zone(service, monkeypatch, capsys):
    add_problem(service, "p")
    submit(service, "p", submitted_at=datetime(1, 1, 1, tzinfo=UTC))
    try:
        with monkeypatch.context() as patch:
            patch.setenv("TZ", "EST5")
            time.tzset()
            print_submissions(service.submissions(Selector()).items)
    finally:
        time.tzset()
    assert "1-01-01" in capsys.readouterr().out


def test_unusable_problems_are_refused(service, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.yaml").write_text("name: mine")
    for name, files, overrides, complaint in (
        ("../p", None, {}, "letters"),
        ("p\n", None, {}, "letters"),
        ("p", {"interactor.c": ""}, {}, "no tests"),
        ("p", None, {"limits": {"cpu_ms": -1}}, "cpu_ms"),
        ("p", None, {"rules": "mine.yaml"}, "no such rules"),
        ("p", None, {"rules_yaml": "name: mine"}, "precedence"),
        ("p", package(checker_cpp='#include "eolymp.h"'), {}, "eolymp.h"),
    ):
        with pytest.raises(InputError, match=complaint):
            add_problem(service, name, files, **overrides)
    assert service.problems() == []


def test_unusable_submissions_are_refused(service):
    add_problem(service, "p", limits={"source_mib": 1})
    for files, fields, error in (
        ({"a.c": b""}, {"problem": "q"}, NotFoundError),
        ({"a.c": b" " * (2**20 + 1)}, {}, TooLargeError),
        ({}, {}, InputError),
        ({"a.unknown": b""}, {}, InputError),
        ({"a.c": b""}, {"runtime": "c:0"}, InputError),
        ({"a.c": b""}, {"submitter": "a\0b"}, InputError),
        ({"a.c": b""}, {"submitter": "\udc80"}, InputError),
        ({"a.c": b""}, {"submitted_at": NOON.replace(tzinfo=None)}, InputError),
        *(({path: b""}, {}, InputError) for path in ("../a.c", "/a.c", "a\0.c", "a" * 300 + ".c")),
        ({"a.c": b"", "a.c/b.c": b""}, {}, InputError),
    ):
        with pytest.raises(error):
            service.submit(
                NewSubmission(**{"problem": "p", "source": Source(files=files)} | fields)
            )
    assert service.submissions(Selector()).items == []
    for missing in (0, 1, -1, 10**30):
        with pytest.raises(NotFoundError):
            service.submission(missing)


def test_a_repeated_key_submits_once(service):
    add_problem(service, "p")
    with ThreadPoolExecutor(4) as threads:
        ids = set(threads.map(lambda _: submit(service, "p", idempotency_key="k"), range(8)))
    assert len(ids) == service.unfinished() == 1
    assert submit(service, "p", idempotency_key="k", submitter="other") not in ids
    assert service.unfinished("other") == 1
    assert submit(service, "p", external_id="7") == submit(service, "p", external_id="7")
    for key in ({"idempotency_key": "k"}, {"external_id": "7"}):
        with pytest.raises(ConflictError):
            submit(service, "p", "return 0;", **key)


def test_selectors_and_pages(service):
    add_problem(service, "p"), add_problem(service, "q")
    hour = timedelta(hours=1)
    service.import_submissions(
        [
            old("p", "a", submitter="u1", contest="x", submitted_at=NOON),
            old("p", "b", WA, 0, submitter="u2", contest="x", submitted_at=NOON + hour),
            old("q", "c", submitter="u1", contest="y", submitted_at=NOON + 2 * hour),
            old("q", "d", None, None, runtime="cpp:20-gnu14"),
        ]
    )
    for fields, expected in (
        ({}, "dcba"),
        ({"problems": ("p",)}, "ba"),
        ({"contests": ("x", "y"), "submitters": ("u1",)}, "ca"),
        ({"verdicts": (WA,)}, "b"),
        ({"runtimes": ("c",)}, "cba"),
        ({"runtimes": ("CPP:20-gnu14", "%")}, "d"),
        ({"ids": (1, 3)}, "ca"),
        ({"external_ids": ("b",)}, "b"),
        ({"since": NOON + hour, "until": NOON + 2 * hour}, "b"),
        ({"old_problem": True}, "cba"),
    ):
        found = every(partial(service.submissions, Selector(**fields)))
        assert "".join(one.external_id for one in found) == expected, fields
    first = service.submissions(Selector(), Paging(2))
    second = service.submissions(Selector(), Paging(2, first.next))
    assert ([one.id for one in first.items + second.items], second.next) == ([4, 3, 2, 1], None)
    assert service.counts().verdicts == {AC: 2, WA: 1}


def test_an_import_is_all_or_nothing_and_can_be_repeated(service):
    add_problem(service, "p")
    for bad in (old("q", "b"), old("p", "a"), old("p", None), old("p", "b", AC, float("nan"))):
        with pytest.raises(InputError):
            service.import_submissions([old("p", "a"), bad])
    assert service.import_submissions([old("p", "a", WA, 12.5)]).added == 1
    again = service.import_submissions([old("p", "a"), old("p", "b", None, None)])
    assert (again.added, again.already_stored) == (1, 1)
    imported = service.submission(1)
    assert (imported.verdict, imported.score, service.report(imported.judging)) == (WA, 12.5, None)
    assert service.source(1).files == helpers.c_source(helpers.RIGHT).files
    submit(service, "p")
    assert [job.submission for job in service.queue().items] == [3, 2]


def test_tokens_are_stored_hashed(service):
    issued = service.add_token(NewToken(name="laptop", submitter="u1"))
    admin = service.add_token(NewToken(name="jury", role=Role.ADMIN))
    found = service.authenticate(issued.token)
    assert (found.role, found.submitter) == (Role.SUBMITTER, "u1")
    assert service.authenticate(admin.token).role is Role.ADMIN
    stored = rows(service, tables.tokens)
    assert issued.token[3:] not in repr(stored)
    assert not any(map(service.authenticate, ("", "\0\udc80", stored[0].digest)))
    with pytest.raises(ConflictError):
        service.add_token(NewToken(name="jury"))
    service.revoke_token("laptop")
    assert service.authenticate(issued.token) is None
    assert [token.name for token in service.tokens()] == ["jury"]
    with pytest.raises(NotFoundError):
        service.revoke_token("laptop")


def test_pruning_keeps_current_results_and_open_rejudges(service, monkeypatch):
    add_problem(service, "p", package((7,)))
    service.import_submissions([old("p", "a")])
    add_problem(service, "p")
    applied = helpers.start(service, "p")
    play_worker(service, result(WA, 0))
    service.apply_rejudge(applied)
    staged = helpers.start(service, "p")
    play_worker(service, result(AC, 100))
    everything = Prune(before=FUTURE, submissions=True)

    assert service.prune(Prune(before=NOON, submissions=True)).rejudges == 0
    counted = service.prune(Prune(before=FUTURE, submissions=True, dry_run=True))
    assert len(service.judgings(1)) == 3
    assert service.prune(everything) == counted
    assert (counted.rejudges, counted.judgings, counted.problem_versions) == (1, 1, 1)
    assert (counted.submissions, counted.files) == (0, 0)

    service.apply_rejudge(staged)
    monkeypatch.setattr(pruning, "FILE_GRACE", timedelta())
    assert service.prune(Prune(before=FUTURE)).files == 1
    assert [(one.verdict, one.current) for one in service.judgings(1)] == [(AC, True)]
    pruned = service.prune(everything)
    assert (pruned.submissions, pruned.files) == (1, 1)
    assert submit(service, "p") == 2


def test_every_example_comes_back_from_the_store_as_it_went_in(service):
    library = Library(service.database, ServiceSettings())
    examples = sorted(path for path in support.EXAMPLES.iterdir() if path.is_dir())
    for number, path in enumerate(examples, 1):
        files = open_package(path, library.settings).files()
        library.add(NewProblem(name=path.name, overrides=Overrides(limits={"cpu_ms": 900})), files)
        original, stored = load_problem(path), library.edition(number).problem
        assert sources_and_data(stored) == sources_and_data(original), path
    assert len(service.problems()) == len(examples) > 0


def sources_and_data(problem):
    tests = [
        fingerprint([test.path, test.cost, getattr(test.input, "arguments", test.input)])
        for test in problem.root.tests()
    ]
    programs = {name: fingerprint(one.files) for name, one in jury_programs(problem).items()}
    return problem.format, problem.limits, tests, programs
