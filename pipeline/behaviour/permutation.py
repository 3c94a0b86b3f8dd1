"""A permutation test of whether a log has groups at all: its clusters must beat those of shuffled events."""

from dataclasses import dataclass, replace

import numpy as np

from clickscape.pipeline.behaviour.clusters.sweep import Sweep, cluster_for_every_k
from clickscape.pipeline.behaviour.embeddings.recommended import BY_PLACE, RecommendedEmbedding
from clickscape.pipeline.behaviour.sequences.build import build_sequences
from clickscape.pipeline.engine.arrays import unit
from clickscape.pipeline.ingest.log.events import EventLog
from clickscape.pipeline.settings import Settings

SHUFFLE_SAMPLE = 700
CLEAR_MARGIN = 0.06  # of mean silhouette; shuffling twice moves it by about 0.01, and one persona alone by about 0.05


@dataclass(frozen=True)
class PermutationTest:
    """The mean silhouette of a sample under the recommended model, and that with events shuffled among visitors."""

    real: float
    shuffled: float

    @property
    def clear_groups(self) -> bool:
        return self.real - self.shuffled >= CLEAR_MARGIN


def against_shuffled(log: EventLog, rows: np.ndarray) -> PermutationTest:
    """Run the test on the first SHUFFLE_SAMPLE of `rows`, which lists visitors in random order."""
    sample = log.of(rows[:SHUFFLE_SAMPLE]).compact()
    shuffled = replace(sample, code=np.random.default_rng(0).permutation(sample.code))
    real, control = _sweep(sample), _sweep(shuffled)
    k = real.recommended
    return PermutationTest(float(real.mean_silhouettes[k - 1]), float(control.mean_silhouettes[:k][-1]))


def _sweep(log: EventLog) -> Sweep:
    """Always by place: shuffling keeps each visitor's length and sessions, and with them most styles."""
    sequences = build_sequences(log, Settings())
    vectors = unit(RecommendedEmbedding.of_views(sequences, BY_PLACE).apply(sequences))
    return cluster_for_every_k(vectors, np.arange(len(sequences)), Settings())
