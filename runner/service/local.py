"""The Service, on a database that this process can reach."""

import contextlib
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, TypeVar

import sqlalchemy as sa

from runner.model.errors import HostError
from runner.model.files import File
from runner.model.report import Report
from runner.service import intake
from runner.service.library import Library
from runner.service.records.common import FIRST_PAGE, Page, Paging, checked, checked_name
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
from runner.service.settings import ServiceSettings
from runner.service.store import (
    counts,
    finishing,
    jobs,
    judgings,
    problems,
    pruning,
    rejudges,
    review,
    schedules,
    selection,
    submissions,
    tables,
    tokens,
    workers,
)
from runner.service.store.database import Database

if TYPE_CHECKING:
    from runner.service.work.worker import Worker

P = ParamSpec("P")
T = TypeVar("T")
_Action = Callable[Concatenate[sa.Connection, P], T]


class LocalService:
    """See runner.service.api.Service. The methods before `add_problem` are for a server."""

    def __init__(self, settings: ServiceSettings | None = None) -> None:
        settings = settings or ServiceSettings.from_environment()
        self.database = Database(settings.database)
        self._library = Library(self.database, settings)
        self._own_worker: Worker | None = None
        self._cleanup = contextlib.ExitStack()
        self._cleanup.callback(self.database.close)

    def worker(self, jobs: int | None = None, **options: Any) -> "Worker":
        """`with service.worker():` runs a worker inside this process."""
        from runner.service.work.worker import Worker

        return Worker(self._library, jobs, **options)

    def authenticate(self, secret: str) -> Token | None:
        return self._read(tokens.check, secret)

    def unfinished(self, submitter: str | None = None) -> int:
        """How many live submissions are queued or running: anyone's, or one submitter's."""
        return self._read(counts.unfinished, submitter)

    def is_repeat(self, new: NewSubmission) -> bool:
        """Whether one of its keys is stored, so that submitting it would queue nothing."""
        return self._read(submissions.has_key_of, new)

    def published_report(self, submitter: str, judging_id: int) -> tuple[Report, bool] | None:
        """A submitter's own current result, and whether it was built with the jury's files."""
        version_id = self._read(judgings.published_to, submitter, judging_id).version_id
        report = self.report(judging_id)
        return (report, self._library.has_driver(version_id, report.runtime)) if report else None

    def add_problem(self, new: NewProblem, files: Mapping[str, File]) -> ProblemVersion:
        return self._library.add(checked(new), files)

    def problems(self) -> list[ProblemVersion]:
        return self._read(problems.all_latest)

    def problem_versions(self, name: str) -> list[ProblemVersion]:
        return self._read(problems.history, checked_name(name))

    def submit(self, new: NewSubmission) -> Submission:
        return self.submission(intake.submit(self._library, new))

    def import_submissions(self, old: Sequence[OldSubmission]) -> Imported:
        return intake.import_all(self._library, old)

    def submission(self, submission_id: int) -> Submission:
        return self._read(submissions.get, submission_id)

    def submissions(self, selector: Selector, paging: Paging = FIRST_PAGE) -> Page[Submission]:
        in_use = self._toolchains(selector)
        with self.database.read() as connection:
            conditions = selection.conditions(connection, checked(selector), in_use)
            return submissions.listing(connection, conditions, checked(paging))

    def source(self, submission_id: int) -> Source:
        entry = self._read(submissions.row, submission_id).entry
        files = self._library.files.owned_by(tables.source_files, submission_id)
        return Source(files={path: file.read() for path, file in files.items()}, entry=entry)

    def judgings(self, submission_id: int) -> list[Judging]:
        return self._read(judgings.history, self.submission(submission_id).id)

    def report(self, judging_id: int) -> Report | None:
        return self._read(judgings.report, judging_id)

    def start_rejudge(self, new: NewRejudge) -> Review:
        in_use = self._toolchains(new.selector)
        with self.database.write() as connection:
            rejudge_id = rejudges.start(connection, checked(new), in_use)
            finishing.end_if_done(connection, rejudge_id)
        return self.rejudge(rejudge_id)

    def rejudge(self, rejudge_id: int) -> Review:
        return self._read(review.review, rejudge_id)

    def rejudges(self, paging: Paging = FIRST_PAGE) -> Page[Rejudge]:
        return self._read(review.listing, checked(paging))

    def rejudge_items(
        self, rejudge_id: int, only: ItemFilter = ItemFilter.ALL, paging: Paging = FIRST_PAGE
    ) -> Page[RejudgeItem]:
        return self._read(review.items, rejudge_id, only, checked(paging))

    def rejudge_submitters(
        self, rejudge_id: int, paging: Paging = FIRST_PAGE
    ) -> Page[SubmitterChange]:
        return self._read(review.submitters, rejudge_id, checked(paging))

    def apply_rejudge(self, rejudge_id: int) -> Review:
        self._write(rejudges.apply, rejudge_id)
        return self.rejudge(rejudge_id)

    def cancel_rejudge(self, rejudge_id: int) -> Review:
        self._write(rejudges.cancel, rejudge_id)
        return self.rejudge(rejudge_id)

    def undo_rejudge(self, rejudge_id: int) -> Review:
        self._write(rejudges.undo, rejudge_id)
        return self.rejudge(rejudge_id)

    def add_schedule(self, new: NewSchedule) -> Schedule:
        return self._write(schedules.add, checked(new))

    def schedules(self) -> list[Schedule]:
        return self._read(schedules.listing)

    def pause_schedule(self, name: str) -> Schedule:
        return self._write(schedules.set_paused, checked_name(name), paused=True)

    def resume_schedule(self, name: str) -> Schedule:
        return self._write(schedules.set_paused, checked_name(name), paused=False)

    def remove_schedule(self, name: str) -> None:
        self._write(schedules.remove, checked_name(name))

    def add_token(self, new: NewToken) -> IssuedToken:
        return self._write(tokens.add, checked(new))

    def tokens(self) -> list[Token]:
        return self._read(tokens.listing)

    def revoke_token(self, name: str) -> None:
        self._write(tokens.revoke, checked_name(name))

    def queue(self, paging: Paging = FIRST_PAGE) -> Page[QueuedJob]:
        return self._read(jobs.listing, checked(paging))

    def workers(self) -> list[WorkerInfo]:
        return self._read(workers.listing)

    def counts(self) -> Counts:
        return self._read(counts.counts)

    def prune(self, request: Prune) -> Pruned:
        return self._write(pruning.prune, checked(request))

    def ensure_worker(self, say: Callable[[str], None]) -> None:
        if self._read(workers.any_can_judge):
            return
        if not self._own_worker:
            self._own_worker = self._cleanup.enter_context(self.worker(temporary=True, say=say))
        elif trouble := self._own_worker.trouble:
            raise HostError(trouble)

    def close(self) -> None:
        self._cleanup.close()

    def _toolchains(self, selector: Selector) -> selection.Toolchains:
        """With no worker alive, this host is the one that will judge."""
        if not selector.old_toolchain:
            return ()
        if self._read(workers.alive):
            return self._read(workers.toolchains)
        from runner.judging.judge import Judge
        from runner.service.work.toolchains import built_toolchains

        with Judge(settings=self._library.settings) as judge:
            return built_toolchains(judge).items()

    def _read(self, action: _Action[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        with self.database.read() as connection:
            return action(connection, *args, **kwargs)

    def _write(self, action: _Action[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        with self.database.write() as connection:
            return action(connection, *args, **kwargs)
