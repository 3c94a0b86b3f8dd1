"""Inverted indexes: sparse matrices with a row for each term, memory-mapped."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy import sparse

from clickscape.pipeline.engine.arrays import ragged
from clickscape.pipeline.interests.classifier.storage import mapped_fields


@dataclass(frozen=True, eq=False)
class Postings:
    offsets: np.ndarray  # (terms + 1,): where each term's postings start
    voters: np.ndarray  # (postings,)
    weights: np.ndarray  # (postings,)
    categories: np.ndarray  # (voters,): what each votes for

    @staticmethod
    def of(by_term: sparse.csr_array, categories: np.ndarray) -> "Postings":
        return Postings(by_term.indptr, by_term.indices, by_term.data, categories)

    @staticmethod
    def open(folder: Path, name: str) -> "Postings":
        return Postings(**mapped_fields(Postings, folder, name))

    def rows(self, terms: np.ndarray) -> sparse.csr_array:
        """(terms, voters), reading only these terms from the disk. The row of term -1 is empty."""
        known = terms >= 0
        places, offsets = ragged(self.offsets, terms[known])
        starts = offsets[np.append(0, np.cumsum(known))].astype(np.int32)
        return sparse.csr_array((self.weights[places], self.voters[places], starts), (len(terms), len(self.categories)))


def strongest(matrix: sparse.csr_array, count: int) -> sparse.csr_array:
    """Keeps the `count` largest values of each row. Changes `matrix` in place."""
    matrix.eliminate_zeros()
    for row in np.flatnonzero(np.diff(matrix.indptr) > count):
        values = matrix.data[matrix.indptr[row] : matrix.indptr[row + 1]]
        values[values.argpartition(-count)[:-count]] = 0
    matrix.eliminate_zeros()
    return matrix


def leaders(matrix: sparse.csr_array, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Two (rows, count) arrays: the columns of each row's largest values, and those values, largest first, then 0."""
    matrix = strongest(matrix, count)
    filled = np.arange(count) < np.diff(matrix.indptr)[:, None]
    columns, values = np.zeros(filled.shape, np.int32), np.zeros(filled.shape, np.float32)
    columns[filled], values[filled] = matrix.indices, matrix.data
    order = np.argsort(-values, axis=1, kind="stable")
    return np.take_along_axis(columns, order, 1), np.take_along_axis(values, order, 1)
