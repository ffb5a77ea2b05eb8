"""Makes sure that pipejudge can get a Debian image: from a registry, or else from mmdebstrap."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from runner.model.errors import HostError
from runner.sandbox.engine import ENGINE_ERRORS, Engine
from runner.sandbox.root_image import BOOTSTRAPPED_IMAGE, DEBIAN_IMAGE


def main():
    try:
        api = Engine().api
    except HostError as error:
        sys.exit(str(error))
    at_hand = any(api.images(name) for name in (DEBIAN_IMAGE, BOOTSTRAPPED_IMAGE))
    if at_hand or os.environ.get("PIPEJUDGE_BASE_IMAGE") or shutil.which("mmdebstrap"):
        return
    try:
        print(f"Pulling {DEBIAN_IMAGE}", file=sys.stderr)
        api.pull(DEBIAN_IMAGE)
        api.inspect_image(DEBIAN_IMAGE)
    except ENGINE_ERRORS:
        installer = Path(__file__).with_name("apt-install")
        sys.exit(subprocess.call(["sh", installer, "mmdebstrap", "debian-archive-keyring"]))


if __name__ == "__main__":
    main()
