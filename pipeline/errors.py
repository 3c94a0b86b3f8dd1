"""The one error that is the user's to fix."""


class InputError(ValueError):
    """A mistake in a file or a setting. Its message names the cause, and is shown as it is."""


class AmbiguousDates(InputError):
    """Dates such as 01/02/2024, which need the user's word on whether the day or the month comes first."""
