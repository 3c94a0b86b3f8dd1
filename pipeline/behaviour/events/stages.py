"""The stages of event vectors. None depends on the visitor model."""

import numpy as np

from clickscape.pipeline.behaviour.clusters.maps import project
from clickscape.pipeline.behaviour.events.training import Space, train
from clickscape.pipeline.behaviour.inputs import LogRun
from clickscape.pipeline.behaviour.stages import lexicon, sample
from clickscape.pipeline.engine.stage import stage


@stage(sample, lexicon, step="Turning events into vectors")
def event_space(run: LogRun) -> Space:
    return train(run[sample], run[lexicon])


@stage(event_space, settings="projection", step="Drawing the map of events", libraries="openTSNE")
def event_coordinates(run: LogRun) -> np.ndarray:
    vectors = run[event_space].vectors
    if not len(vectors):
        return np.empty((0, 2), np.float32)
    return project(vectors, np.arange(len(vectors)), run.settings.projection, run.progress)
