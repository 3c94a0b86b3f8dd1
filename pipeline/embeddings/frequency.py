"""The paper's binary baseline (6.2) and frequency-based model FB-k/d (4.3.1)."""

from scipy import sparse

from clickscape.pipeline.arrays import Vectors, hashes, unit
from clickscape.pipeline.embeddings.reduction import leading_axes
from clickscape.pipeline.embeddings.vocabulary import Occurrences, Vocabulary, chained, nothing_shared
from clickscape.pipeline.sequences.build import Sequences
from clickscape.pipeline.settings import Model


class BinaryEmbedding:
    def __init__(self, sample: Sequences, model: Model) -> None:
        self.vocabulary = _vocabulary(sample, model)

    def apply(self, batch: Sequences) -> Vectors:
        return self.vocabulary.count(ngrams(batch, 1, 1)).sign()


class FrequencyEmbedding:
    def __init__(self, sample: Sequences, model: Model) -> None:
        self.ngrams = model.ngrams
        self.vocabulary = _vocabulary(sample, model)
        self.axes = leading_axes(self.weights(sample), model.size) if model.size else None

    def apply(self, batch: Sequences) -> Vectors:
        return self.weights(batch) if self.axes is None else self.weights(batch) @ self.axes

    def weights(self, batch: Sequences) -> sparse.csr_array:
        return unit(self.vocabulary.tf_idf(ngrams(batch, *self.ngrams)))


def ngrams(sequences: Sequences, shortest: int, longest: int) -> Occurrences:
    words = grams = hashes(sequences.tokens)[sequences.token]
    owner, parts = sequences.owner, []
    for length in range(1, longest + 1):
        if length >= shortest:
            starts = owner[: len(grams)]
            whole = starts == owner[length - 1 :]
            parts.append(Occurrences(starts[whole], grams[whole], len(sequences)))
        grams = chained(grams[:-1], words[length:])
    return Occurrences.joined(parts)


def _vocabulary(sample: Sequences, model: Model) -> Vocabulary:
    vocabulary = Vocabulary.fit(ngrams(sample, *model.ngrams))
    if not len(vocabulary.features):
        raise nothing_shared()
    return vocabulary
