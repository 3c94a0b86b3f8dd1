"""The paper's binary baseline (6.2) and frequency-based model FB-k/d (4.3.1)."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from clickscape.pipeline.behaviour.embeddings.reduction import leading_axes
from clickscape.pipeline.behaviour.embeddings.vocabulary import (
    Occurrences,
    Vocabulary,
    no_shared_features,
    pair_hash,
)
from clickscape.pipeline.behaviour.sequences.build import Sequences
from clickscape.pipeline.engine.arrays import Vectors, hashes, unit
from clickscape.pipeline.models import Model
from clickscape.pipeline.progress import Progress
from clickscape.pipeline.settings import Settings


@dataclass(frozen=True, eq=False)
class BinaryEmbedding:
    """A vector with a 1 for each token that the visitor has."""

    vocabulary: Vocabulary

    @classmethod
    def fit(cls, sample: Sequences, settings: Settings, progress: Progress) -> "BinaryEmbedding":
        return cls(_vocabulary(sample, Model.named(settings.model)))

    def apply(self, batch: Sequences) -> Vectors:
        return self.vocabulary.count(ngrams(batch, 1, 1)).sign()


@dataclass(frozen=True, eq=False)
class FrequencyEmbedding:
    """TF-IDF of n-grams of tokens, reduced by truncated SVD if the model's name gives a size."""

    ngrams: tuple[int, int]  # the shortest and the longest n
    vocabulary: Vocabulary
    axes: np.ndarray | None = None  # (features, size)
    sublinear: bool = False  # see `Vocabulary.tf_idf`

    @classmethod
    def fit(cls, sample: Sequences, settings: Settings, progress: Progress) -> "FrequencyEmbedding":
        model = Model.named(settings.model)
        full = cls(model.ngrams, _vocabulary(sample, model))
        return replace(full, axes=leading_axes(full.weights(sample), model.size)) if model.size else full

    def apply(self, batch: Sequences) -> Vectors:
        return self.weights(batch) if self.axes is None else self.weights(batch) @ self.axes

    def weights(self, batch: Sequences) -> sparse.csr_array:
        """Return the unit TF-IDF vectors before any reduction. Shape: (sequences, features)."""
        return unit(self.vocabulary.tf_idf(ngrams(batch, *self.ngrams), self.sublinear))


def ngrams(sequences: Sequences, shortest: int, longest: int) -> Occurrences:
    """Return every run of `shortest` to `longest` tokens within a sequence, as hashed features."""
    words = grams = hashes(sequences.tokens)[sequences.token]
    owner, owners, features = sequences.owner, [], []
    for length in range(1, longest + 1):
        if length >= shortest:
            starts = owner[: len(grams)]
            whole = starts == owner[length - 1 :]
            owners.append(starts[whole])
            features.append(grams[whole])
        grams = pair_hash(grams[:-1], words[length:])
    return Occurrences.hashed(np.concatenate(owners), np.concatenate(features), len(sequences))


def _vocabulary(sample: Sequences, model: Model) -> Vocabulary:
    vocabulary = Vocabulary.fit(ngrams(sample, *model.ngrams))
    if not len(vocabulary.features):
        raise no_shared_features()
    return vocabulary
