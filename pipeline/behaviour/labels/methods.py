"""The ways to get from a few known labels to probabilities for everyone."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from clickscape.pipeline.behaviour.explanations.stages import habits
from clickscape.pipeline.behaviour.inputs import LogRun
from clickscape.pipeline.behaviour.labels.candidates import candidate_vectors, candidates
from clickscape.pipeline.behaviour.labels.classifier import classify
from clickscape.pipeline.behaviour.labels.features import FeatureExtractor, Features, visitor_features
from clickscape.pipeline.behaviour.labels.propagation import neighbour_graph, spread
from clickscape.pipeline.behaviour.labels.tags import nearest_tag, tagged_vectors
from clickscape.pipeline.behaviour.outliers.stages import signals
from clickscape.pipeline.behaviour.stages import automation, each_named, lexicon, lexicon_extender, sample
from clickscape.pipeline.engine.stage import stage
from clickscape.pipeline.settings import RECOMMENDED

# From a class's number or -1 for each visitor of the log, to (visitors, highest number + 1) probabilities.
# A row of zeros means no evidence. The paper's methods have none for brief visitors.
Method: TypeAlias = Callable[[LogRun, np.ndarray], np.ndarray]


@stage(sample, lexicon, lexicon_extender, habits, signals, automation, step="Describing visitors")
def features(run: LogRun) -> Features:
    """Extract the recommended method's features for every visitor of the log."""
    batches = each_named(run, FeatureExtractor.fit(run[sample], run[lexicon]))
    return visitor_features(batches, run[habits], run[signals], run[automation].scores["automated"].to_numpy())


def recommended(run: LogRun, known: np.ndarray) -> np.ndarray:
    return classify(run[features], known)


def _on_candidates(method: Callable[[LogRun, np.ndarray, int], np.ndarray]) -> Method:
    """Extend a method that knows only the candidates to the whole log, with zeros for brief visitors."""

    def for_everyone(run: LogRun, known: np.ndarray) -> np.ndarray:
        rows, classes = run[candidates], int(known.max()) + 1
        found = np.zeros((len(known), classes), np.float32)
        found[rows] = method(run, known[rows], classes)
        return found

    return for_everyone


@_on_candidates
def propagation(run: LogRun, known: np.ndarray, classes: int) -> np.ndarray:
    """Propagate the labels over the nearest neighbours of the run's own vectors."""
    graph = run.remembered(candidate_vectors, "neighbours", lambda: neighbour_graph(run[candidate_vectors]))
    return spread(graph, known, classes)


@_on_candidates
def tags(run: LogRun, known: np.ndarray, classes: int) -> np.ndarray:
    """Train NN-d with the labels as tags, and compare each visitor's vector with the tags'."""
    return nearest_tag(*tagged_vectors(run, known, classes))


@_on_candidates
def combined(run: LogRun, known: np.ndarray, classes: int) -> np.ndarray:
    """Train NN-d with the labels as tags, and propagate the labels over those vectors."""
    return spread(neighbour_graph(tagged_vectors(run, known, classes)[0]), known, classes)


METHODS: dict[str, Method] = {RECOMMENDED: recommended, "propagation": propagation, "tags": tags, "combined": combined}
