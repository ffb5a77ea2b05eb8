"""The client's side of HTTP: the token, retries, and errors turned back into the service's own."""

import re
from http import HTTPStatus
from typing import Any, TypeVar

import httpx
import msgspec
import tenacity

from runner.model.errors import InputError, PipejudgeError
from runner.service.http.wire import API, ERRORS, BusyError, Failure

T = TypeVar("T")

_PATIENCE_S = 60
_PAUSE_S = 0.5
_LOOPBACK = {"localhost", "127.0.0.1", "::1"}
_PASSING = {HTTPStatus.BAD_GATEWAY, HTTPStatus.SERVICE_UNAVAILABLE, HTTPStatus.GATEWAY_TIMEOUT}


class ServerError(PipejudgeError):
    """The server cannot be reached, or did not answer as pipejudge does."""


class UnavailableError(ServerError):
    """It may be restarting."""


class Connection:
    def __init__(self, server: str, token: str) -> None:
        url = _parse(server)
        if not re.fullmatch(r"[!-~]+", token := token.strip()):
            raise InputError(
                "PIPEJUDGE_SERVER is set, but PIPEJUDGE_TOKEN does not hold a token. "
                "An admin makes one with `pipejudge token add`."
            )
        self._url, self._reached = str(url).rstrip("/"), False
        self._client = httpx.Client(
            base_url=self._url + API,
            headers={"Authorization": f"Bearer {token}"},
            # A proxy from the environment must not be shown the token for a server on this host.
            trust_env=url.host not in _LOOPBACK,
        )

    def get(self, path: str, shape: type[T], **query: object) -> T:
        given = {name: value for name, value in query.items() if value is not None}
        return self.call("GET", path, shape, repeatable=True, params=given)

    def post(
        self, path: str, shape: type[T], body: object = None, *, repeatable: bool = False
    ) -> T:
        content = None if body is None else msgspec.json.encode(body)
        headers = {"Content-Type": "application/json"}
        return self.call(
            "POST", path, shape, repeatable=repeatable, content=content, headers=headers
        )

    def call(
        self, method: str, path: str, shape: type[T], *, repeatable: bool = False, **request: Any
    ) -> T:
        """What is repeatable outlasts a restart. An address that never answered fails at once."""

        def may_pass(error: BaseException) -> bool:
            if isinstance(error, BusyError):
                return method == "GET"
            return isinstance(error, UnavailableError) and repeatable and self._reached

        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception(may_pass),
            stop=tenacity.stop_after_delay(_PATIENCE_S),
            wait=_pause_s,
            reraise=True,
        )
        # An import, or measuring a time limit, takes as long as it takes.
        request["timeout"] = httpx.Timeout(2 * _PATIENCE_S if repeatable else None, connect=10)
        return retrying(lambda: self._decoded(self._send(method, path, **request), shape))

    def close(self) -> None:
        self._client.close()

    def _send(self, method: str, path: str, **request: Any) -> httpx.Response:
        try:
            answer = self._client.request(method, path, **request)
        except httpx.InvalidURL:
            raise InputError("The selectors are too long for one request. Give fewer.") from None
        except httpx.HTTPError as error:
            self._reached |= not isinstance(error, httpx.ConnectError | httpx.ConnectTimeout)
            raise UnavailableError(
                f"Cannot reach the server {self._url}: {str(error).rstrip('.') or 'no answer'}. "
                "Check PIPEJUDGE_SERVER, and that `pipejudge serve` is running."
            ) from None
        self._reached = True
        return answer

    def _decoded(self, answer: httpx.Response, shape: type[T]) -> T:
        status = answer.status_code
        try:
            if answer.is_success:
                return msgspec.json.decode(answer.content or b"null", type=shape)
            message = msgspec.json.decode(answer.content, type=Failure).error
            kind = ERRORS.get(status, ServerError)
        except msgspec.DecodeError:
            kind = ServerError
            message = (
                f"{self._url} answered with status {status}, but not as this version of pipejudge "
                "does. Check PIPEJUDGE_SERVER, and any proxy in between."
            )
        if status == HTTPStatus.TOO_MANY_REQUESTS:
            wait = answer.headers.get("Retry-After", "")
            raise BusyError(message, max(int(wait), 1) if wait.isdecimal() else 1)
        raise (UnavailableError if status in _PASSING else kind)(message)


def _pause_s(state: tenacity.RetryCallState) -> float:
    error = state.outcome.exception() if state.outcome else None
    return min(error.retry_after_s, _PATIENCE_S) if isinstance(error, BusyError) else _PAUSE_S


def _parse(server: str) -> httpx.URL:
    wrong = InputError("PIPEJUDGE_SERVER is not a plain URL. Write it like http://127.0.0.1:8000.")
    try:
        url = httpx.URL(server.strip())
    except (httpx.InvalidURL, UnicodeError):
        raise wrong from None
    if url.scheme not in {"http", "https"} or not url.host or url.userinfo or url.query:
        raise wrong
    return url
