"""What commands write. None writes over what it reads."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from clickscape.pipeline.errors import InputError

if TYPE_CHECKING:
    from clickscape.pipeline.analysis import Analysis


def refuse_to_overwrite(inputs: Iterable[Path | None], outputs: Iterable[Path | None]) -> None:
    written = [output.resolve() for output in outputs if output]
    for source in inputs:
        if source and source.resolve() in written:
            raise InputError(f"The output would overwrite the input {source}. Choose another place for it.")
    for output in written:
        if written.count(output) > 1:
            raise InputError(f"Two outputs would both be {output}. Choose another place for one.")


def printable(text: str) -> str:
    """Text from a log or a model, without the control characters that a terminal would obey."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", "", text)


def keep_model(analysis: "Analysis", file: Path | None) -> None:
    """What --save-model does."""
    if file:
        from clickscape.pipeline.analysis.saved_models import agreement_remark, save_model  # slow to load

        model = save_model(analysis, file)
        print(f"Saved the model to {file}. {agreement_remark(model.agreement)}".strip())
