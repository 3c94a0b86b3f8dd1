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

COUNT = 5
THRESHOLD = 10
JOINTS = ("_", "+")  # one a pass

Text: TypeAlias = list[str]
Phrases: TypeAlias = tuple[tuple[str, ...], ...]  # those of each pass


@dataclass(frozen=True, eq=False)
class Pairs:
    """Neighbouring words of some texts, which lie end to end. A pause is no word of a pair, but may stand inside it."""

    words: np.ndarray  # (positions,) str
    ends: np.ndarray  # (texts,) the position after each
    first: np.ndarray  # (pairs,) positions
    last: np.ndarray
    kind: np.ndarray  # (pairs,) into `names` and `scores`
    names: pd.Index
    scores: np.ndarray

    @classmethod
    def of(cls, texts: list[Text], joint: str) -> "Pairs":
        words, lengths = np.fromiter(chain.from_iterable(texts), object), np.fromiter(map(len, texts), int)
        (code, distinct), owner = pd.factorize(words), np.repeat(np.arange(len(texts)), lengths)
        pause = pd.Index(distinct).isin(_words(pd.Index(PAUSES)))
        at = np.flatnonzero(~pause[code])
        first, last = np.array([at[:-1], at[1:]])[:, np.diff(owner[at]) == 0]
        opening = pd.factorize(code[first] * len(distinct) + code[first + 1])[0]
        kind = pd.factorize(opening * len(distinct) + code[last])[0]
        start, end = (side[first_of_each(kind)] for side in (first, last))
        names = pd.Index([joint.join(words[left : right + 1]) for left, right in zip(start, end, strict=True)], object)
        counts, vocabulary = np.bincount(code), np.count_nonzero(~pause) + len(names)
        scores = (np.bincount(kind) - COUNT) / (counts[code[start]] * counts[code[end]]) * vocabulary
        return cls(words, lengths.cumsum(), first, last, kind, names, scores)

    def joined(self, phrases: tuple[str, ...]) -> list[Text]:
        """From the left: in a chain of pairs that share words, every other one is joined."""
        found = np.flatnonzero(self.names.isin(phrases)[self.kind])
        place, chained = np.arange(len(found)), self.first[found] == np.roll(self.last[found], 1)
        found = found[(place - np.maximum.accumulate(place * ~chained)) % 2 == 0]
        words, kept = self.words.copy(), np.ones(len(self.words), bool)
        words[self.first[found]] = self.names.to_numpy()[self.kind[found]]
        kept[self.first[found] + 1] = kept[self.last[found]] = False
        return _texts(words[kept], np.flatnonzero(kept).searchsorted(self.ends))


def texts_of(sequences: Sequences) -> list[Text]:
    """A token is the same word in every batch."""
    return _texts(_words(sequences.tokens)[sequences.token], sequences.offsets[1:])


def find_phrases(texts: list[Text]) -> tuple[Phrases, list[Text]]:
    """The phrases, and the texts with them joined."""
    found = []
    for joint in JOINTS:
        pairs = Pairs.of(texts, joint)
        found.append(tuple(pairs.names[pairs.scores > THRESHOLD]))
        texts = pairs.joined(found[-1])
    return tuple(found), texts


def with_phrases(texts: list[Text], phrases: Phrases) -> list[Text]:
    for joint, known in zip(JOINTS, phrases, strict=False):
        texts = Pairs.of(texts, joint).joined(known)
    return texts


def _texts(words: np.ndarray, ends: np.ndarray) -> list[Text]:
    return [text.tolist() for text in np.split(words, ends)[:-1]]


def _words(tokens: pd.Index) -> np.ndarray:
    return np.array([f"{number >> 16:x}" for number in hashes(tokens).tolist()], object)
