"""The same test with no sandbox at all, and with a new container for each program."""

import contextlib
import os
import subprocess
import sys
from functools import partial

import docker

from runner import Judge

_ENVIRONMENT = {"TEST_COST": "1"}
_EMPTY_CONTAINERS = """
import sys, docker
from concurrent.futures import ThreadPoolExecutor
api = docker.from_env().api
def run(_):
    container = api.create_container(sys.argv[1], ["true"], network_disabled=True)
    api.start(container)
    api.remove_container(container, force=True)
list(ThreadPoolExecutor().map(run, range(3)))
"""


@contextlib.contextmanager
def on_one_core():
    cpus = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(cpus)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cpus)


def bare_test(binaries, test, tout):
    """The floor: spawn the programs, and wait for them."""
    query, reply = os.pipe(), os.pipe()
    pids = [
        _spawn([binaries["interactor"], test, tout], query[0], reply[1]),
        _spawn([binaries["solution"]], reply[0], query[1]),
    ]
    for fd in (*query, *reply):
        os.close(fd)
    assert [os.waitpid(pid, 0)[1] for pid in pids] == [0, 0]
    if "checker" in binaries:
        status = os.waitpid(_spawn([binaries["checker"], test, tout, test], 0, 1), 0)[1]
        assert os.waitstatus_to_exitcode(status) == 7
        os.unlink(tout)  # noqa: PTH108


def _spawn(argv, stdin, stdout):
    actions = [
        (os.POSIX_SPAWN_DUP2, stdin, 0),
        (os.POSIX_SPAWN_DUP2, stdout, 1),
        (os.POSIX_SPAWN_OPEN, 2, os.devnull, os.O_WRONLY, 0),
    ]
    return os.posix_spawn(argv[0], argv, _ENVIRONMENT, file_actions=actions)


def empty_containers():
    """Returns the least that a command must do to judge in Docker: run three containers."""
    with Judge() as judge:
        image = judge.workshop.sandbox(print).host.base_image()
    return partial(subprocess.run, [sys.executable, "-c", _EMPTY_CONTAINERS, image.id], check=True)


def containers_test(image, problem, test):
    """The usual way to use Docker: create, start, wait for and remove three containers."""
    client = docker.from_env()
    for name in ("query", "reply"):
        with contextlib.suppress(FileExistsError):
            os.mkfifo(problem / name)

    def start(command):
        return client.containers.run(
            image,
            ["sh", "-c", command],
            detach=True,
            network_mode="none",
            mem_limit="256m",
            environment=_ENVIRONMENT,
            working_dir="/problem",
            volumes=[f"{problem}:/problem"],
        )

    def finish(container, exit_code):
        try:
            assert container.wait()["StatusCode"] == exit_code
        finally:
            container.remove(force=True)

    interactor = start(f"bin/interactor {test} tout <query >reply")
    solution = start("bin/solution >query <reply")
    finish(interactor, 0)
    finish(solution, 0)
    finish(start(f"bin/checker {test} tout {test}"), 7)
