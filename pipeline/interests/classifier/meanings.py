"""How near a page's meaning is to each category's, by an encoder."""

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


class Meanings:
    def __init__(self, index: Index, encoder: Encoder) -> None:
        examples = index.examples()
        if examples.empty:
            raise InputError("The ontology has no titles or descriptions for the encoder to learn from.")
        groups, paths = pd.factorize(branches(examples["category"]), sort=True)
        self.categories = index.categories.get_indexer(paths)  # sorted: those that have a vector
        self._encoder = encoder
        kept = index.folder / f"meanings-{encoder.fingerprint}.npy"
        if not kept.exists():
            means = dense(unit(centroids(encoder.encode(examples["text"].tolist()), groups, len(paths))))
            names = encoder.encode([", ".join(path.replace("_", " ").split("/")[:0:-1]) for path in paths])
            _save_whole(kept, dense(unit(means + NAME_WEIGHT * names)).astype(np.float32))
        self._vectors = np.load(kept)

    def cosines(self, read: pd.DataFrame) -> np.ndarray:
        """(pages, categories)."""
        said = (read["title"] + ". " + read["summary"].str[:LONGEST_SUMMARY] + " " + read["body"]).str.strip(". ")
        codes, texts = pd.factorize(said.str[:LONGEST_EXAMPLE].where(said != "", read["address"]))
        return (self._encoder.encode(texts.tolist()) @ self._vectors.T)[codes]


def _save_whole(path: Path, array: np.ndarray) -> None:
    """Another process never sees half of it."""
    with NamedTemporaryFile(dir=path.parent, delete=False) as draft:
        np.save(draft, array)
    Path(draft.name).replace(path)
