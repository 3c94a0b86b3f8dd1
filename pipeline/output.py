"""Writing a file that the user asked for."""

from pathlib import Path

from clickscape.pipeline.errors import InputError


def write_output(file: Path, text: str) -> None:
    """As UTF-8, with its line ends as they are. Missing folders are made."""
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text, encoding="utf-8", newline="")
    except OSError as error:
        raise InputError(f"{error.filename or file} cannot be written: {error.strerror}.") from error
