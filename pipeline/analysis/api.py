"""The functions that open a log from Python or the command line."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd

from clickscape.pipeline.analysis.analysis import Analysis
from clickscape.pipeline.analysis.context import Context
from clickscape.pipeline.analysis.events import DEFAULT_MAP, EventVectors
from clickscape.pipeline.analysis.saved_models import ModelSource, checked_model, with_model
from clickscape.pipeline.analysis.work import Need, Work
from clickscape.pipeline.behaviour.evaluation.comparison import Evaluation
from clickscape.pipeline.behaviour.inputs import excluded_visitors, ignored_events, known_labels, renamed_events
from clickscape.pipeline.behaviour.labels.known import LabelSource, labels_of_attribute, read_labels
from clickscape.pipeline.engine.dask_cluster import Cluster, dask_executor
from clickscape.pipeline.engine.run import Run
from clickscape.pipeline.errors import InputError
from clickscape.pipeline.ingest.choices import Choices
from clickscape.pipeline.progress import READING, Report, silent
from clickscape.pipeline.settings import Settings
from clickscape.pipeline.workspace.folder import Workspace, opened

Source: TypeAlias = pd.DataFrame | str | PathLike[str] | Sequence[str | PathLike[str]]


def analyze(
    source: Source,
    *,
    labels: LabelSource | None = None,
    scheduler: str | None = None,
    progress: Report = silent,
    **options: Any,
) -> Analysis:
    """Cluster the visitors of an event log: a DataFrame, a file or several files.

    With `labels` (a CSV of `visitor,label`, or labels by id) every visitor gets a label, by `label_method`.
    With the address of a Dask `scheduler`, its workers read the files, and the log is kept in the workspace.

    The `options` are the fields of `Settings`, such as `model="FB-1-5/300"` or `k=8`, and these:

    - `columns` maps a role to a column that is not recognised by name, and `dates` is `day-first` or `month-first`.
    - `encoding` is that of the text files, the labels included, where it is not UTF-8.
    - `attributes` names the columns that describe a visitor, in place of a guess.
    - `without` lists visitors to set aside, `ignored` events to leave out, and `renamed` maps events to new names.
      An event is given by its text, such as `Viewed “Pricing”`.
    - `goal` is an event's name, such as `purchase`, or a URL path, in place of the obvious one. `steps` lead to it in
      place of those that are found, and `before_funnel` clusters on what visitors did before any of them.
    - `use_model` is the file of a saved model, whose clusters the visitors are given: see `save_model`.
    - `workspace` is a folder in which to keep results. Without one, nothing is kept on disk.

    Raises InputError for a mistake in the data or the options.
    """
    encoding = options.get("encoding")
    if scheduler is None:
        return _finished(_context(source, **options), labels, progress, encoding)
    if options.get("workspace") is None or isinstance(source, pd.DataFrame):
        raise InputError("A scheduler needs files, and a workspace that its workers can reach.")
    shared = opened(options["workspace"]).folder / "datasets"
    with dask_executor(scheduler, shared) as executor:
        progress(READING, 0)
        context = _context(source, Cluster(executor, shared), **options)
        _finished(context.on(replace(context.run, executor=executor)), labels, progress, encoding)
    return _finished(context, labels, silent, encoding)  # the same results, in an analysis that outlives the cluster


def open_log(source: Source, **options: Any) -> Analysis:
    """As `analyze`, but nothing is worked out until it is asked for."""
    return Analysis(_context(source, **options))


def event_vectors(source: Source, *, progress: Report = silent, **options: Any) -> EventVectors:
    """Train a vector for each event of a log. The arguments are those of `analyze`."""
    analysis = open_log(source, **{"projection": DEFAULT_MAP} | options)
    analysis.work.do([Need.EVENT_VECTORS], progress)
    return analysis.events


def evaluate(
    source: Source,
    *,
    labels: LabelSource | None = None,
    attribute: str | None = None,
    progress: Report = silent,
    tell: Callable[[str], None] = silent,
    **options: Any,
) -> Evaluation:
    """Compare the models on a log: by stability, and by accuracy on `labels` or on an `attribute` of the log.

    `tell` hears of labels that were left out and of models that could not be tried. The rest is as for `analyze`.
    """
    context = _context(source, **options)
    run = context.run
    if labels is not None:
        run = run.given(known_labels, read_labels(labels, run.log, tell, options.get("encoding")))
    elif attribute:
        run = run.given(known_labels, labels_of_attribute(run.log, attribute))
    analysis = Analysis(context.on(run))
    analysis.work.do([Need.MODELS], progress)
    for refusal in analysis.labelling.untried_models():
        tell(refusal)
    return analysis.labelling.evaluation()


def _finished(context: Context, labels: LabelSource | None, progress: Report, encoding: str | None) -> Analysis:
    remarks: list[str] = []
    needs = [Need.CLUSTERS, Need.FINDINGS]
    if labels is not None:
        progress(READING, 0)
        known = read_labels(labels, context.run.log, remarks.append, encoding)
        context = context.on(context.run.given(known_labels, known))
        needs.append(Need.LABELS)
    Work(context).do(needs, progress)
    Work(context).load(needs)
    return Analysis(context, tuple(remarks))


def _context(
    source: Source,
    cluster: Cluster | None = None,
    /,
    *,
    columns: Mapping[str, str] | None = None,
    attributes: Sequence[str] | None = None,
    dates: str | None = None,
    encoding: str | None = None,
    log_format: str | None = None,
    workspace: Workspace | Path | str | None = None,
    without: Iterable[str] = (),
    ignored: Iterable[str] = (),
    renamed: Mapping[str, str] | Iterable[tuple[str, str]] = (),
    goal: str = "",
    steps: Sequence[str] | None = None,
    before_funnel: bool = False,
    use_model: ModelSource | None = None,
    **options: Any,
) -> Context:
    """What the caller sets aside, ignores or renames comes on top of what the workspace's notes say."""
    model = None if use_model is None else checked_model(use_model, options | {"before_funnel": before_funnel or None})
    settings, kept_in = (
        Settings().having(**{"scheme": None} | options),
        None if workspace is None else opened(workspace),
    )
    choices = Choices(columns or {}, None if attributes is None else tuple(attributes), dates, encoding, log_format)
    if isinstance(source, pd.DataFrame):
        if kept_in:
            raise InputError("A workspace keeps the results of files. Save the DataFrame, or leave the workspace out.")
        run = Run("frame", partial(choices.read, source), settings)
    else:
        files = [Path(source)] if isinstance(source, str | PathLike) else [Path(file) for file in source]
        if kept_in is None:
            run = Run("files", partial(choices.read, files), settings)
        elif cluster:
            run = kept_in.run(kept_in.add(files, choices, cluster=cluster).id, settings)
        else:
            run = kept_in.run_on_files(files, choices, settings)
    for which, more in ((excluded_visitors, without), (ignored_events, ignored)):
        run = run.given(which, tuple(sorted({*run[which], *([more] if isinstance(more, str) else more)})))
    names = dict(run[renamed_events]) | dict(renamed)
    analysis = Analysis(Context(run.given(renamed_events, tuple(sorted(names.items()))), kept_in))
    analysis = with_model(analysis, model) if model else analysis
    return analysis.with_goal(goal, steps, before_funnel and not model)._context
