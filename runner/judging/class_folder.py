"""Tells a class's folder of solutions from one solution of several files."""

import re
from itertools import islice
from pathlib import Path, PurePosixPath

from runner.formats.solution import load_solution
from runner.judging.judge import Judge
from runner.model.files import MIB, as_text

_MAIN = re.compile(r"\b[Mm]ain\s*\(")
_SCRIPTS = {"python", "js", "pascal"}
# Any class may have a `main` of its own, for testing it.
_CLASSES = {"java", "csharp"}
_IMPORT = r"(^[ \t]*(import|from|uses)\b|\brequire\()[^#\n]{{0,200}}\b{}\b"
_CLASS_USE = r"\b{}[.(]"


def members(folder: Path) -> list[Path]:
    """Each file or folder in a class's folder is one solution."""
    return sorted(path for path in folder.iterdir() if not path.name.startswith("."))


def holds_many_solutions(judge: Judge, folder: Path) -> bool:
    """Whether a folder cannot be one program, because two of its sources would each start one."""
    if not folder.is_dir() or len(members(folder)) <= 1:
        return False
    files = load_solution(folder, judge.workshop.settings).files
    languages = {n: r.language for r in judge.workshop.catalog.runtimes for n in r.sources(files)}
    texts = {name: as_text(files[name].head(MIB)) for name in languages}
    stems = {name: PurePosixPath(name).stem for name in languages}

    def is_used(name: str) -> bool:
        if languages[name] in _SCRIPTS:
            use = re.compile(_IMPORT.format(re.escape(stems[name])), re.MULTILINE)
        else:
            use = re.compile(_CLASS_USE.format(re.escape(stems[name])))
        same_language = (n for n in texts if n != name and languages[n] == languages[name])
        return any(use.search(texts[other]) for other in same_language)

    def starts_a_program(name: str) -> bool:
        if languages[name] in _SCRIPTS:
            return stems[name] != "__init__" and not is_used(name)
        return bool(_MAIN.search(texts[name])) and not (
            languages[name] in _CLASSES and is_used(name)
        )

    starts = (name for name in languages if starts_a_program(name))
    return len(list(islice(starts, 2))) > 1
