"""The errors that reach users. Each message names the cause and the fix."""


class PipejudgeError(Exception):
    """The base of every error that pipejudge raises on purpose."""


class InputError(PipejudgeError):
    """Wrong usage, or a problem, solution or profile that cannot be read."""


class TooLargeError(InputError):
    """A package or a source is past a limit on its size."""


class HostError(PipejudgeError):
    """Docker or the host cannot do what judging needs."""


class JuryError(PipejudgeError):
    """One of the problem's own programs failed."""


class CancelledError(PipejudgeError):
    """The caller asked for the work to stop."""
