"""Semantic similarity between pages and categories, by a sentence encoder."""

from pathlib import Path
from tempfile import NamedTemporaryFile

import numpy as np
import pandas as pd

from clickscape.pipeline.engine.arrays import centroids, dense, unit
from clickscape.pipeline.errors import InputError
from clickscape.pipeline.interests.classifier.encoder import Encoder
from clickscape.pipeline.interests.classifier.examples import LONGEST_EXAMPLE, branches
from clickscape.pipeline.interests.classifier.index import Index

NAME_WEIGHT = 0.3  # of a category's path beside the mean of its examples
LONGEST_SUMMARY = 300  # characters, so that a list of keywords leaves room for the text


class CategoryEmbeddings:
    """A vector for each upper category, from its examples and its name. They are cached beside the index."""

    def __init__(self, index: Index, encoder: Encoder) -> None:
        examples = index.examples()
        if examples.empty:
            raise InputError("The ontology has no titles or descriptions for the encoder to learn from.")
        groups, paths = pd.factorize(branches(examples["category"]), sort=True)
        self.categories = index.categories.get_indexer(paths)  # sorted: those that have a vector
        self._encoder = encoder
        cached = index.folder / f"meanings-{encoder.fingerprint}.npy"
        if not cached.exists():
            means = dense(unit(centroids(encoder.encode(examples["text"].tolist()), groups, len(paths))))
            names = encoder.encode([", ".join(path.replace("_", " ").split("/")[:0:-1]) for path in paths])
            _save_atomically(cached, dense(unit(means + NAME_WEIGHT * names)).astype(np.float32))
        self._vectors = np.load(cached)

    def cosines(self, read: pd.DataFrame) -> np.ndarray:
        """Return the cosines of pages, as `read_pages` gives them, to the categories. Shape: (pages, categories)."""
        content = (read["title"] + ". " + read["summary"].str[:LONGEST_SUMMARY] + " " + read["body"]).str.strip(". ")
        codes, texts = pd.factorize(content.str[:LONGEST_EXAMPLE].where(content != "", read["address"]))
        return (self._encoder.encode(texts.tolist()) @ self._vectors.T)[codes]


def _save_atomically(path: Path, array: np.ndarray) -> None:
    """Save an array so that another process never sees half of it."""
    with NamedTemporaryFile(dir=path.parent, delete=False) as draft:
        np.save(draft, array)
    Path(draft.name).replace(path)
