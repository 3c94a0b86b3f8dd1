"""The word vectors that ship with Clickscape. They place words that an ontology lacks, with no model to run."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from scipy import sparse

from clickscape.pipeline.engine.arrays import dense, unit
from clickscape.pipeline.interests.classifier.words import split_words, stems

COMMONEST, RAREST = 50, 20_000  # the ranks before and after which words count as equally frequent
UNKNOWN_WEIGHT = 0.5  # of a word without a vector: one known word among many others says little of its text


class WordVectors:
    """A vector for each English word, and the English for common words of other languages."""

    def __init__(self) -> None:
        from clickscape.sample_data.ontology import VECTORS

        self.words = (VECTORS / "words.txt").read_text("utf-8").split()  # the commonest first
        self.english = dict(map(str.split, (VECTORS / "translations.txt").read_text("utf-8").splitlines()))
        self._packed = np.load(VECTORS / "vectors.npy")  # two components to a byte, each in 16 steps
        self._row_of_word = {word: row for row, word in enumerate(self.words)}
        self._row_of_word |= {word: self._row_of_word[meaning] for word, meaning in self.english.items()}
        self._row_of_stem = dict(zip(stems(self.words[::-1]), range(len(self.words) - 1, -1, -1), strict=True))

    def of_words(self, spellings: Sequence[str]) -> np.ndarray:
        """Return each word's vector, longer for a rarer word, or zeros. Shape: (words, dimensions)."""
        rows = np.array([self._row_of_word.get(word, -1) for word in spellings], int)
        others = np.flatnonzero(rows < 0)
        rows[others] = [self._row_of_stem.get(stem, -1) for stem in stems([spellings[at] for at in others.tolist()])]
        rank, packed = rows.astype(np.float32), self._packed[rows]
        lengths = (np.log(rank.clip(max=RAREST) + COMMONEST) / np.log(np.float32(RAREST))) ** 2 * (rank >= 0)
        return dense(unit(np.hstack([packed >> 4, packed & 15]) - np.float32(7.5))) * lengths[:, None]

    def of_texts(self, texts: Sequence[str], stop: frozenset[str]) -> np.ndarray:
        """Return a vector for each text, as `pooled` does."""
        words = split_words(texts, stop)
        return pooled(words.spelt().sqrt(), self.of_words(words.spellings.tolist()))


def pooled(weights: sparse.csr_array, vectors: np.ndarray) -> np.ndarray:
    """Return the sum of each text's word vectors: of length 1, or shorter if some of its words have none.

    `weights` has shape (texts, words), and `vectors` (words, dimensions).
    """
    sums, unknown = weights @ vectors, weights.power(2) @ ~vectors.any(axis=1)
    lengths = np.sqrt(np.einsum("ij,ij->i", sums, sums) + UNKNOWN_WEIGHT**2 * unknown)
    return sums / lengths.clip(1e-12)[:, None]


@cache
def word_vectors() -> WordVectors:
    return WordVectors()
