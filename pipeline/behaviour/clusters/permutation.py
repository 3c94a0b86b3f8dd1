"""Whether a log has groups at all: do its clusters beat those of shuffled events?"""

from dataclasses import dataclass, replace

import numpy as np

from clickscape.pipeline.behaviour.clusters.sweep import Sweep, cluster_for_every_k
from clickscape.pipeline.behaviour.embeddings.embed import embed
from clickscape.pipeline.behaviour.sequences.build import build_sequences
from clickscape.pipeline.ingest.log.events import EventLog
from clickscape.pipeline.progress import silent
from clickscape.pipeline.settings import Settings

SHUFFLE_SAMPLE = 700
CLEAR_MARGIN = 0.06  # of mean silhouette; shuffling twice moves it by about 0.01, and one persona alone by about 0.05


@dataclass(frozen=True)
class PermutationTest:
    """Mean silhouettes under the recommended model, of a sample and of the same with its events dealt out anew."""

    real: float
    shuffled: float

    @property
    def clear_groups(self) -> bool:
        return self.real - self.shuffled >= CLEAR_MARGIN


def against_shuffled(log: EventLog, rows: np.ndarray) -> PermutationTest:
    """`rows` are visitors in random order."""
    sample = log.of(rows[:SHUFFLE_SAMPLE]).compact()
    shuffled = replace(sample, code=np.random.default_rng(0).permutation(sample.code))
    real, chance = _sweep(sample), _sweep(shuffled)
    k = real.recommended
    return PermutationTest(float(real.mean_silhouettes[k - 1]), float(chance.mean_silhouettes[:k][-1]))


def _sweep(log: EventLog) -> Sweep:
    settings, order = Settings(), np.arange(len(log.visitors))
    return cluster_for_every_k(embed(build_sequences(log, settings), order, settings, silent), order, settings)
