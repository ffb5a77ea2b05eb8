"""All that the service does, for the command line and for HTTP alike.

Methods block, and threads may share one Service. They raise NotFoundError, ConflictError,
TooLargeError, InputError for other bad input, and StoreError. None checks who is asking.
"""

import contextlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Protocol, TypeVar

from runner.model.errors import InputError
from runner.model.files import File
from runner.model.report import Report
from runner.service.records.common import FIRST_PAGE, LARGEST_PAGE, Page, Paging
from runner.service.records.operations import (
    Counts,
    IssuedToken,
    NewToken,
    Prune,
    Pruned,
    QueuedJob,
    Token,
    WorkerInfo,
)
from runner.service.records.problems import NewProblem, ProblemVersion
from runner.service.records.rejudges import (
    ItemFilter,
    NewRejudge,
    Rejudge,
    RejudgeItem,
    Review,
    SubmitterChange,
)
from runner.service.records.schedules import NewSchedule, Schedule
from runner.service.records.submissions import (
    Imported,
    Judging,
    NewSubmission,
    OldSubmission,
    Selector,
    Source,
    Submission,
)

T = TypeVar("T")


class Service(Protocol):
    def add_problem(self, new: NewProblem, files: Mapping[str, File]) -> ProblemVersion:
        """Store a package's files as a new version, unless they equal the latest."""

    def problems(self) -> list[ProblemVersion]:
        """The latest version of each, by name."""

    def problem_versions(self, name: str) -> list[ProblemVersion]:
        """Newest first."""

    def submit(self, new: NewSubmission) -> Submission:
        """Queue a submission. A key that is repeated with other content is a conflict."""

    def import_submissions(self, old: Sequence[OldSubmission]) -> Imported:
        """Store all or none. Each needs an external id, so that repeating this does no harm."""

    def submission(self, submission_id: int) -> Submission: ...

    def submissions(self, selector: Selector, paging: Paging = FIRST_PAGE) -> Page[Submission]:
        """Newest first."""

    def source(self, submission_id: int) -> Source: ...

    def judgings(self, submission_id: int) -> list[Judging]:
        """Newest first."""

    def report(self, judging_id: int) -> Report | None:
        """None if nothing was run: the result was imported, or its job was given up."""

    def start_rejudge(self, new: NewRejudge) -> Review: ...

    def rejudge(self, rejudge_id: int) -> Review: ...

    def rejudges(self, paging: Paging = FIRST_PAGE) -> Page[Rejudge]:
        """Newest first."""

    def rejudge_items(
        self, rejudge_id: int, only: ItemFilter = ItemFilter.ALL, paging: Paging = FIRST_PAGE
    ) -> Page[RejudgeItem]:
        """By submission id."""

    def rejudge_submitters(
        self, rejudge_id: int, paging: Paging = FIRST_PAGE
    ) -> Page[SubmitterChange]:
        """The greatest change first. Empty until the rejudge has ended."""

    def apply_rejudge(self, rejudge_id: int) -> Review: ...

    def cancel_rejudge(self, rejudge_id: int) -> Review: ...

    def undo_rejudge(self, rejudge_id: int) -> Review: ...

    def add_schedule(self, new: NewSchedule) -> Schedule: ...

    def schedules(self) -> list[Schedule]: ...

    def pause_schedule(self, name: str) -> Schedule: ...

    def resume_schedule(self, name: str) -> Schedule: ...

    def remove_schedule(self, name: str) -> None: ...

    def add_token(self, new: NewToken) -> IssuedToken: ...

    def tokens(self) -> list[Token]: ...

    def revoke_token(self, name: str) -> None: ...

    def queue(self, paging: Paging = FIRST_PAGE) -> Page[QueuedJob]:
        """Running jobs, then the others in the order in which they will run."""

    def workers(self) -> list[WorkerInfo]: ...

    def counts(self) -> Counts: ...

    def prune(self, request: Prune) -> Pruned: ...

    def ensure_worker(self, say: Callable[[str], None]) -> None:
        """Called over and over while waiting, so that queued work gets done.

        If no worker can judge, a local service runs one until it is closed, or raises HostError.
        """

    def close(self) -> None: ...


def every(fetch: Callable[[Paging], Page[T]]) -> Iterator[T]:
    """Walk all the pages of a listing."""
    after = None
    while True:
        page = fetch(Paging(LARGEST_PAGE, after))
        yield from page.items
        if (after := page.next) is None:
            return


def readable(files: Mapping[str, File]) -> dict[str, File]:
    """What `add_problem` stores of a package: all but litter, such as a stray link."""
    kept = {}
    for path, file in files.items():
        with contextlib.suppress(InputError):
            file.head(1)
            kept[path] = file
    return kept
