"""A command never writes over what it reads."""

from collections.abc import Iterable
from pathlib import Path

from clickscape.pipeline.errors import InputError


def refuse_to_overwrite(inputs: Iterable[Path | None], outputs: Iterable[Path]) -> None:
    written = {output.resolve() for output in outputs}
    for source in inputs:
        if source and source.resolve() in written:
            raise InputError(f"The output would overwrite the input {source}. Choose another --out.")
