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

# Words that any page or address has, whatever it is about.
WEB_STOP_WORDS = """
    www http https com org net edu html htm php asp aspx cgi index default example localhost untitled homepage
    home web page pages site sites website welcome click contact copyright reserved login menu skip new official
"""


@dataclass(frozen=True, eq=False)
class Words:
    """Some texts as tokenised words and their stems, without stop words."""

    texts: int  # how many there are
    row: np.ndarray  # (occurrences,): the text that it is in
    word: np.ndarray  # (occurrences,): its index in `spellings`
    spellings: np.ndarray  # (words,) str
    column: np.ndarray  # (words,): its stem's index in `terms`
    terms: np.ndarray  # (terms,) uint64: the hash of each stem, sorted

    def counts(self) -> sparse.csr_array:
        """Return the document-term matrix. Shape: (texts, terms)."""
        return tally(self.row, self.column[self.word], (self.texts, len(self.terms)))


def stop_words() -> frozenset[str]:
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    topical = {"fire", "interest", "mill", "system"}
    return frozenset(ENGLISH_STOP_WORDS - topical).union(WEB_STOP_WORDS.split())


def split_words(texts: Iterable[str], stop: Container[str]) -> Words:
    """Tokenise and stem texts, leaving out the `stop` words."""
    found = [WORD.findall(text.lower()) for text in texts]
    row = np.repeat(np.arange(len(found)), [len(words) for words in found])
    word, spellings = pd.factorize(np.fromiter(chain.from_iterable(found), object, len(row)))
    wanted = np.array([spelling not in stop for spelling in spellings], bool)
    terms, column = np.unique(hashed(Stemmer.Stemmer("english", 0).stemWords(spellings[wanted])), return_inverse=True)
    kept = wanted[word]
    return Words(len(found), row[kept], (np.cumsum(wanted) - 1)[word[kept]], spellings[wanted], column, terms)


def hashed(texts: list[str]) -> np.ndarray:
    return hashes(pd.Index(texts, dtype=object))


def find(known: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """Return the index of each wanted number in the sorted array `known`, or -1 if it is absent."""
    if not len(known):
        return np.full(wanted.shape, -1)
    indices = np.searchsorted(known, wanted).clip(max=len(known) - 1)
    return np.where(known[indices] == wanted, indices, -1)
