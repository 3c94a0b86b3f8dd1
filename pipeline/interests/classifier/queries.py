"""Pages as TF-IDF vectors over their own terms."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from clickscape.pipeline.engine.arrays import unit
from clickscape.pipeline.interests.classifier.index import Index
from clickscape.pipeline.interests.classifier.postings import leaders
from clickscape.pipeline.interests.classifier.words import Words, find, split_words

# How many times a word counts: a page names its subject in its title, summary and address.
FIELD_WEIGHTS = {"title": 4, "summary": 3, "address": 2, "body": 1}
TERMS_SHOWN = 5


@dataclass(frozen=True, eq=False)
class Queries:
    vectors: sparse.csr_array  # (pages, terms) of unit length
    terms: np.ndarray  # (terms,): the place of each in the index, or -1
    words: Words  # of each field in turn

    def deciding_words(self, by_term: sparse.csr_array, voters: np.ndarray) -> list[str]:
        """For the first pages, the words that each shares most with its voter, a column of `by_term` or -1."""
        shared = self.vectors[: len(voters)]
        voter = np.repeat(voters, np.diff(shared.indptr))
        if shared.nnz:
            shared.data = shared.data * by_term[shared.indices, voter] * (voter >= 0)
        columns, weights = leaders(shared, TERMS_SHOWN)
        spelt = self._spellings(columns, weights > 0)
        return [", ".join(filter(None, row)) for row in spelt.tolist()]

    def _spellings(self, columns: np.ndarray, wanted: np.ndarray) -> np.ndarray:
        """These terms of each page, as that page first writes them."""
        words, (pages, terms) = self.words, self.vectors.shape
        pairs, first = np.unique(words.row % pages * terms + words.column[words.word], return_index=True)
        places = find(pairs, (np.arange(len(columns))[:, None] * terms + columns)[wanted])
        spelt = np.full(columns.shape, "", object)
        spelt[wanted] = words.spellings[words.word[first[places]]]
        return spelt


def as_queries(read: pd.DataFrame, index: Index, plain: bool) -> Queries:
    """`plain` is the paper's way: raw counts of what the page shows, or of its address if it shows nothing."""
    fields = read.assign(summary="", address=read["address"].where(read["bare"], "")) if plain else read
    words = split_words([text for name in FIELD_WEIGHTS for text in fields[name].tolist()], index.stop_words)
    weights = np.array([[1 if plain else weight for weight in FIELD_WEIGHTS.values()]], np.float32)
    counts = sparse.kron(weights, sparse.eye_array(len(read), dtype=np.float32), format="csr") @ words.counts()
    if not plain:
        counts.data = 1 + np.log(counts.data)
    terms = find(index.terms, words.terms)
    counts.data *= index.idf[terms[counts.indices]]
    return Queries(sparse.csr_array(unit(counts)), terms, words)
