"""What is kept of a program's stderr. This module also runs inside the containers."""


class Log:
    """Keeps the start and the end of a stream, where programs say what went wrong."""

    def __init__(self, cap_bytes: int) -> None:
        self.data = bytearray()
        self._cap_bytes = cap_bytes

    def write(self, data: bytes) -> None:
        self.data += data
        if (excess := len(self.data) - self._cap_bytes) > 0:
            kept = self._cap_bytes * 3 // 4
            del self.data[kept : kept + excess]
