"""Who is signed in. A browser holds only a random id, which the API does not accept.

Browsers send a host's cookies to all of its ports, so the token itself stays out of them.
"""

import secrets
import threading
import time

from msgspec import Struct, field

COOKIE = "pipejudge_session"
LIFETIME_S = 12 * 3600

_MOST_PER_TOKEN = 20


class Session(Struct, frozen=True):
    secret: str
    """The token's."""
    id: str = field(default_factory=secrets.token_urlsafe)
    form_key: str = field(default_factory=secrets.token_urlsafe)
    """Every form must bring it back, which a page of another site cannot."""
    ends_at: float = field(default_factory=lambda: time.time() + LIFETIME_S)


class Sessions:
    def __init__(self) -> None:
        self._by_id: dict[str, Session] = {}
        self._lock = threading.Lock()

    def open(self, secret: str) -> Session:
        session = Session(secret)
        with self._lock:
            live = {key: one for key, one in self._by_id.items() if one.ends_at > time.time()}
            live[session.id] = session
            same_token = [key for key, one in live.items() if one.secret == secret]
            for key in same_token[:-_MOST_PER_TOKEN]:
                del live[key]
            self._by_id = live
        return session

    def find(self, session_id: str) -> Session | None:
        session = self._by_id.get(session_id)
        return session if session and session.ends_at > time.time() else None

    def close(self, session_id: str) -> None:
        with self._lock:
            self._by_id.pop(session_id, None)
