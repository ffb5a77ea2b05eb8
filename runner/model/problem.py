"""The one description of a problem that every package format is read into."""

from collections.abc import Iterator, Mapping
from enum import StrEnum

from msgspec import Struct
from msgspec.structs import force_setattr, replace

from runner.model.comparison import BuiltinChecker
from runner.model.expectation import Expectation
from runner.model.files import File
from runner.model.limits import StatedLimits


class Program(Struct, frozen=True, kw_only=True):
    """Source code: a solution, or one of the jury's programs."""

    name: str
    """What messages call it: its path, as the user would write it."""
    files: Mapping[str, File]
    entry: str | None = None
    """The file where it starts, if that is known."""
    support: Mapping[str, File] = {}
    """Headers and resources: laid beside `files`, but never passed to the compiler."""
    runtime: str | None = None
    """The id that its package asks for; the nearest is used. By default, extensions decide."""

    @classmethod
    def of_file(cls, path: str, file: File) -> "Program":
        entry = path.rpartition("/")[2]
        return cls(name=path, files={entry: file}, entry=entry)


class Generated(Struct, frozen=True):
    """Test data that a jury program prints. An answer's generator reads the test's input."""

    program: Program
    arguments: tuple[str, ...] = ()
    file_names: tuple[str, ...] = ()
    """If it writes files and does not print: the first of these that it leaves."""


class SolvedBy(Struct, frozen=True):
    """An answer that is a solution's output or, in a dialogue, the interactor's `tout`."""

    solution: Program


class Points(StrEnum):
    """What a number from the checker means."""

    ABSOLUTE = "absolute"
    PERCENT = "percent"
    UNSCALED = "unscaled"
    """Absolute, but no test has a cost. Until one is given, no number is known to be full marks."""
    UNBOUNDED = "unbounded"
    """Kept as it is, whatever the cost: it may be a count that a grader turns into points."""
    REQUIRED = "required"
    """Kept as it is, and not negative. The test has no cost to earn in its place."""
    IGNORED = "ignored"


class Test(Struct, frozen=True, kw_only=True):
    name: str
    group: str
    index: int
    """TEST_INDEX, from 1."""
    input: File | Generated
    answer: File | Generated | SolvedBy | None = None
    cost: float = 0
    points: Points = Points.ABSOLUTE
    limits: StatedLimits = {}
    checker_arguments: tuple[str, ...] = ()
    comparison: BuiltinChecker | None = None
    """Under the Kattis convention, the built-in checker as this test's flags set it."""
    solution_arguments: tuple[str, ...] = ()
    solution_files: Mapping[str, File] = {}
    """Laid out in the solution's work folder."""

    @property
    def path(self) -> str:
        """The name that is unique in its problem."""
        return f"{self.group}/{self.name}"


class Scoring(StrEnum):
    """How a group's score follows from its items'. The same of their costs is what it is worth."""

    SUM = "sum"
    ALL = "all"
    """The sum if every item is accepted, else 0."""
    MIN = "min"
    MAX = "max"
    MEAN = "mean"
    NONE = "none"


class Stop(StrEnum):
    """After which item the rest of a group is skipped."""

    NEVER = "never"
    ON_REJECTION = "on_rejection"
    """One that is not accepted."""
    ON_ZERO = "on_zero"
    """One that is not accepted and scores nothing."""


class Unlock(StrEnum):
    """What a group's dependencies must achieve, or it is skipped."""

    ALL_ACCEPTED = "all_accepted"
    ANY_POINT = "any_point"
    """Any one test of any of them is accepted or scores."""
    LEAST_SHARE = "least_share"
    """Every test of theirs earns a share, and the least one caps this group: see shares.py."""


class Grading(Struct, frozen=True, kw_only=True):
    """Kattis's legacy scheme, in which a grader gives each group its verdict and score."""

    grader: Program | None = None
    """By default the built-in one, which goes by `flags` and the group's `scoring`."""
    flags: tuple[str, ...] = ()
    reject_score: float = 0


class Group(Struct, frozen=True, kw_only=True):
    name: str
    """Unique in its problem."""
    items: "tuple[Test | Group, ...]"
    scoring: Scoring = Scoring.SUM
    stop: Stop = Stop.NEVER
    dependencies: tuple[str, ...] = ()
    """Names of other groups, earlier or later. Loaders refuse unknown names and cycles."""
    unlock: Unlock = Unlock.ALL_ACCEPTED
    grading: Grading | None = None
    worth: float | None = None
    """The greatest score, if the package states it. By default it follows from the costs."""

    def groups(self) -> "Iterator[Group]":
        """The groups below this one, each after its own."""
        for item in self.items:
            if isinstance(item, Group):
                yield from item.groups()
                yield item

    def with_items(self, items: "tuple[Test | Group, ...]") -> "Group":
        """After a change, a stated worth holds only if any one of the old tests can earn it."""
        if items == self.items:
            return self
        adds_up = self.scoring is Scoring.SUM and not (self.grading and self.grading.grader)
        holds = not adds_up and set(map(id, items)) <= set(map(id, self.tests()))
        return replace(self, items=items, worth=self.worth if holds else None)

    def tests(self) -> Iterator[Test]:
        for item in self.items:
            if isinstance(item, Group):
                yield from item.tests()
            else:
                yield item


class Solution(Struct, frozen=True, kw_only=True):
    """A solution that comes with the package. Its program's name is its path there."""

    program: Program
    label: str = ""
    """The package's own word for it, such as `wrong-answer`."""
    expectations: tuple[Expectation, ...] = ()
    """With none, it is unlabelled."""
    skip: str | None = None
    """Why it is not to be run."""
    sets_time_limit: bool = False
    """A derived time limit must leave it room."""
    needs_every_test: bool = False
    """Its expectations cannot be checked if groups stop early."""


class Derivation(Struct, frozen=True, kw_only=True):
    """The time limit is `factor` x the slowest run that sets it, rounded up to `step_ms`."""

    factor: float = 2
    step_ms: float = 1000


class Convention(StrEnum):
    """How the jury's programs are called, and what their exit codes mean."""

    TESTLIB = "testlib"
    KATTIS = "kattis"


class Problem(Struct, frozen=True, kw_only=True):
    name: str
    format: str
    rules: str
    """The rule set of the judge that this format comes from."""
    root: Group
    convention: Convention = Convention.TESTLIB
    limits: StatedLimits = {}
    interactor: Program | None = None
    checker: Program | BuiltinChecker | None = None
    passes: int = 1
    """How often the solution runs on each test; under the Kattis convention, at most."""
    interactive_passes: int | None = None
    """Under testlib, if not all: the passes with the interactor. The rest read the last `tout`."""
    input_file: str | None = None
    output_file: str | None = None
    """Where a batch solution reads and writes, if not on its standard streams."""
    drivers: Mapping[str, Mapping[str, File]] = {}
    """By language, or `default`: files that are copied over a solution."""
    runtimes: Mapping[str, str] = {}
    """By language: the runtime that this problem's judge would use for a solution."""
    warnings: tuple[str, ...] = ()
    solutions: tuple[Solution, ...] = ()
    derivation: Derivation | None = None
    """Set when the package states no time limit, so that one is derived from its solutions."""
    has_points: bool | None = None
    """If not, it is worth 100, all or nothing. Filled in here, so that it outlasts `--test`."""

    def __post_init__(self) -> None:
        if self.has_points is None:
            force_setattr(self, "has_points", any(test.cost for test in self.root.tests()))

    def essence(self) -> "Problem":
        """Without what cannot change a result."""
        return replace(self, name="", warnings=(), solutions=())


def driver_for(drivers: Mapping[str, Mapping[str, File]], language: str) -> Mapping[str, File]:
    """The files that are built with each solution in this language, if any."""
    return drivers.get(language) or drivers.get("default", {})
