"""The connection to Docker, and what its faults mean."""

import contextlib
import os
import re
from collections.abc import Callable, Iterator
from datetime import datetime
from typing import Any, TypeVar

import docker
import tenacity
from docker.errors import APIError, DockerException, NotFound
from urllib3.exceptions import HTTPError

from runner.model.errors import HostError

SLOT_LABEL = "pipejudge.slot"
"""On every container and volume: the slot that it belongs to."""

ENGINE_ERRORS = (DockerException, HTTPError, OSError)

_CONNECTIONS = 64
_ATTEMPTS = 3
# For private cgroup namespaces, and for pidfd_open.
_OLDEST = {"Server": [20, 10], "Kernel": [5, 3]}

T = TypeVar("T")


class SandboxLostError(HostError):
    """A container or the engine failed under a job, which says nothing about the program."""


def retry_when_lost(work: Callable[[], T]) -> T:
    retrying = tenacity.Retrying(
        retry=tenacity.retry_if_exception_type(SandboxLostError),
        stop=tenacity.stop_after_attempt(_ATTEMPTS),
        wait=tenacity.wait_exponential(multiplier=0.1),
        reraise=True,
    )
    return retrying(work)


@contextlib.contextmanager
def engine_call(doing: str) -> Iterator[None]:
    try:
        yield
    except ENGINE_ERRORS as error:
        cause = error.explanation if isinstance(error, APIError) else error
        raise SandboxLostError(f"Docker could not {doing}: {cause}") from error


class Engine:
    def __init__(self) -> None:
        try:
            self.api = docker.from_env(max_pool_size=_CONNECTIONS).api
            # For each request, `requests` would otherwise search the environment for proxies.
            self.api.trust_env = False
            self.info: dict[str, Any] = self.api.info()
        except ENGINE_ERRORS as error:
            raise HostError(_explain_no_connection(error)) from error
        if self.info.get("OSType") != "linux":
            raise HostError("Docker is set to Windows containers. Switch it to Linux containers.")
        for what, oldest in _OLDEST.items():
            if [int(n) for n in re.findall(r"\d+", self.info[f"{what}Version"])[:2]] < oldest:
                raise HostError(
                    f"Docker's {what.lower()} is version {self.info[f'{what}Version']}. "
                    f"Upgrade it to {oldest[0]}.{oldest[1]} or later."
                )

    def now(self) -> float:
        """The time by the engine's clock, which may be another machine's."""
        return datetime.fromisoformat(self.api.info()["SystemTime"]).timestamp()

    def find_image(self, name: str) -> dict[str, Any] | None:
        with engine_call(f"inspect {name}"):
            try:
                return dict(self.api.inspect_image(name))
            except NotFound:
                return None

    def remove_container(self, container_id: str) -> None:
        """Return once it is gone. If the engine is out of reach, a later sweep clears it."""
        with contextlib.suppress(*ENGINE_ERRORS):
            try:
                self.api.remove_container(container_id, force=True, v=True)
            except NotFound:
                return
            except APIError:  # It is removing itself.
                self.api.wait(container_id, timeout=10, condition="removed")

    def remove_volume(self, name: str) -> None:
        """The engine refuses while any container still uses it."""
        with contextlib.suppress(*ENGINE_ERRORS):
            self.api.remove_volume(name)

    def close(self) -> None:
        self.api.close()


def _explain_no_connection(error: Exception) -> str:
    address = os.environ.get("DOCKER_HOST") or "/var/run/docker.sock"
    # The SDK keeps only the text of the error underneath.
    if "PermissionError" in str(error):
        return (
            f"No permission to use Docker at {address}. Join the docker group "
            "(sudo usermod -aG docker $USER), then log in again. In a container, pass the "
            "socket's group with --group-add."
        )
    return (
        f"Cannot reach Docker at {address}. Install and start it (sudo systemctl start docker), "
        "or point DOCKER_HOST at a running engine."
    )
