"""The Python interface."""

from collections.abc import Mapping, Sequence
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd

from clickscape.pipeline import results
from clickscape.pipeline.errors import InputError
from clickscape.pipeline.progress import Report, silent
from clickscape.pipeline.run import Run
from clickscape.pipeline.settings import Settings
from clickscape.pipeline.sources.read import read_events
from clickscape.pipeline.workspace.folder import Workspace

Source: TypeAlias = pd.DataFrame | str | PathLike[str] | Sequence[str | PathLike[str]]


def analyze(
    source: Source,
    *,
    columns: Mapping[str, str] | None = None,
    workspace: Workspace | Path | str | None = None,
    progress: Report = silent,
    **settings: Any,
) -> results.Analysis:
    """Cluster the visitors of an event log: a DataFrame, a file or several files.

    `columns` maps a role to a column that is not recognised by name. `settings` are the fields of `Settings`,
    such as `model="FB-1-5/300"` or `k=8`. Nothing is written to disk unless a `workspace` is named.
    Raises InputError for a mistake in the data or the settings.
    """
    run = _run(source, columns or {}, workspace, Settings(**settings))
    run.complete(results.NEEDS, progress)
    return results.Analysis.of(run)


def _run(
    source: Source, columns: Mapping[str, str], workspace: Workspace | Path | str | None, settings: Settings
) -> Run:
    if isinstance(source, pd.DataFrame):
        if workspace is not None:
            raise InputError("A workspace keeps the results of files. Save the DataFrame, or leave the workspace out.")
        return Run("frame", partial(read_events, source, columns), settings)
    files = [Path(source)] if isinstance(source, str | PathLike) else [Path(file) for file in source]
    if workspace is None:
        return Run("files", partial(read_events, files, columns), settings)
    opened = workspace if isinstance(workspace, Workspace) else Workspace(workspace)
    return opened.run_on_files(files, columns, settings)
