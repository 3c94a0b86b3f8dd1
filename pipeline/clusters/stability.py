"""Whether clusters are real: do they come back in resamples, and do they beat shuffled events?"""

from dataclasses import dataclass, replace

import numpy as np

from clickscape.pipeline.arrays import Vectors, tally
from clickscape.pipeline.clusters.sweep import Sweep, cluster_for_every_k, every_k
from clickscape.pipeline.embeddings.embed import embed
from clickscape.pipeline.log.events import EventLog
from clickscape.pipeline.progress import Progress, silent
from clickscape.pipeline.sequences.build import build_sequences
from clickscape.pipeline.settings import Settings

RESAMPLES = 5
POOL = 2400  # visitors; each resample is half of them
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


def resampled_overlaps(
    vectors: Vectors, sweep: Sweep, draw: np.ndarray, settings: Settings, progress: Progress
) -> np.ndarray:
    """(k, cluster): each cluster's mean Jaccard overlap with its best match when half the visitors are clustered
    afresh (Hennig, 2007). NaN for a cluster that no resample holds."""
    pool, random = draw[:POOL], np.random.default_rng(0)
    largest = len(sweep.clusters)
    sums, counts = np.zeros((2, largest, largest))
    for done in range(RESAMPLES):
        half = random.permutation(pool)[: (len(pool) + 1) // 2]
        again = every_k(vectors[half], np.arange(len(half)), settings)
        for k, clusters in enumerate(sweep.clusters[:, half]):
            shared = tally(clusters, again[min(k, len(again) - 1)], (largest, settings.largest_k)).toarray()
            sizes = shared.sum(axis=1)
            sums[k] += (shared / np.maximum(sizes[:, None] + shared.sum(axis=0) - shared, 1)).max(axis=1)
            counts[k] += sizes > 0
        progress((done + 1) / RESAMPLES)
    return sums / np.where(counts > 0, counts, np.nan)


def _sweep(log: EventLog) -> Sweep:
    settings, draw = Settings(), np.arange(len(log.visitors))
    return cluster_for_every_k(embed(build_sequences(log, settings), draw, settings, silent), draw, settings)
