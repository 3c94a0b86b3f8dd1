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
# The articles, prepositions and pronouns of other languages, where they are no English word with a subject.
FOREIGN_STOP_WORDS = """
    der das den dem ein eine einen und mit von für zum zur im ist auf aus bei wie nicht oder le les du au aux et un une
    est pour avec sur dans que qui el los las del al una uno unos por para con como cómo es su lo il di della delle dei
    che da em um uma não het een voor met op och att på na się по на для из как что не от за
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

    def spelt(self) -> sparse.csr_array:
        """Return the counts of the words as they are spelt. Shape: (texts, words)."""
        return tally(self.row, self.word, (self.texts, len(self.spellings)))


def stop_words() -> frozenset[str]:
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    topical = {"fire", "interest", "mill", "system"}
    return frozenset(ENGLISH_STOP_WORDS - topical).union(WEB_STOP_WORDS.split(), FOREIGN_STOP_WORDS.split())


def split_words(texts: Iterable[str], stop: Container[str]) -> Words:
    """Tokenise and stem texts, leaving out the `stop` words."""
    found = [WORD.findall(text.lower()) if text else () for text in texts]
    row = np.repeat(np.arange(len(found)), [len(words) for words in found])
    word, spellings = pd.factorize(np.fromiter(chain.from_iterable(found), object, len(row)))
    wanted = np.array([spelling not in stop for spelling in spellings], bool)
    terms, column = np.unique(hashed(stems(spellings[wanted])), return_inverse=True)
    kept = wanted[word]
    return Words(len(found), row[kept], (np.cumsum(wanted) - 1)[word[kept]], spellings[wanted], column, terms)


def stems(words: Iterable[str]) -> list[str]:
    return Stemmer.Stemmer("english", 0).stemWords(words)


def hashed(texts: list[str]) -> np.ndarray:
    return hashes(pd.Index(texts, dtype=object))


def find(known: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """Return the index of each wanted number in the sorted array `known`, or -1 if it is absent."""
    if not len(known):
        return np.full(wanted.shape, -1)
    indices = np.searchsorted(known, wanted).clip(max=len(known) - 1)
    return np.where(known[indices] == wanted, indices, -1)
