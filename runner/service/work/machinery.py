"""What decides how a run goes on this worker, beyond what its job says."""

from pathlib import Path

import runner
from runner.model.files import fingerprint
from runner.sandbox.seccomp import load_seccomp
from runner.storage.settings import Settings

_CODE = Path(runner.__file__).parent
# A compiler's profile shows in the program that it builds, which is part of the job.
_PROFILES = ("solution", "jury")


def machinery_hash(settings: Settings) -> str:
    """Of this release and its seccomp profiles. The same on every host that has the same.

    A release counts by its code, since all the commits between two releases share one number.
    """
    modules = {path.relative_to(_CODE): path for path in _CODE.rglob("*.py")}
    # Whether data/ holds links or copies depends on how pipejudge was installed.
    code = {
        str(name): path.read_bytes() for name, path in modules.items() if name.parts[0] != "data"
    }
    return fingerprint((code, [load_seccomp(name, settings).rules for name in _PROFILES]))
