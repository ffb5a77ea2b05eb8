"""The programs that `problem.json` names: the jury's, the scripts and the solutions."""

import posixpath

from msgspec.structs import replace

from runner.formats.field import Field
from runner.formats.labels import FAULTS, JURY_FAILS, LARGE, SLOW, WRONG, may_fail, must_fail
from runner.formats.package import Package
from runner.formats.sources import Sources
from runner.formats.stated import absent_solution, inner_path, named_file
from runner.model.comparison import BuiltinChecker
from runner.model.expectation import Expectation
from runner.model.problem import Generated, Program, Solution
from runner.model.rules import Verdict

_PASSING = frozenset({Verdict.ACCEPTED})
_TYPES: dict[str, tuple[Expectation, ...]] = {
    "CORRECT": (Expectation(verdicts=_PASSING),),
    "INCORRECT": (must_fail(FAULTS, _PASSING),),
    "WRONG_ANSWER": (must_fail(WRONG, _PASSING),),
    "TIMEOUT": (must_fail(SLOW, _PASSING),),
    "OVERFLOW": (must_fail(LARGE, _PASSING),),
    "TIMEOUT_OR_ACCEPTED": (may_fail(SLOW, _PASSING),),
    "OVERFLOW_OR_ACCEPTED": (may_fail(LARGE, _PASSING),),
    "FAILURE": (JURY_FAILS,),
    "DONT_RUN": (),
    "UNSET": (),
}
_CHECKERS = ("PROGRAM", "TOKENS", "LINES", "NONE")
# The platform holds scores as float32, so that is all the precision that a stated one has.
_SCORE_ERROR = 1e-6
_MOST_DIGITS = 18


class Programs:
    def __init__(self, package: Package, manifest: Field) -> None:
        self._package, self._manifest = package, manifest
        self._sources = Sources(package, modules=False)
        self._scripts = manifest["scripts"].entries()
        self._used_scripts: dict[str, Program] = {}

    def program(self, field: Field) -> Program:
        field.refuse_misspelt(("source", "runtime", "files"))
        path, source = named_file(self._package, field["source"])
        program = self._sources.with_helpers(path, source, field["runtime"].text("") or None)
        # A header outside the package is never read: it comes from the user's include folder.
        inside = [file for file in field["files"].items() if inner_path(file.text())]
        named = (named_file(self._package, file) for file in inside)
        attached = {posixpath.basename(path): file for path, file in named}
        return replace(program, support={**program.support, **attached})

    def checker(self, *, interactive: bool) -> Program | BuiltinChecker | None:
        field = self._manifest["checker"]
        if not field:
            return None if interactive else BuiltinChecker()
        field.refuse_misspelt(("type", "precision", "caseSensitive"))
        match field["type"].one_of(_CHECKERS, "PROGRAM"):
            case "TOKENS":
                return BuiltinChecker(
                    case_sensitive=field["caseSensitive"].flag(),
                    precision=field["precision"].integer(0, least=0, most=_MOST_DIGITS) or None,
                )
            case "LINES":
                return BuiltinChecker(lines=True)
            case "NONE":
                return None
        return self.program(field)

    def generator(self, field: Field) -> Generated:
        """`field` is a script's name, or holds one and its arguments."""
        script, arguments = field, []
        if isinstance(field.value, dict):
            field.refuse_misspelt(("script", "arguments"))
            script, arguments = field["script"], field["arguments"].items()
        name = script.text()
        if name not in self._scripts:
            raise script.error("It must be the name of one of `scripts`.")
        if name not in self._used_scripts:
            self._used_scripts[name] = self.program(self._scripts[name])
        return Generated(self._used_scripts[name], tuple(word.text("") for word in arguments))

    def solutions(self) -> tuple[Solution, ...]:
        return tuple(
            absent_solution(self._package, field["source"]) or self._solution(field)
            for field in self._manifest["solutions"].items()
        )

    def _solution(self, field: Field) -> Solution:
        field.refuse_misspelt(("type", "scores"))
        label = field["type"].one_of(_TYPES, "UNSET")
        expectations = _TYPES[label]
        if field["scores"] and label != "DONT_RUN":
            score = field["scores"].number(least=0)
            bounds = score * (1 - _SCORE_ERROR), score * (1 + _SCORE_ERROR)
            # For a reference solution, it takes the place of full marks.
            expectations = (
                *(() if label == "CORRECT" else expectations),
                Expectation(score=bounds),
            )
        return Solution(
            program=self.program(field),
            label="" if label == "UNSET" else label,
            expectations=expectations,
            skip="its type is DONT_RUN" if label == "DONT_RUN" else None,
        )
