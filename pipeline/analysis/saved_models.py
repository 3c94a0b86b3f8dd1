"""Saving the clusters of an analysis as a model, and putting a saved model in force."""

from collections.abc import Mapping
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

from clickscape.pipeline.analysis.analysis import Analysis
from clickscape.pipeline.analysis.model_fit import agreement_remark
from clickscape.pipeline.analysis.saving import saved_model_of
from clickscape.pipeline.behaviour.embeddings.model_file import model_text, read_model
from clickscape.pipeline.behaviour.embeddings.saved_model import SavedModel
from clickscape.pipeline.behaviour.inputs import saved_model
from clickscape.pipeline.errors import InputError
from clickscape.pipeline.export import write_output
from clickscape.pipeline.settings import SAVED_SETTINGS

__all__ = ["ModelSource", "SavedModel", "agreement_remark", "checked_model", "model_of", "save_model", "with_model"]

ModelSource: TypeAlias = SavedModel | str | PathLike[str]


def model_of(analysis: Analysis, name: str) -> SavedModel:
    """The clusters of an analysis, with their names, as a model that other logs can be given to."""
    return saved_model_of(analysis._context, name)


def save_model(analysis: Analysis, file: str | PathLike[str]) -> SavedModel:
    """Write the clusters of an analysis to a file, for `analyze(other, use_model=file)`. It is named after the file."""
    model = model_of(analysis, Path(file).stem)
    write_output(Path(file), model_text(model))
    return model


def checked_model(source: ModelSource, options: Mapping[str, Any] = {}) -> SavedModel:
    """A model, or the one in a file. Raises InputError if any of the `options` of an analysis contradicts it."""
    model = source if isinstance(source, SavedModel) else read_model(Path(source))
    fixed = _fixed_settings(model) | {"k": len(model.clusters), "before_funnel": len(model.rules.before) > 0}
    for name, own in fixed.items():
        if (asked := options.get(name)) is not None and asked != "" and str(asked).lower() != str(own).lower():
            raise InputError(f"The saved model brings its own {name} ({own or 'none'}), so leave that option out.")
    return model


def with_model(analysis: Analysis, model: SavedModel) -> Analysis:
    """The analysis with the clusters of a saved model, and under its settings. Dates still filter events."""
    context = analysis._context
    run = context.run.having(**_fixed_settings(model)).given(saved_model, model)
    return replace(analysis, _context=context.on(run))


def _fixed_settings(model: SavedModel) -> dict[str, Any]:
    """The user may add a URL filter that the model does not have, and have robots given clusters too."""
    own = {name: getattr(model.settings, name) for name in SAVED_SETTINGS}
    fixed = {name: value for name, value in own.items() if value != "" and (value or name != "keep_automated")}
    return fixed | {"k": None, "before": ""}
