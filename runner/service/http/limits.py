"""The rate and queue limits, which answer 429."""

from litestar.middleware import DefineMiddleware
from litestar.middleware.rate_limit import RateLimitConfig

from runner.service.http.context import Call
from runner.service.http.settings import ServerSettings
from runner.service.http.submitter import SubmitterService
from runner.service.http.wire import BusyError
from runner.service.records.submissions import NewSubmission, Submission


def rate_limits(settings: ServerSettings) -> list[DefineMiddleware]:
    """By submitter, so that a second token does not double them."""

    def per_minute(most: int, mark: str) -> DefineMiddleware:
        def counts(request: Call) -> bool:
            return mark in request.route_handler.opt and not request.is_admin

        return RateLimitConfig(
            ("minute", most),
            identifier_for_request=lambda request: request.user.submitter,
            check_throttle_handler=counts,  # type: ignore[arg-type]
            store=mark,
        ).middleware

    return [
        per_minute(settings.requests_per_minute, "any_token"),
        per_minute(settings.submits_per_minute, "submits"),
    ]


def submit_if_room(request: Call, new: NewSubmission) -> Submission:
    """A repeat takes no room, so a client that lost the answer gets it even from a full queue."""
    context, visible = request.context, request.visible
    if isinstance(visible, SubmitterService):
        new = visible.signed(new)
    with context.admitting:
        refusal = _refusal(request)
        if refusal and not context.service.is_repeat(new):
            raise BusyError(refusal)
        return visible.submit(new)


def _refusal(request: Call) -> str | None:
    service, settings = request.context.service, request.context.settings
    most = settings.queued_per_submitter
    if not request.is_admin and service.unfinished(request.user.submitter) >= most:
        return f"You have {most} submissions waiting, which is the limit. Wait for a result."
    if service.unfinished() >= settings.queue_length:
        return "The queue is full. Try again later."
    return None
