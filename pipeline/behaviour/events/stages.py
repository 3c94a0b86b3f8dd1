"""The stages of event vectors, and of what leads to errors. None depends on the visitor model."""

from functools import partial

import numpy as np

from clickscape.pipeline.behaviour.clusters.maps import project
from clickscape.pipeline.behaviour.events.errors import ErrorCounts
from clickscape.pipeline.behaviour.events.training import Space, train
from clickscape.pipeline.behaviour.inputs import LogRun
from clickscape.pipeline.behaviour.stages import each_named, lexicon, lexicon_extender, sample
from clickscape.pipeline.engine.stage import stage


@stage(sample, lexicon, step="Turning events into vectors")
def event_space(run: LogRun) -> Space:
    return train(run[sample], run[lexicon])


@stage(lexicon, lexicon_extender, step="Tracing errors")
def error_counts(run: LogRun) -> ErrorCounts:
    return ErrorCounts.summed(each_named(run, partial(ErrorCounts.of, len(run[lexicon].actions))))


@stage(event_space, settings="projection", step="Drawing the map of events", libraries="openTSNE")
def event_coordinates(run: LogRun) -> np.ndarray:
    vectors = run[event_space].vectors
    if not len(vectors):
        return np.empty((0, 2), np.float32)
    return project(vectors, np.arange(len(vectors)), run.settings.projection, run.progress)
