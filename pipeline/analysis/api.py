"""The Python interface."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd

from clickscape.pipeline.analysis import results
from clickscape.pipeline.analysis.events import DEFAULT_MAP, EventVectors
from clickscape.pipeline.behaviour.evaluation.comparison import Evaluation, comparison
from clickscape.pipeline.behaviour.events.stages import event_space
from clickscape.pipeline.behaviour.inputs import LogRun, known_labels
from clickscape.pipeline.behaviour.labels.known import LabelSource, labels_of_attribute, read_labels
from clickscape.pipeline.behaviour.labels.prediction import prediction
from clickscape.pipeline.engine.dask_cluster import dask_executor
from clickscape.pipeline.engine.run import Run
from clickscape.pipeline.engine.scheduling import complete
from clickscape.pipeline.errors import InputError
from clickscape.pipeline.ingest.choices import Choices
from clickscape.pipeline.progress import READING, Report, silent
from clickscape.pipeline.settings import Settings
from clickscape.pipeline.workspace.folder import Workspace

Source: TypeAlias = pd.DataFrame | str | PathLike[str] | Sequence[str | PathLike[str]]


def analyze(
    source: Source,
    *,
    labels: LabelSource | None = None,
    columns: Mapping[str, str] | None = None,
    attributes: Sequence[str] | None = None,
    dates: str | None = None,
    workspace: Workspace | Path | str | None = None,
    scheduler: str | None = None,
    progress: Report = silent,
    **settings: Any,
) -> results.Analysis:
    """Cluster the visitors of an event log: a DataFrame, a file or several files.

    `columns` maps a role to a column that is not recognised by name, and `dates` is `day-first` or `month-first`.
    `attributes` names the columns that describe a visitor, in place of a guess.
    `settings` are the fields of `Settings`, such as `model="FB-1-5/300"` or `k=8`.
    Nothing is kept on disk unless a `workspace` is named.
    With the address of a Dask `scheduler`, the log is kept in the workspace, where the workers read it.
    With `labels` (a CSV of `visitor,label`, or labels by id) every visitor gets a label, by `label_method`.
    Raises InputError for a mistake in the data or the settings.
    """
    choices, chosen = _choices(columns, attributes, dates), Settings(**settings)
    if scheduler is None:
        return _analysis(_run(source, choices, workspace, chosen), labels, progress)
    if workspace is None or isinstance(source, pd.DataFrame):
        raise InputError("A scheduler needs files, and a workspace that its workers can reach.")
    opened = _opened(workspace)
    with dask_executor(scheduler, opened.folder / "datasets") as executor:
        progress(READING, 0)
        run = opened.run(opened.add(_files(source), choices).id, chosen)
        return _analysis(replace(run, executor=executor), labels, progress)


def _analysis(run: LogRun, labels: LabelSource | None, progress: Report) -> results.Analysis:
    remarks: list[str] = []
    if labels is not None:
        progress(READING, 0)
        run = run.given(known_labels, read_labels(labels, run.log, remarks.append))
    complete(run, results.NEEDS if labels is None else (*results.NEEDS, prediction), progress)
    return results.Analysis.of(run, remarks)


def event_vectors(
    source: Source,
    *,
    columns: Mapping[str, str] | None = None,
    attributes: Sequence[str] | None = None,
    dates: str | None = None,
    workspace: Workspace | Path | str | None = None,
    progress: Report = silent,
    **settings: Any,
) -> EventVectors:
    """Train a vector for each event of a log. The arguments are those of `analyze`."""
    run = _run(
        source,
        _choices(columns, attributes, dates),
        workspace,
        Settings(projection=settings.pop("projection", DEFAULT_MAP), **settings),
    )
    complete(run, [event_space], progress)
    return EventVectors(run)


def evaluate(
    source: Source,
    *,
    labels: LabelSource | None = None,
    attribute: str | None = None,
    columns: Mapping[str, str] | None = None,
    attributes: Sequence[str] | None = None,
    dates: str | None = None,
    workspace: Workspace | Path | str | None = None,
    progress: Report = silent,
    tell: Callable[[str], None] = silent,
    **settings: Any,
) -> Evaluation:
    """Compare the models on a log: by stability, and by accuracy on `labels` or on an `attribute` of the log.

    `tell` hears of labels that were left out and of models that could not be tried. The rest is as for `analyze`.
    """
    run = _run(source, _choices(columns, attributes, dates), workspace, Settings(**settings))
    if labels is not None:
        run = run.given(known_labels, read_labels(labels, run.log, tell))
    elif attribute:
        run = run.given(known_labels, labels_of_attribute(run.log, attribute))
    complete(run, [comparison], progress)
    for refusal in run[comparison]:
        tell(refusal)
    return Evaluation.so_far(run)


def _run(source: Source, choices: Choices, workspace: Workspace | Path | str | None, settings: Settings) -> LogRun:
    if isinstance(source, pd.DataFrame):
        if workspace is not None:
            raise InputError("A workspace keeps the results of files. Save the DataFrame, or leave the workspace out.")
        return Run("frame", partial(choices.read, source), settings)
    if workspace is None:
        return Run("files", partial(choices.read, _files(source)), settings)
    return _opened(workspace).run_on_files(_files(source), choices, settings)


def _choices(columns: Mapping[str, str] | None, attributes: Sequence[str] | None, dates: str | None) -> Choices:
    return Choices(columns or {}, None if attributes is None else tuple(attributes), dates)


def _files(source: Source) -> list[Path]:
    return [Path(source)] if isinstance(source, str | PathLike) else [Path(file) for file in source]


def _opened(workspace: Workspace | Path | str) -> Workspace:
    return workspace if isinstance(workspace, Workspace) else Workspace(workspace)
