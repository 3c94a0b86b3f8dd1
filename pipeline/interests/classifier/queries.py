"""Pages as TF-IDF vectors over their own terms."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from clickscape.pipeline.engine.arrays import unit
from clickscape.pipeline.interests.classifier.index import Index
from clickscape.pipeline.interests.classifier.postings import top_k
from clickscape.pipeline.interests.classifier.words import Words, find, split_words

# How many times a word counts: a page names its subject in its title, summary and address.
FIELD_WEIGHTS = {"title": 4, "summary": 3, "address": 2, "body": 1}
TERMS_SHOWN = 5


@dataclass(frozen=True, eq=False)
class Queries:
    """A batch of pages as TF-IDF vectors, with the words that they were made from."""

    vectors: sparse.csr_array  # (pages, terms) of unit length
    terms: np.ndarray  # (terms,): the number of each in the index, or -1
    words: Words  # of each field in turn

    def deciding_words(self, by_term: sparse.csr_array, voters: np.ndarray) -> list[str]:
        """Return, for the first `len(voters)` pages, the words that add most to each one's cosine with its voter.

        A voter is a column of `by_term`, or -1 for none.
        """
        shared = self.vectors[: len(voters)]
        voter = np.repeat(voters, np.diff(shared.indptr))
        if shared.nnz:
            shared.data = shared.data * by_term[shared.indices, voter] * (voter >= 0)
        columns, weights = top_k(shared, TERMS_SHOWN)
        spelt = self._spellings(columns, weights > 0)
        return [", ".join(filter(None, row)) for row in spelt.tolist()]

    def _spellings(self, columns: np.ndarray, wanted: np.ndarray) -> np.ndarray:
        """Return the terms in `columns` as each page first spells them."""
        words, (pages, terms) = self.words, self.vectors.shape
        pairs, first = np.unique(words.row % pages * terms + words.column[words.word], return_index=True)
        indices = find(pairs, (np.arange(len(columns))[:, None] * terms + columns)[wanted])
        spelt = np.full(columns.shape, "", object)
        spelt[wanted] = words.spellings[words.word[first[indices]]]
        return spelt


def as_queries(read: pd.DataFrame, index: Index, plain: bool) -> Queries:
    """Vectorise pages, as `read_pages` gives them, with weighted fields and sublinear term frequencies.

    With `plain` it follows the paper: raw counts of what the page shows, or of its address if it shows nothing.
    """
    fields = read.assign(summary="", address=read["address"].where(read["bare"], "")) if plain else read
    words = split_words([text for name in FIELD_WEIGHTS for text in fields[name].tolist()], index.stop_words)
    weights = np.array([[1 if plain else weight for weight in FIELD_WEIGHTS.values()]], np.float32)
    counts = sparse.kron(weights, sparse.eye_array(len(read), dtype=np.float32), format="csr") @ words.counts()
    if not plain:
        counts.data = 1 + np.log(counts.data)
    terms = find(index.terms, words.terms)
    counts.data *= index.idf[terms[counts.indices]]
    return Queries(sparse.csr_array(unit(counts)), terms, words)
