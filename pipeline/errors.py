"""The errors that callers are meant to catch."""


class InputError(ValueError):
    """A mistake in a file or a setting. Its message names the cause, and is shown as it is."""


class AmbiguousDates(InputError):
    """Dates such as 01/02/2024, which need the user's word on whether the day or the month comes first."""


class UnreadableText(InputError):
    """Bytes that are no text in the encoding that a file is read with."""


class NoEvents(InputError):
    """A file or sheet that has no events. Beside others that do, it is skipped, and named with its `reason`."""

    def __init__(self, message: str, name: str = "", reason: str = "", roles_found: int = 0) -> None:
        super().__init__(message)
        self.name, self.reason, self.roles_found = name, reason, roles_found


class NotReady(Exception):
    """A slow result was asked of an analysis that may only read what is stored. A job has to work it out first."""
