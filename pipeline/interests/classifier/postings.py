"""Inverted indexes: sparse matrices with a row for each term, memory-mapped."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy import sparse

from clickscape.pipeline.arrays import spans

PARTS = ("offsets", "voters", "weights", "categories")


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
        return Postings(*(mapped(folder, f"{name}_{part}") for part in PARTS))

    def save(self, folder: Path, name: str) -> None:
        for part in PARTS:
            np.save(folder / f"{name}_{part}.npy", getattr(self, part))

    def rows(self, terms: np.ndarray) -> sparse.csr_array:
        """(terms, voters), reading only these terms from the disk. The row of term -1 is empty."""
        known = terms >= 0
        places, offsets = spans(self.offsets, terms[known])
        starts = offsets[np.append(0, np.cumsum(known))].astype(np.int32)
        return sparse.csr_array((self.weights[places], self.voters[places], starts), (len(terms), len(self.categories)))


def mapped(folder: Path, name: str) -> np.ndarray:
    return np.asarray(np.load(folder / f"{name}.npy", mmap_mode="r"))


def strongest(matrix: sparse.csr_array, count: int) -> sparse.csr_array:
    """Keeps the `count` largest values of each row. Changes `matrix` in place."""
    for row in np.flatnonzero(np.diff(matrix.indptr) > count):
        values = matrix.data[matrix.indptr[row] : matrix.indptr[row + 1]]
        values[np.argpartition(values, -count)[:-count]] = 0
    matrix.eliminate_zeros()
    return matrix


def leaders(matrix: sparse.csr_array, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Two (rows, count) arrays: the columns of each row's largest values, and those values, padded with 0."""
    matrix = strongest(matrix, count)
    filled = np.arange(count) < np.diff(matrix.indptr)[:, None]
    columns, values = np.zeros(filled.shape, np.int32), np.zeros(filled.shape, np.float32)
    columns[filled], values[filled] = matrix.indices, matrix.data
    return columns, values
