"""Runs the benchmarks named on the command line, or all: each bench_NAME.py has a `run`."""

import compileall
import pkgutil
import sys
import tempfile
from importlib import import_module
from pathlib import Path

import benchmarks
import runner

# As pip does for an installed copy and for the peers. PYTHONDONTWRITEBYTECODE would prevent it.
compileall.compile_dir(runner.__path__[0], quiet=1)

names = [m.name for m in pkgutil.iter_modules(benchmarks.__path__) if m.name.startswith("bench_")]
for name in [f"bench_{wanted}" for wanted in sys.argv[1:]] or names:
    print(f"\n## {name.removeprefix('bench_')}", flush=True)
    with tempfile.TemporaryDirectory() as folder:
        import_module(f"benchmarks.{name}").run(Path(folder))
