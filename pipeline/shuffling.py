"""Whether a log has groups at all: do its clusters beat those of shuffled events?"""

from dataclasses import dataclass, replace

import numpy as np

from clickscape.pipeline.clusters.sweep import Sweep, cluster_for_every_k
from clickscape.pipeline.embeddings.embed import embed
from clickscape.pipeline.log.events import EventLog
from clickscape.pipeline.progress import silent
from clickscape.pipeline.sequences.build import build_sequences
from clickscape.pipeline.settings import Settings

SHUFFLE_SAMPLE = 700
CLEAR_MARGIN = 0.06  # of mean silhouette; shuffling twice moves it by about 0.01, and one persona alone by about 0.05


@dataclass(frozen=True)
class ShuffleTest:
    """Mean silhouettes under the recommended model, of a sample and of the same with its events dealt out anew."""

    real: float
    shuffled: float

    @property
    def clear_groups(self) -> bool:
        return self.real - self.shuffled >= CLEAR_MARGIN


def shuffle_test(log: EventLog, rows: np.ndarray) -> ShuffleTest:
    """`rows` are visitors in random order."""
    sample = log.of(rows[:SHUFFLE_SAMPLE]).compact()
    shuffled = replace(sample, code=np.random.default_rng(0).permutation(sample.code))
    real, chance = _sweep(sample), _sweep(shuffled)
    k = real.recommended
    return ShuffleTest(float(real.mean_silhouettes[k - 1]), float(chance.mean_silhouettes[:k][-1]))


def _sweep(log: EventLog) -> Sweep:
    settings, draw = Settings(), np.arange(len(log.visitors))
    return cluster_for_every_k(embed(build_sequences(log, settings), draw, settings, silent), draw, settings)
