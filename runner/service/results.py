"""A submission with one of its results, as `show` and its web page present it."""

from typing import Protocol

from msgspec import Struct
from msgspec.structs import replace

from runner.model.report import Report
from runner.service.errors import NotFoundError
from runner.service.records.submissions import Judging, Stage, Submission


class Reader(Protocol):
    """The part of the Service that a submitter has too."""

    def submission(self, submission_id: int) -> Submission: ...

    def judgings(self, submission_id: int) -> list[Judging]: ...

    def report(self, judging_id: int) -> Report | None: ...


class Shown(Struct, frozen=True):
    submission: Submission
    """Its verdict, score and the like are those of `judging`."""
    history: list[Judging]
    judging: Judging | None = None
    report: Report | None = None


def look_up(service: Reader, submission_id: int, judging_id: int | None = None) -> Shown:
    """By default, with its current result."""
    submission, history = service.submission(submission_id), service.judgings(submission_id)
    for judging in history:
        if judging.current if judging_id is None else judging.id == judging_id:
            return Shown(_as_of(submission, judging), history, judging, service.report(judging.id))
    if judging_id is not None:
        raise NotFoundError(f"Submission {submission_id} has no judging {judging_id}.")
    return Shown(submission, history)


def _as_of(submission: Submission, judging: Judging) -> Submission:
    return replace(
        submission,
        stage=Stage.DONE,
        progress=None,
        judging=judging.id,
        verdict=judging.verdict,
        score=judging.score,
        max_score=judging.max_score,
        problem_version=judging.problem_version,
        judged_at=judging.judged_at,
    )
