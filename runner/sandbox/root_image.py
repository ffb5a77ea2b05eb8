"""Finds or makes the plain Debian 13 that every image is built on, with or without a registry."""

import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from functools import partial

from runner.model.errors import HostError
from runner.model.files import CHUNK_BYTES, as_text
from runner.sandbox.engine import Engine, engine_call

DEBIAN_IMAGE = "debian:trixie-slim"
BOOTSTRAPPED_IMAGE = "pipejudge/debian:trixie"
SHOWN_LOG_LINES = 15

Say = Callable[[str], None]


class _BootstrapError(HostError):
    pass


def root_image(engine: Engine, named: str | None, say: Say) -> str:
    if named:
        return named if engine.find_image(named) else _pull(engine, named, say)
    for name in (DEBIAN_IMAGE, BOOTSTRAPPED_IMAGE):
        if engine.find_image(name):
            return name
    try:
        return (
            _bootstrap(engine, say)
            if shutil.which("mmdebstrap")
            else _pull(engine, DEBIAN_IMAGE, say)
        )
    except _BootstrapError as error:
        try:
            return _pull(engine, DEBIAN_IMAGE, say)
        except HostError:
            raise error from None


def _pull(engine: Engine, name: str, say: Say) -> str:
    say(f"Pulling {name}")
    try:
        with engine_call(f"pull {name}"):
            engine.api.pull(name)
            engine.api.inspect_image(name)
    except HostError as error:
        raise HostError(
            f"{error}\nWith no registry, install mmdebstrap (apt-get install mmdebstrap), or "
            "set PIPEJUDGE_BASE_IMAGE to a Debian 13 image that this engine has."
        ) from None
    return name


def _bootstrap(engine: Engine, say: Say) -> str:
    say("Bootstrapping Debian 13 with mmdebstrap, once")
    # mmdebstrap copies these two from the host, and programs have no business knowing them.
    scrub = '--customize-hook=cd "$1/etc" && truncate -s 0 hostname resolv.conf'
    with tempfile.TemporaryFile() as archive:
        done = subprocess.run(  # noqa: S603
            ["mmdebstrap", "--variant=minbase", scrub, "trixie", "-"],  # noqa: S607
            stdin=subprocess.DEVNULL,
            stdout=archive,
            stderr=subprocess.PIPE,
            check=False,
        )
        if done.returncode:
            log = "\n".join(as_text(done.stderr).splitlines()[-SHOWN_LOG_LINES:])
            raise _BootstrapError(
                f"mmdebstrap failed, and {DEBIAN_IMAGE} could not be pulled:\n{log}\n"
                "Set PIPEJUDGE_BASE_IMAGE to a Debian 13 image that this engine has."
            )
        archive.seek(0)
        chunks: Iterator[bytes] = iter(partial(archive.read, CHUNK_BYTES), b"")
        repository, tag = BOOTSTRAPPED_IMAGE.split(":")
        with engine_call("import the Debian image"):
            engine.api.import_image_from_data(chunks, repository, tag)
    return BOOTSTRAPPED_IMAGE
