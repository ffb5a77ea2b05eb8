"""Workers that die, stop, or lose Docker or the database."""

import contextlib
import threading
import time

import psycopg
import pytest
from dbos import DBOS

from runner import HostError
from runner.service import waiting
from runner.service.errors import StoreError
from runner.service.store import finishing, jobs, workers
from runner.service.work import desk
from tests.service import helpers
from tests.service.helpers import AC, FAILURE, WA, claim, eventually, finish, result, submit
from tests.service.kill_run import kill_run


def no_docker(*_):
    raise HostError("Cannot reach Docker.")


def is_running(service, submission):
    progress = service.submission(submission).progress
    return progress and progress.tests_total


def test_killed_workers_and_servers_lose_and_repeat_nothing(service, processes):
    kill_run(service, processes, submissions=30, kills=3, seed=1)


def test_a_job_that_kills_every_worker_is_given_up(service, processes):
    helpers.add_problem(service, "p", limits=helpers.LONG_LIMIT)
    deadly = submit(service, "p", helpers.SLEEPER)
    victims = set()

    def new_victim():
        [job] = service.queue().items
        return job.worker not in victims and job.worker

    for _ in range(2):
        worker = processes.start("worker", "--jobs", 1, PIPEJUDGE_ATTEMPTS="2")
        victims.add(eventually(new_victim))
        worker.kill()
    harmless = submit(service, "p")
    processes.start("worker", "--jobs", 1, PIPEJUDGE_ATTEMPTS="2")
    assert eventually(lambda: service.submission(deadly).verdict) is FAILURE
    assert eventually(lambda: service.submission(harmless).verdict) is AC
    [judging] = service.judgings(deadly)
    assert judging.message == "Given up after 2 attempts: each time, its worker died."


def test_a_stopped_worker_gives_its_job_back(service, processes):
    helpers.add_problem(service, "p", limits=helpers.LONG_LIMIT)
    sleeper = submit(service, "p", helpers.SLEEPER)
    worker = processes.start("worker", "--jobs", 1)
    eventually(lambda: is_running(service, sleeper))
    assert processes.stop(worker) == 0
    [job] = service.queue().items
    assert (job.stage, job.lost_attempts, service.workers()) == ("queued", 0, [])


def test_a_worker_that_was_taken_for_dead_cannot_add_a_second_result(service):
    helpers.add_problem(service, "p")
    submission = submit(service, "p")
    first = claim(service, "paused")
    with service.database.write() as connection:
        assert jobs.claim(connection, first.id, "rival") is None
        workers.take_over(connection, attempts=4)
    second = claim(service, "paused")
    finish(service, first, result(WA, 0))
    finish(service, second, result(AC, 100))
    finish(service, second, result(WA, 0))
    assert [judging.verdict for judging in service.judgings(submission)] == [AC]


def test_waiting_with_no_docker_names_what_stays_queued(service, monkeypatch):
    monkeypatch.setenv("DOCKER_HOST", "invalid://")
    helpers.add_problem(service, "p")
    with pytest.raises(HostError, match=r"Docker.*`pipejudge show 1 --wait`"):
        waiting.for_submission(service, submit(service, "p"))
    assert service.submission(1).stage == "queued"


def test_waiting_does_not_count_on_a_worker_that_lost_docker(service, monkeypatch):
    helpers.add_problem(service, "p")
    with service.database.write() as connection:
        workers.beat(connection, "other", 600, cores=1, toolchains={}, trouble="No Docker.")
    submission = submit(service, "p")
    with monkeypatch.context() as patch:
        patch.setenv("DOCKER_HOST", "invalid://")
        with pytest.raises(HostError, match="Docker"):
            service.ensure_worker(print)
    assert waiting.for_submission(service, submission).verdict is AC


def test_a_worker_that_lost_docker_leaves_a_retried_job_to_others(service, processes, monkeypatch):
    helpers.add_problem(service, "p")
    monkeypatch.setattr(desk, "built_toolchains", no_docker)
    submission = submit(service, "p")
    job = claim(service)
    with service.database.write() as connection:
        jobs.release(connection, job, lost=True)
    with service.worker(1):
        eventually(lambda: DBOS.list_workflows(status="PENDING"))
        processes.start("worker", "--jobs", 1)
        assert eventually(lambda: service.submission(submission).verdict, 60) is AC


def test_faults_of_the_host_and_the_database_are_not_verdicts(service, monkeypatch):
    def refuse_once(*_):
        monkeypatch.undo()
        raise StoreError("The connection was lost.")

    helpers.add_problem(service, "p")
    with service.worker(1):
        monkeypatch.setattr(desk, "built_toolchains", no_docker)
        monkeypatch.setattr("runner.judging.workshop.Workshop.image", no_docker)
        submission = submit(service, "p")
        eventually(lambda: service.workers()[0].trouble and service.queue().items[0].lost_attempts)
        assert service.submission(submission).stage == "queued"
        monkeypatch.undo()
        assert eventually(lambda: service.submission(submission).verdict) is AC

        monkeypatch.setattr(finishing, "finish", refuse_once)
        submission = submit(service, "p")
        assert eventually(lambda: service.submission(submission).verdict) is AC
        assert finishing.finish is not refuse_once


@contextlib.contextmanager
def refusing(url):
    server, _, name = url.rpartition("/")
    with psycopg.connect(f"{server}/postgres", autocommit=True) as admin:
        admin.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
        admin.execute(
            "SELECT pg_terminate_backend(pid, 9000) FROM pg_stat_activity WHERE datname = %s",
            [name],
        )
        yield
        admin.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")


@contextlib.contextmanager
def not_answering(url):
    with psycopg.connect(url) as blocker:
        blocker.execute("LOCK TABLE jobs")
        yield


@pytest.mark.parametrize("outage", [refusing, not_answering])
def test_a_worker_can_be_stopped_during_an_outage_of_postgresql(databases, outage, capfd):
    url = databases.new("postgresql")
    with helpers.opened(url) as (service, processes):
        helpers.add_problem(service, "p", limits=helpers.LONG_LIMIT)
        sleeper = submit(service, "p", helpers.SLEEPER)
        worker = processes.start("worker", "--jobs", 1)
        eventually(lambda: is_running(service, sleeper))
        with outage(url):
            time.sleep(2)
            assert processes.stop(worker) == 0
    assert "Traceback" not in capfd.readouterr().err


def test_a_worker_outlasts_an_outage_of_postgresql(databases):
    url = databases.new("postgresql")
    with helpers.opened(url) as (service, processes):
        helpers.add_problem(service, "p")
        during = submit(service, "p", "usleep(500000); solve();")
        processes.start("worker", "--jobs", 1)
        eventually(lambda: service.submission(during).stage != "queued")
        with refusing(url):
            with pytest.raises(StoreError):
                service.problems()
            time.sleep(2)
        after = submit(service, "p")
        eventually(lambda: not service.unfinished())
        assert [[one.verdict for one in service.judgings(n)] for n in (during, after)] == [
            [AC],
            [AC],
        ]


def test_workers_set_postgresql_up_one_at_a_time(databases):
    entered = threading.Event()

    def enter():
        with service.database.setting_up():
            entered.set()

    with helpers.opened(databases.new("postgresql")) as (service, _):
        with service.database.setting_up():
            threading.Thread(target=enter).start()
            assert not entered.wait(0.5)
        assert entered.wait(60)
