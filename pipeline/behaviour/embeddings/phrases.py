"""Sequences as texts of words, with frequent pairs and then triples joined into one (4.3.2).

The phrases are those of gensim's `Phrases`, which takes a word at a time and is several times slower.
"""

from dataclasses import dataclass
from itertools import chain
from typing import TypeAlias

import numpy as np
import pandas as pd

from clickscape.pipeline.behaviour.sequences.build import PAUSES, Sequences
from clickscape.pipeline.engine.arrays import first_of_each, hashes

MIN_COUNT = 5  # this and THRESHOLD are gensim's defaults
THRESHOLD = 10
DELIMITERS = ("_", "+")  # one for each pass

Text: TypeAlias = list[str]


@dataclass(frozen=True, eq=False)
class Bigrams:
    """The pairs of adjacent words in some texts, with gensim's phrase score for each distinct pair.

    The texts lie end to end in `words`. A pause is never a word of a pair, but may stand between the two.
    """

    words: np.ndarray  # (positions,) str
    ends: np.ndarray  # (texts,) the position after each
    first: np.ndarray  # (pairs,) positions
    last: np.ndarray
    kind: np.ndarray  # (pairs,) into `names` and `scores`
    names: pd.Index
    scores: np.ndarray

    @classmethod
    def of(cls, texts: list[Text], delimiter: str) -> "Bigrams":
        words, lengths = np.fromiter(chain.from_iterable(texts), object), np.fromiter(map(len, texts), int)
        (code, distinct), owner = pd.factorize(words), np.repeat(np.arange(len(texts)), lengths)
        pause = pd.Index(distinct).isin(_words(pd.Index(PAUSES)))
        at = np.flatnonzero(~pause[code])
        first, last = np.array([at[:-1], at[1:]])[:, np.diff(owner[at]) == 0]
        opening = pd.factorize(code[first] * len(distinct) + code[first + 1])[0]
        kind = pd.factorize(opening * len(distinct) + code[last])[0]
        start, end = (side[first_of_each(kind)] for side in (first, last))
        names = pd.Index(
            [delimiter.join(words[left : right + 1]) for left, right in zip(start, end, strict=True)], object
        )
        counts, vocabulary = np.bincount(code), np.count_nonzero(~pause) + len(names)
        scores = (np.bincount(kind) - MIN_COUNT) / (counts[code[start]] * counts[code[end]]) * vocabulary
        return cls(words, lengths.cumsum(), first, last, kind, names, scores)

    def joined(self) -> list[Text]:
        """Return the texts with their phrases joined from the left: of overlapping pairs, every other one."""
        found = np.flatnonzero(self.scores[self.kind] > THRESHOLD)
        index, chained = np.arange(len(found)), self.first[found] == np.roll(self.last[found], 1)
        found = found[(index - np.maximum.accumulate(index * ~chained)) % 2 == 0]
        words, kept = self.words.copy(), np.ones(len(self.words), bool)
        words[self.first[found]] = self.names.to_numpy()[self.kind[found]]
        kept[self.first[found] + 1] = kept[self.last[found]] = False
        return _texts(words[kept], np.flatnonzero(kept).searchsorted(self.ends))


def texts_of(sequences: Sequences) -> list[Text]:
    """Return each sequence as a list of words. A word is its token's hash, and so the same in every batch."""
    return _texts(_words(sequences.tokens)[sequences.token], sequences.offsets[1:])


def with_phrases(texts: list[Text]) -> list[Text]:
    """Learn the phrases of some texts, and return the texts with them joined."""
    for delimiter in DELIMITERS:
        texts = Bigrams.of(texts, delimiter).joined()
    return texts


def _texts(words: np.ndarray, ends: np.ndarray) -> list[Text]:
    return [text.tolist() for text in np.split(words, ends)[:-1]]


def _words(tokens: pd.Index) -> np.ndarray:
    return np.array([f"{number >> 16:x}" for number in hashes(tokens).tolist()], object)
