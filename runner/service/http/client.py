"""The Service, on a server. It needs neither Docker nor the database."""

import secrets
import tempfile
import zipfile
from collections.abc import Callable, Mapping, Sequence
from types import NoneType
from typing import IO, Any
from urllib.parse import quote

import msgspec
from msgspec.structs import asdict, replace

from runner.model.errors import InputError
from runner.model.files import File
from runner.model.report import Report
from runner.service.api import readable
from runner.service.http.connection import Connection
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


class RemoteService:
    """See runner.service.api.Service. It also raises the errors of wire.py, and ServerError."""

    def __init__(self, server: str, token: str) -> None:
        self._http = Connection(server, token)

    def add_problem(self, new: NewProblem, files: Mapping[str, File]) -> ProblemVersion:
        path = f"/problems/{_segment(new.name)}/versions"
        fields = {"overrides": msgspec.json.encode(checked(new).overrides).decode()}
        with tempfile.TemporaryFile() as stream:
            _write_zip(stream, files)
            upload = {"package": ("package.zip", stream)}
            return self._http.call("POST", path, ProblemVersion, data=fields, files=upload)

    def problems(self) -> list[ProblemVersion]:
        return self._http.get("/problems", list[ProblemVersion])

    def problem_versions(self, name: str) -> list[ProblemVersion]:
        return self._http.get(f"/problems/{_segment(name)}/versions", list[ProblemVersion])

    def submit(self, new: NewSubmission) -> Submission:
        keyed = replace(new, idempotency_key=new.idempotency_key or secrets.token_urlsafe())
        return self._http.post("/submissions", Submission, checked(keyed), repeatable=True)

    def import_submissions(self, old: Sequence[OldSubmission]) -> Imported:
        for one in old:
            try:
                checked(one)
            except InputError as error:
                raise InputError(f"Submission `{one.submission.external_id}`: {error}") from None
        return self._http.post("/imports", Imported, list(old))

    def submission(self, submission_id: int) -> Submission:
        return self._http.get(f"/submissions/{submission_id}", Submission)

    def submissions(self, selector: Selector, paging: Paging = FIRST_PAGE) -> Page[Submission]:
        filters = msgspec.to_builtins(checked(selector))
        return self._http.get("/submissions", Page[Submission], **filters, **asdict(paging))

    def source(self, submission_id: int) -> Source:
        return self._http.get(f"/submissions/{submission_id}/source", Source)

    def judgings(self, submission_id: int) -> list[Judging]:
        return self._http.get(f"/submissions/{submission_id}/judgings", list[Judging])

    def report(self, judging_id: int) -> Report | None:
        shape: Any = Report | None
        report: Report | None = self._http.get(f"/judgings/{judging_id}/report", shape)
        return report

    def start_rejudge(self, new: NewRejudge) -> Review:
        return self._http.post("/rejudges", Review, checked(new))

    def rejudge(self, rejudge_id: int) -> Review:
        return self._http.get(f"/rejudges/{rejudge_id}", Review)

    def rejudges(self, paging: Paging = FIRST_PAGE) -> Page[Rejudge]:
        return self._http.get("/rejudges", Page[Rejudge], **asdict(paging))

    def rejudge_items(
        self, rejudge_id: int, only: ItemFilter = ItemFilter.ALL, paging: Paging = FIRST_PAGE
    ) -> Page[RejudgeItem]:
        path = f"/rejudges/{rejudge_id}/items"
        return self._http.get(path, Page[RejudgeItem], only=only.value, **asdict(paging))

    def rejudge_submitters(
        self, rejudge_id: int, paging: Paging = FIRST_PAGE
    ) -> Page[SubmitterChange]:
        path = f"/rejudges/{rejudge_id}/submitters"
        return self._http.get(path, Page[SubmitterChange], **asdict(paging))

    def apply_rejudge(self, rejudge_id: int) -> Review:
        return self._http.post(f"/rejudges/{rejudge_id}/apply", Review)

    def cancel_rejudge(self, rejudge_id: int) -> Review:
        return self._http.post(f"/rejudges/{rejudge_id}/cancel", Review)

    def undo_rejudge(self, rejudge_id: int) -> Review:
        return self._http.post(f"/rejudges/{rejudge_id}/undo", Review)

    def add_schedule(self, new: NewSchedule) -> Schedule:
        return self._http.post("/schedules", Schedule, checked(new))

    def schedules(self) -> list[Schedule]:
        return self._http.get("/schedules", list[Schedule])

    def pause_schedule(self, name: str) -> Schedule:
        return self._http.post(f"/schedules/{_segment(name)}/pause", Schedule)

    def resume_schedule(self, name: str) -> Schedule:
        return self._http.post(f"/schedules/{_segment(name)}/resume", Schedule)

    def remove_schedule(self, name: str) -> None:
        self._http.call("DELETE", f"/schedules/{_segment(name)}", NoneType)

    def add_token(self, new: NewToken) -> IssuedToken:
        return self._http.post("/tokens", IssuedToken, checked(new))

    def tokens(self) -> list[Token]:
        return self._http.get("/tokens", list[Token])

    def revoke_token(self, name: str) -> None:
        self._http.call("DELETE", f"/tokens/{_segment(name)}", NoneType)

    def queue(self, paging: Paging = FIRST_PAGE) -> Page[QueuedJob]:
        return self._http.get("/queue", Page[QueuedJob], **asdict(paging))

    def workers(self) -> list[WorkerInfo]:
        return self._http.get("/workers", list[WorkerInfo])

    def counts(self) -> Counts:
        return self._http.get("/counts", Counts)

    def prune(self, request: Prune) -> Pruned:
        return self._http.post("/prune", Pruned, checked(request))

    def ensure_worker(self, say: Callable[[str], None]) -> None:
        """Workers are the server's business."""

    def close(self) -> None:
        self._http.close()


def _segment(name: str) -> str:
    return quote(checked_name(name), safe="")


def _write_zip(stream: IO[bytes], files: Mapping[str, File]) -> None:
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for path, file in readable(files).items():
            with archive.open(path, "w", force_zip64=True) as member:
                member.writelines(file.chunks())
