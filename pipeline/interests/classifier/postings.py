"""Inverted indexes: sparse matrices with a row for each term, memory-mapped."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy import sparse

from clickscape.pipeline.engine.arrays import ragged
from clickscape.pipeline.interests.classifier.mapped_arrays import load_fields


@dataclass(frozen=True, eq=False)
class Postings:
    """An inverted index in CSR form: for each term, the voters (entries or categories) that have it, with weights."""

    offsets: np.ndarray  # (terms + 1,): where each term's postings start
    voters: np.ndarray  # (postings,)
    weights: np.ndarray  # (postings,)
    categories: np.ndarray  # (voters,): what each votes for

    @staticmethod
    def of(by_term: sparse.csr_array, categories: np.ndarray) -> "Postings":
        return Postings(by_term.indptr, by_term.indices, by_term.data, categories)

    @staticmethod
    def open(folder: Path, name: str) -> "Postings":
        return Postings(**load_fields(Postings, folder, name))

    def rows(self, terms: np.ndarray) -> sparse.csr_array:
        """Return the weights of these terms, reading no others from disk. Shape: (terms, voters). Term -1 has none."""
        known = terms >= 0
        indices, offsets = ragged(self.offsets, terms[known])
        starts = offsets[np.append(0, np.cumsum(known))].astype(np.int32)
        return sparse.csr_array(
            (self.weights[indices], self.voters[indices], starts), (len(terms), len(self.categories))
        )


def keep_top_k(matrix: sparse.csr_array, count: int) -> sparse.csr_array:
    """Keep only the `count` largest values of each row. This changes `matrix` in place."""
    matrix.eliminate_zeros()
    for row in np.flatnonzero(np.diff(matrix.indptr) > count):
        values = matrix.data[matrix.indptr[row] : matrix.indptr[row + 1]]
        values[values.argpartition(-count)[:-count]] = 0
    matrix.eliminate_zeros()
    return matrix


def top_k(matrix: sparse.csr_array, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Return the columns and the values of each row's `count` largest entries, largest first and padded with 0.

    Both have shape (rows, count).
    """
    matrix = keep_top_k(matrix, count)
    filled = np.arange(count) < np.diff(matrix.indptr)[:, None]
    columns, values = np.zeros(filled.shape, np.int32), np.zeros(filled.shape, np.float32)
    columns[filled], values[filled] = matrix.indices, matrix.data
    order = np.argsort(-values, axis=1, kind="stable")
    return np.take_along_axis(columns, order, 1), np.take_along_axis(values, order, 1)


def best_of_rows(matrix: sparse.csr_array) -> np.ndarray:
    """Return the column of each row's largest value, or -1 if it has none above 0. SciPy's argmax loops in Python."""
    lengths, best = np.diff(matrix.indptr), np.full(matrix.shape[0], -1)
    peaks = np.maximum.reduceat(np.append(matrix.data, matrix.dtype.type(0)), matrix.indptr[:-1])
    cells = np.flatnonzero((matrix.data == np.repeat(peaks, lengths)) & (matrix.data > 0))
    best[np.searchsorted(matrix.indptr, cells, "right") - 1] = matrix.indices[cells]
    return best
