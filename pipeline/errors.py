"""The errors that callers are meant to catch."""


class InputError(ValueError):
    """A mistake in a file or a setting. Its message names the cause, and is shown as it is."""


class AmbiguousDates(InputError):
    """Dates such as 01/02/2024, which need the user's word on whether the day or the month comes first."""


class NotReady(Exception):
    """A slow result was asked of an analysis that may only read what is stored. A job has to work it out first."""
