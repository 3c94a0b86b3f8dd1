"""Counting features that are known by a hash, so that a vocabulary fitted on a sample applies to any batch."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy import sparse

from clickscape.pipeline.engine.arrays import tally
from clickscape.pipeline.errors import InputError

SAMPLE = 12_000  # visitors: more hardly change the features that are kept, or their axes
MIN_VISITORS = 5  # the paper's least document frequency
MIX = np.uint64(0x9E3779B97F4A7C15)  # an odd multiplier that spreads a hash's bits


@dataclass(frozen=True, eq=False)
class Occurrences:
    """Features found in some sequences: occurrence i is of `features[code[i]]`, in the sequence `owner[i]`."""

    owner: np.ndarray
    code: np.ndarray
    features: np.ndarray  # uint64 hashes, which may repeat
    sequences: int  # how many there are

    @classmethod
    def hashed(cls, owner: np.ndarray, features: np.ndarray, sequences: int) -> "Occurrences":
        """Build from one hash for each occurrence."""
        return cls(owner, np.arange(len(owner)), features, sequences)

    def take(self, at: np.ndarray) -> "Occurrences":
        return replace(self, owner=self.owner.take(at), code=self.code.take(at))


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """The features that enough visitors of the sample share, with their inverse document frequencies."""

    features: pd.Index  # sorted hashes
    idf: np.ndarray  # scikit-learn's smooth form

    @classmethod
    def fit(cls, sample: Occurrences) -> "Vocabulary":
        codes, features = pd.factorize(sample.features)
        visitors = np.bincount(tally(sample.owner, codes[sample.code], (sample.sequences, len(features))).indices)
        kept = np.flatnonzero(visitors >= least_count(sample.sequences))
        kept = kept[np.argsort(features[kept])]
        idf = np.log((1 + sample.sequences) / (1 + visitors[kept])) + 1
        return cls(pd.Index(features[kept]), idf.astype(np.float32))

    def count(self, batch: Occurrences, weights: np.ndarray | None = None) -> sparse.csr_array:
        """Count each known feature, or sum the `weights` of its occurrences. Shape: (sequences, features)."""
        columns = self.features.get_indexer(batch.features).astype(np.int32).take(batch.code)
        return tally(batch.owner, columns, (batch.sequences, len(self.features)), weights)

    def tf_idf(self, batch: Occurrences, sublinear: bool = False) -> sparse.csr_array:
        """With `sublinear`, a count n weighs 1 + ln n."""
        weights = self.count(batch)
        if sublinear:
            weights.data = 1 + np.log(weights.data)
        weights.data *= self.idf[weights.indices]
        return weights


def pair_hash(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Return the hash of one feature followed by another."""
    return (first ^ (first >> np.uint64(29))) * MIX + second


def least_count(sequences: int) -> int:
    """Return the minimum document frequency of a feature. It is lower in a tiny log, where five seldom share one."""
    return min(max(sequences // 20, 1), MIN_VISITORS)


def no_shared_features() -> InputError:
    return InputError("The model finds nothing that these visitors share. Try another model or scheme, or more events.")
