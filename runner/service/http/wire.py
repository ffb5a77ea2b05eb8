"""What the server and the client agree on, beyond the service's own records."""

from http import HTTPStatus

from msgspec import Struct

from runner.model.errors import InputError, PipejudgeError, TooLargeError
from runner.service.errors import ConflictError, NotFoundError

API = "/api/v1"


class Failure(Struct, frozen=True):
    """The body of every answer that is not a success."""

    error: str


class UnknownTokenError(InputError):
    """The request has no valid token."""


class ForbiddenError(InputError):
    """The token is valid, but may not do this."""


class BusyError(PipejudgeError):
    """A rate or queue limit has been reached."""

    def __init__(self, message: str, retry_after_s: int = 5) -> None:
        super().__init__(message)
        self.retry_after_s = retry_after_s


ERRORS: dict[int, type[PipejudgeError]] = {
    HTTPStatus.UNAUTHORIZED: UnknownTokenError,
    HTTPStatus.FORBIDDEN: ForbiddenError,
    HTTPStatus.NOT_FOUND: NotFoundError,
    HTTPStatus.CONFLICT: ConflictError,
    HTTPStatus.REQUEST_ENTITY_TOO_LARGE: TooLargeError,
    HTTPStatus.TOO_MANY_REQUESTS: BusyError,
    HTTPStatus.BAD_REQUEST: InputError,
}
"""By status. A class comes before its base."""
