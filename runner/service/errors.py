"""The service's own errors. Other bad input is a plain InputError."""

from runner.model.errors import InputError, PipejudgeError


class NotFoundError(InputError):
    """Nothing in the store has that id or name."""


class ConflictError(InputError):
    """The request is well formed, but what is already stored rules it out."""


class StoreError(PipejudgeError):
    """The database cannot be used. It is no HostError, so that it never becomes a verdict."""
