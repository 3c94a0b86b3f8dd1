"""Build the index of an ontology's entries, and open it."""

import json
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd
from pyarrow import parquet
from scipy import sparse

from clickscape.pipeline.engine.arrays import tally, unit
from clickscape.pipeline.interests.classifier.corpus import Corpus, read_corpus
from clickscape.pipeline.interests.classifier.listed_sites import Listings
from clickscape.pipeline.interests.classifier.mapped_arrays import load_mapped, save_fields
from clickscape.pipeline.interests.classifier.postings import Postings, keep_top_k
from clickscape.pipeline.interests.classifier.tree import lineages
from clickscape.pipeline.interests.classifier.words import stop_words
from clickscape.pipeline.progress import Report, silent

INDEXING = "Indexing"
DAMPING = 0.9  # the power of a category's summed weights, so that its commonest words do not drown the rest
NAME_WEIGHT, ANCESTOR_WEIGHT = 0.35, 0.5  # of a category's path beside its entries; of ancestors within that path
LONGEST_POSTINGS = 1000  # categories for each term, which bounds the time that a page takes
BRANCH_LEVELS = slice(1, 3)  # the top two levels also get a vector of everything below them


class Index:
    """A built index. Its arrays stay on the disk until they are read."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        paths = parquet.read_table(folder / "categories.parquet")["path"]
        self.categories = pd.Index(paths.combine_chunks().to_pandas())  # in chunks, each look-up would copy them all
        self.lineage = load_mapped(folder, "lineage")  # as from `lineages`
        self.terms = load_mapped(folder, "terms")
        self.idf = load_mapped(folder, "idf")  # (terms + 1,): the last is for any term that the index lacks
        self.entries = Postings.open(folder, "entries")  # a vector for each entry
        self.centroids = Postings.open(folder, "centroids")  # for each category that has entries
        self.branches = Postings.open(folder, "branches")  # for each category of BRANCH_LEVELS
        self.listings = Listings.open(folder)
        words = json.loads((folder / "words.json").read_bytes())
        self.stop_words, self.common_words = frozenset(words["stop"]), frozenset(words["common"])

    def examples(self) -> pd.DataFrame:
        return pd.read_parquet(self.folder / "examples.parquet")


def build_index(entries: Iterable[pd.DataFrame], folder: Path, report: Report = silent) -> None:
    """Write the index into an empty `folder`. Batches have the text columns url, title, description and category."""
    stop = stop_words()
    corpus = read_corpus(entries, stop)
    report(INDEXING, 0)
    lineage, idf = lineages(corpus.categories), _idf(corpus.counts)
    for name, array in {"terms": corpus.terms, "idf": idf, "lineage": lineage}.items():
        np.save(folder / f"{name}.npy", array)
    corpus.categories.to_frame(name="path").to_parquet(folder / "categories.parquet", index=False)
    corpus.examples[["text", "category"]].to_parquet(folder / "examples.parquet", index=False)
    (folder / "words.json").write_text(json.dumps({"stop": sorted(stop), "common": corpus.common_words}), "utf-8")
    save_fields(Listings.of(corpus.addresses, corpus.owners, lineage[corpus.owners, 1]), folder, "listings")
    report(INDEXING, 0.2)
    save_fields(Postings.of(_weighted(corpus.counts, idf).T.tocsr(), corpus.owners), folder, "entries")
    report(INDEXING, 0.5)
    _save_centroids(corpus, idf, lineage, folder)
    report(INDEXING, 1)


def _idf(counts: sparse.csr_array) -> np.ndarray:
    """Return the paper's log(N / df), with N one larger so that a word in every entry of a tiny ontology counts."""
    entries, terms = counts.shape
    return np.log((entries + 1) / np.bincount(counts.indices, minlength=terms + 1).clip(1)).astype(np.float32)


def _weighted(counts: sparse.csr_array, idf: np.ndarray) -> sparse.csr_array:
    return unit(sparse.csr_array((counts.data * idf[counts.indices], counts.indices, counts.indptr), counts.shape))


def _save_centroids(corpus: Corpus, idf: np.ndarray, lineage: np.ndarray, folder: Path) -> None:
    filled, owners = np.unique(corpus.owners, return_inverse=True)
    own = _centroids(owners[:, None], len(filled), _weighted(corpus.counts, idf))
    paths = ANCESTOR_WEIGHT * _members(lineage[filled], len(lineage)).T.tocsr() @ corpus.names
    own = own + NAME_WEIGHT * _weighted(paths + (1 - ANCESTOR_WEIGHT) * corpus.names[filled], idf)
    branches = np.setdiff1d(lineage[:, BRANCH_LEVELS], [-1])
    above = pd.Index(branches).get_indexer(lineage[filled, BRANCH_LEVELS].ravel()).reshape(len(filled), -1)
    for name, vectors, voters in (
        ("branches", _centroids(above, len(branches), own), branches),
        ("centroids", own, filled),
    ):
        save_fields(Postings.of(keep_top_k(vectors.T.tocsr(), LONGEST_POSTINGS), voters), folder, name)


def _members(groups: np.ndarray, count: int) -> sparse.csr_array:
    """Return a matrix with a 1 where a row of `groups` names that group. Shape: (count, rows)."""
    rows = np.repeat(np.arange(len(groups), dtype=np.int32), groups.shape[1])
    return tally(rows, groups.ravel(), (len(groups), count)).T.tocsr()


def _centroids(groups: np.ndarray, count: int, vectors: sparse.csr_array) -> sparse.csr_array:
    sums = _members(groups, count) @ vectors
    sums.data **= DAMPING
    return unit(sums)
