"""The part of the Service that a submitter's token reaches: their own submissions, redacted."""

from msgspec.structs import replace

from runner.model.report import Report
from runner.service.errors import NotFoundError
from runner.service.http import redaction
from runner.service.http.wire import ForbiddenError
from runner.service.local import LocalService
from runner.service.records.common import Page, Paging
from runner.service.records.problems import ProblemVersion
from runner.service.records.submissions import Judging, NewSubmission, Selector, Source, Submission


class SubmitterService:
    def __init__(self, service: LocalService, submitter: str) -> None:
        self._service, self._submitter = service, submitter

    def problems(self) -> list[ProblemVersion]:
        return [redaction.problem(version) for version in self._service.problems()]

    def problem_versions(self, name: str) -> list[ProblemVersion]:
        return [redaction.problem(version) for version in self._service.problem_versions(name)]

    def signed(self, new: NewSubmission) -> NewSubmission:
        """External ids are shared within a contest, so trying one would tell of others'."""
        if new.submitter not in {"", self._submitter} or new.submitted_at or new.external_id:
            raise ForbiddenError(
                "Only an admin's token may set another submitter, a time or an external id."
            )
        return NewSubmission(
            problem=new.problem,
            source=new.source,
            runtime=new.runtime,
            submitter=self._submitter,
            contest=new.contest,
            idempotency_key=new.idempotency_key,
        )

    def submit(self, new: NewSubmission) -> Submission:
        return redaction.submission(self._service.submit(self.signed(new)))

    def submission(self, submission_id: int) -> Submission:
        found = self._service.submission(submission_id)
        if found.submitter != self._submitter:
            # Word for word what an absent one gives.
            raise NotFoundError(f"There is no submission {submission_id}.")
        return redaction.submission(found)

    def submissions(self, selector: Selector, paging: Paging) -> Page[Submission]:
        if set(selector.submitters) - {self._submitter} or selector.old_toolchain:
            raise ForbiddenError("Only an admin's token may select by submitter or by toolchain.")
        page = self._service.submissions(replace(selector, submitters=(self._submitter,)), paging)
        return Page([redaction.submission(one) for one in page.items], page.next)

    def source(self, submission_id: int) -> Source:
        return self._service.source(self.submission(submission_id).id)

    def judgings(self, submission_id: int) -> list[Judging]:
        """Only the current one: a staged result is the jury's until it is applied."""
        history = self._service.judgings(self.submission(submission_id).id)
        return [redaction.judging(one) for one in history if one.current]

    def report(self, judging_id: int) -> Report | None:
        if not (found := self._service.published_report(self._submitter, judging_id)):
            return None
        report, has_driver = found
        return redaction.report(report, has_driver=has_driver)
