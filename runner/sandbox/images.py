"""Builds the image of each toolchain on first use, tagged by a hash of its recipe."""

import hashlib
import threading
import time
from collections import deque
from io import BytesIO
from pathlib import Path
from typing import Any

from runner.model.errors import HostError
from runner.model.files import fingerprint
from runner.sandbox.engine import SLOT_LABEL, Engine, engine_call, retry_when_lost
from runner.sandbox.job import Image
from runner.sandbox.root_image import SHOWN_LOG_LINES, Say, root_image
from runner.storage.cache import Cache
from runner.storage.files import DiskFile
from runner.storage.profiles import IMAGES
from runner.storage.settings import Settings

BASE = IMAGES / "base"
VERSION_LABEL = "pipejudge.version"

_TAG_CHARS = 16
# Servers prune unused images under long-lived runners.
_TRUSTED_S = 10
# These are read on the host, and do not go into the image.
_NOT_RECIPE = {"runtimes.yaml", "self-test"}


class Images:
    def __init__(self, engine: Engine, cache: Cache, settings: Settings) -> None:
        self._api, self._engine, self._cache, self._settings = engine.api, engine, cache, settings
        self._known: dict[Path, tuple[Image, float]] = {}
        """Each with the time until which it is taken to be there."""
        self._lock = threading.RLock()

    def tag(self, toolchain: Path) -> str:
        recipe = {
            path.relative_to(toolchain).as_posix(): DiskFile(path)
            for path in toolchain.rglob("*")
            if path.is_file() and path.relative_to(toolchain).parts[0] not in _NOT_RECIPE
        }
        parent = self._settings.base_image if toolchain == BASE else self.tag(BASE)
        return f"pipejudge/{toolchain.name.lower()}:{fingerprint((parent, recipe))[:_TAG_CHARS]}"

    def find(self, toolchain: Path) -> Image | None:
        """The toolchain's image, if it has been built."""
        found = self._engine.find_image(self.tag(toolchain))
        return Image(found["Id"], found["Config"]["Labels"][VERSION_LABEL]) if found else None

    def ensure(self, toolchain: Path, say: Say) -> Image:
        """Return the toolchain's image, building it if need be and telling `say` how that goes."""
        known = self._known.get(toolchain)
        if not known or time.monotonic() > known[1]:
            image = self._find_or_build(toolchain, say)
            known = self._known[toolchain] = image, time.monotonic() + _TRUSTED_S
        return known[0]

    def forget(self) -> None:
        """Look again next time: an image may have been removed."""
        self._known = {}

    def _find_or_build(self, toolchain: Path, say: Say) -> Image:
        if found := retry_when_lost(lambda: self.find(toolchain)):
            return found
        with self._lock:
            # By id: Docker would look for a tag that has gone in a registry, under our name.
            base = None if toolchain == BASE else self._find_or_build(BASE, say).id
            with self._cache.lock(fingerprint(self.tag(toolchain))):
                return self.find(toolchain) or self._build(
                    toolchain, base or root_image(self._engine, self._settings.base_image, say), say
                )

    def _build(self, toolchain: Path, parent: str, say: Say) -> Image:
        tag = self.tag(toolchain)
        say(f"Building the {toolchain.name} image, once")
        with engine_call(f"build {toolchain}"):
            built = self._follow(
                toolchain,
                say,
                path=str(toolchain),
                buildargs={"BASE": parent},
                network_mode="host",
            )
            version = hashlib.sha256(tag.encode() + self._package_versions(built)).hexdigest()
            labelled = BytesIO(f"FROM {built}\nLABEL {VERSION_LABEL}={version}\n".encode())
            return Image(self._follow(toolchain, say, fileobj=labelled, tag=tag), version)

    def _follow(self, toolchain: Path, say: Say, **options: Any) -> str:
        """Run a build to its end, and return the id of its image."""
        log: deque[str] = deque(maxlen=SHOWN_LOG_LINES)
        image_id = ""
        for step in self._api.build(decode=True, rm=True, forcerm=True, **options):
            if "error" in step:
                raise HostError(
                    f"{toolchain / 'Dockerfile'} did not build: {step['error']}\n"
                    + "".join(f"  {line}\n" for line in log)
                    + "Check that this host can reach Debian's packages and has free disk space."
                )
            image_id = step.get("aux", {}).get("ID", image_id)
            for line in filter(None, map(str.strip, step.get("stream", "").splitlines())):
                log.append(line)
                say(f"Building the {toolchain.name} image, once: {line}")
        return image_id

    def _package_versions(self, image_id: str) -> bytes:
        host = self._api.create_host_config(read_only=True, cap_drop=["ALL"], auto_remove=True)
        container = self._api.create_container(
            image_id,
            ["dpkg-query", "--show"],
            user="nobody",
            labels={SLOT_LABEL: "image"},
            network_disabled=True,
            host_config=host,
        )["Id"]
        try:
            output = self._api.attach(container, stream=True, stderr=False)
            self._api.start(container)
            return b"".join(output)
        finally:
            self._engine.remove_container(container)
