"""Counting features that are known by a hash, so that a vocabulary fitted on a sample applies to any batch."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from clickscape.pipeline.arrays import tally
from clickscape.pipeline.errors import InputError

SAMPLE = 12_000  # visitors: more hardly change the features that are kept, or their axes
MIN_VISITORS = 5  # the paper's least document frequency
MIX = np.uint64(0x9E3779B97F4A7C15)  # an odd multiplier that spreads a hash's bits


@dataclass(frozen=True, eq=False)
class Occurrences:
    """Sequence `owner[i]` has the feature `feature[i]`."""

    owner: np.ndarray
    feature: np.ndarray  # uint64 hashes
    sequences: int

    @classmethod
    def joined(cls, parts: list["Occurrences"]) -> "Occurrences":
        owners, features = zip(*((part.owner, part.feature) for part in parts), strict=True)
        return cls(np.concatenate(owners), np.concatenate(features), parts[0].sequences)


@dataclass(frozen=True, eq=False)
class Vocabulary:
    features: pd.Index  # sorted hashes
    idf: np.ndarray  # scikit-learn's smooth form

    @classmethod
    def fit(cls, sample: Occurrences) -> "Vocabulary":
        codes, features = pd.factorize(sample.feature)
        visitors = np.bincount(tally(sample.owner, codes, (sample.sequences, len(features))).indices)
        kept = np.flatnonzero(visitors >= least_count(sample.sequences))
        kept = kept[np.argsort(features[kept])]
        idf = np.log((1 + sample.sequences) / (1 + visitors[kept])) + 1
        return cls(pd.Index(features[kept]), idf.astype(np.float32))

    def count(self, batch: Occurrences) -> sparse.csr_array:
        return tally(batch.owner, self.features.get_indexer(batch.feature), (batch.sequences, len(self.features)))

    def tf_idf(self, batch: Occurrences) -> sparse.csr_array:
        weights = self.count(batch)
        weights.data *= self.idf[weights.indices]
        return weights


def chained(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """The hash of one feature followed by another."""
    return (first ^ (first >> np.uint64(29))) * MIX + second


def least_count(sequences: int) -> int:
    """How common a feature must be to be kept. A tiny log has no five visitors to share one."""
    return min(max(sequences // 20, 1), MIN_VISITORS)


def nothing_shared() -> InputError:
    return InputError("The model finds nothing that these visitors share. Try another model or scheme, or more events.")
