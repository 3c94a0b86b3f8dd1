"""Text to counts of stemmed terms."""

import re
from collections.abc import Container, Iterable
from dataclasses import dataclass
from itertools import chain

import numpy as np
import pandas as pd
import Stemmer
from scipy import sparse

from clickscape.pipeline.arrays import hashes, tally

WORD = re.compile(r"[^\W\d_]{2,}")

# What any page or address says, whatever it is about.
FURNITURE = """
    www http https com org net edu html htm php asp aspx cgi index default example localhost untitled home homepage
    page pages site sites website welcome click contact copyright rights reserved privacy cookie cookies login log
    menu skip navigation read view new official online
"""


@dataclass(frozen=True, eq=False)
class Counts:
    matrix: sparse.csr_array  # (texts, terms) float32
    terms: np.ndarray  # (terms,) uint64: the hash of each stem
    words: np.ndarray  # (terms,) str: a word with that stem, as it was written


def stop_words() -> frozenset[str]:
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    topical = {"computer", "fire", "interest", "mill", "system"}
    return frozenset(ENGLISH_STOP_WORDS - topical).union(FURNITURE.split())


def count_terms(texts: Iterable[str], stop: Container[str]) -> Counts:
    found = [WORD.findall(text.lower()) for text in texts]
    codes, words = pd.factorize(np.array(list(chain.from_iterable(found)), object))
    kept = np.flatnonzero([word not in stop for word in words])
    stems = Stemmer.Stemmer("english", 0).stemWords(words[kept])
    terms, first, columns = np.unique(hashes(pd.Index(stems, dtype=object)), return_index=True, return_inverse=True)
    column_of = np.full(len(words), -1)
    column_of[kept] = columns
    rows = np.repeat(np.arange(len(found)), [len(row) for row in found])
    return Counts(tally(rows, column_of[codes], (len(found), len(terms))), terms, words[kept[first]])


def find(known: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """The place of each wanted hash among sorted known ones, or -1."""
    if not len(known):
        return np.full(len(wanted), -1)
    places = np.searchsorted(known, wanted).clip(max=len(known) - 1)
    return np.where(known[places] == wanted, places, -1)
