"""Text to counts of stemmed terms."""

import re
from collections.abc import Container, Iterable
from dataclasses import dataclass
from itertools import chain

import numpy as np
import pandas as pd
import Stemmer
from scipy import sparse

from clickscape.pipeline.engine.arrays import hashes, tally

WORD = re.compile(r"[^\W\d_]{2,}")

# What any page or address says, whatever it is about.
FURNITURE = """
    www http https com org net edu html htm php asp aspx cgi index default example localhost untitled homepage
    home web page pages site sites website welcome click contact copyright reserved login menu skip new official
"""


@dataclass(frozen=True, eq=False)
class Words:
    """Some texts without their stop words."""

    texts: int
    row: np.ndarray  # (occurrences,): the text that it is in
    word: np.ndarray  # (occurrences,): its place in `spellings`
    spellings: np.ndarray  # (words,) str
    column: np.ndarray  # (words,): its stem's place in `terms`
    terms: np.ndarray  # (terms,) uint64: the hash of each stem, sorted

    def counts(self) -> sparse.csr_array:
        """(texts, terms)."""
        return tally(self.row, self.column[self.word], (self.texts, len(self.terms)))


def stop_words() -> frozenset[str]:
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    topical = {"fire", "interest", "mill", "system"}
    return frozenset(ENGLISH_STOP_WORDS - topical).union(FURNITURE.split())


def split_words(texts: Iterable[str], stop: Container[str]) -> Words:
    found = [WORD.findall(text.lower()) for text in texts]
    row = np.repeat(np.arange(len(found)), [len(words) for words in found])
    word, spellings = pd.factorize(np.fromiter(chain.from_iterable(found), object, len(row)))
    telling = np.array([spelling not in stop for spelling in spellings], bool)
    terms, column = np.unique(hashed(Stemmer.Stemmer("english", 0).stemWords(spellings[telling])), return_inverse=True)
    kept = telling[word]
    return Words(len(found), row[kept], (np.cumsum(telling) - 1)[word[kept]], spellings[telling], column, terms)


def hashed(texts: list[str]) -> np.ndarray:
    return hashes(pd.Index(texts, dtype=object))


def find(known: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """The place of each wanted number among sorted known ones, or -1."""
    if not len(known):
        return np.full(wanted.shape, -1)
    places = np.searchsorted(known, wanted).clip(max=len(known) - 1)
    return np.where(known[places] == wanted, places, -1)
