"""The one error that is the user's to fix."""


class InputError(ValueError):
    """A mistake in a file or a setting. Its message names the cause, and is shown as it is."""
