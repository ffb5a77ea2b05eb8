"""Boots the guest that build-guest made, and runs a command there, in a copy of the project."""

import io
import shlex
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

import click

from runner import Judge
from runner.judging.headers import Headers
from runner.storage.profiles import IMAGES
from tests.support import ROOT

TOOLCHAINS = ("base", "cpython", "gcc")
_KERNEL_OPTIONS = (
    "root=/dev/vda rw console=ttyS0 quiet loglevel=2 mitigations=off TERM=dumb "
    "systemd.show_status=false systemd.mask=serial-getty@ttyS0.service"
)
_MACHINE = (
    # The guest's clock counts instructions, one a nanosecond, so that neither slow emulation nor
    # a busy host turns into a time limit.
    "-accel tcg -icount shift=0 -cpu Nehalem -smp 2 -m 4G "
    "-nodefaults -display none -no-reboot -serial stdio"
)


@click.command(help=__doc__)
@click.option("--keep-changes", is_flag=True, help="Write to the disk. No other guest may run.")
@click.argument("folder", type=click.Path(exists=True, resolve_path=True, path_type=Path))
@click.argument("command")
@click.argument("kernel_options", nargs=-1)
def main(keep_changes, folder, command, kernel_options):
    with Judge() as judge:
        images = judge.workshop.sandbox(print).host.images
        for name in TOOLCHAINS:
            images.ensure(IMAGES / name, print)
        qemu = images.ensure(Path(__file__).with_name("qemu"), print)
        tags = [images.tag(IMAGES / name) for name in TOOLCHAINS]
        testlib = Headers(judge.workshop.settings, judge.workshop.cache).testlib(print).read()
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        project, saved, status = (Path(scratch, name) for name in ("project", "images", "status"))
        subprocess.run(["docker", "save", "--output", saved, *tags], check=True)
        extras = {
            "tags": " ".join(tags).encode(),
            "command": command.encode(),
            "testlib.h": testlib,
        }
        _pack_project(project, extras)
        snapshot = "off" if keep_changes else "on"
        drives = [
            f"file={path},format=raw,if=virtio,cache=unsafe,snapshot={snapshot}"
            for path in (folder / "disk", project, saved)
        ]
        subprocess.run(
            [
                *("docker", "run", "--rm", "--init", "--network=none", "--cap-drop=ALL"),
                *(f"--volume={folder}:{folder}", f"--env=TMPDIR={scratch}", qemu.id),
                *("qemu-system-x86_64", *shlex.split(_MACHINE), "-serial", f"file:{status}"),
                *("-kernel", folder / "kernel", "-initrd", folder / "initrd"),
                *("-append", " ".join([_KERNEL_OPTIONS, *kernel_options])),
                *(word for drive in drives for word in ("-drive", drive)),
            ],
            check=True,
        )
        sys.exit(int(status.read_text().strip() or 1))


def _pack_project(path, extras):
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    names = subprocess.check_output(listing, cwd=ROOT, text=True).split("\0")[:-1]
    with tarfile.open(path, "w") as archive:
        for name in names:
            archive.add(ROOT / name, name, recursive=False)
        for name, data in extras.items():
            member = tarfile.TarInfo(f".guest/{name}")
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))


if __name__ == "__main__":
    main()
