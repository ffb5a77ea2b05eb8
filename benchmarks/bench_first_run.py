"""The first judging on a new machine: every image is built, and nothing is cached."""

import io
import os
import secrets
import subprocess
import sys

from benchmarks import workloads
from benchmarks.timing import seconds, show
from runner import Settings
from runner.sandbox.engine import Engine
from runner.sandbox.images import BASE, Images
from runner.sandbox.root_image import BOOTSTRAPPED_IMAGE, DEBIAN_IMAGE
from runner.storage.cache import Cache
from runner.storage.profiles import IMAGES


def run(folder):
    """A new label on the Debian image defeats Docker's layer cache, and touches no other image."""
    engine, root = Engine(), f"pipejudge-benchmark:{secrets.token_hex(4)}"
    api = engine.api
    debian = next(name for name in (DEBIAN_IMAGE, BOOTSTRAPPED_IMAGE) if api.images(name))
    recipe = io.BytesIO(f"FROM {debian}\nLABEL new={root}\n".encode())
    list(api.build(fileobj=recipe, tag=root, rm=True))
    settings = Settings(base_image=root, cache_dir=folder / "cache")
    environment = {"PIPEJUDGE_BASE_IMAGE": root, "PIPEJUDGE_CACHE_DIR": str(settings.cache_dir)}
    command = [sys.executable, "-m", "runner", "judge", *workloads.lamps(folder / "lamps", 5)]
    try:
        first_s = seconds(
            lambda: subprocess.run(
                command, env=os.environ | environment, check=True, capture_output=True
            )
        )
        show("First C++ judging, given only a Debian image", first_s, "s")
    finally:
        images = Images(engine, Cache(settings), settings)
        for tag in (images.tag(IMAGES / "gcc"), images.tag(BASE), root):
            if api.images(tag):
                api.remove_image(tag)
