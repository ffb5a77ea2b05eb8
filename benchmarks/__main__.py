"""Runs the benchmarks named on the command line, or all: each bench_NAME.py has a `run`."""

import compileall
import pkgutil
import subprocess
import sys
import tempfile
from importlib import import_module
from pathlib import Path

import benchmarks
import runner

# As pip does for an installed copy and for the peers. PYTHONDONTWRITEBYTECODE would prevent it.
compileall.compile_dir(runner.__path__[0], quiet=1)

modules = [module.name for module in pkgutil.iter_modules(benchmarks.__path__)]
names = sys.argv[1:] or [m.removeprefix("bench_") for m in modules if m.startswith("bench_")]
if len(names) == 1:
    print(f"\n## {names[0]}", flush=True)
    with tempfile.TemporaryDirectory() as folder:
        import_module(f"benchmarks.bench_{names[0]}").run(Path(folder))
else:
    # A process each: a child's peak memory starts at its parent's, whatever ran there before.
    for name in names:
        subprocess.run([sys.executable, "-m", "benchmarks", name], check=True)
