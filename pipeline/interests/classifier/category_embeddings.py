"""A vector for each upper category, from the word vectors or from a sentence encoder."""

from pathlib import Path
from tempfile import NamedTemporaryFile

import numpy as np
import pandas as pd

from clickscape.pipeline.engine.arrays import centroids, dense, unit
from clickscape.pipeline.interests.classifier.encoder import Encoder
from clickscape.pipeline.interests.classifier.examples import LONGEST_EXAMPLE
from clickscape.pipeline.interests.classifier.index import Index
from clickscape.pipeline.interests.classifier.sites import INNER_WEIGHT
from clickscape.pipeline.interests.classifier.tree import UpperTree
from clickscape.pipeline.interests.classifier.word_vectors import word_vectors

NAME_WEIGHT = 0.4  # of a category's path beside the mean of its examples
SHRINKAGE = 4.0  # times the mean variance, added to the examples' covariance, as few examples estimate it poorly
LONGEST_SUMMARY, LONGEST_ADDRESS = 300, 100  # characters, so that they leave room for the text


def by_word_vectors(index: Index, tree: UpperTree) -> np.ndarray:
    """Return the categories' vectors. Shape: (categories, dimensions)."""
    texts, groups, names = _examples(index, tree)
    examples, named = (word_vectors().of_texts(some, index.stop_words) for some in (texts, names))
    return _centroids(examples, groups, named)


class EncodedCategories:
    """The categories as an encoder sees them. Their vectors are cached beside the index."""

    def __init__(self, index: Index, tree: UpperTree, encoder: Encoder) -> None:
        self._encoder = encoder
        cached = index.folder / f"encoded-{encoder.fingerprint}.npy"
        if not cached.exists():
            texts, groups, names = _examples(index, tree)
            named, examples = np.split(encoder.encode(names + texts), [len(names)])
            _save_atomically(cached, _discriminants(_centroids(examples, groups, named), np.vstack([named, examples])))
        self._vectors = np.load(cached)

    def cosines(self, read: pd.DataFrame) -> np.ndarray:
        """Return the cosines of pages, as `in_sites` gives them, to the categories. Shape: (pages, categories)."""
        text = (read["title"] + ". " + read["summary"].str[:LONGEST_SUMMARY] + " " + read["body"]).str.strip(". ")
        with_site = (read["site_weight"] >= INNER_WEIGHT) | (text + read["path_words"] == "")
        site = (read["host_words"] + " " + read["name"]).where(with_site, "")
        content = (site + " " + read["path_words"]).str[:LONGEST_ADDRESS] + " " + text
        codes, texts = pd.factorize(content.str.strip().str[:LONGEST_EXAMPLE])
        return (self._encoder.encode(texts.tolist()) @ self._vectors.T)[codes]


def _examples(index: Index, tree: UpperTree) -> tuple[list[str], np.ndarray, list[str]]:
    """Return the examples' texts, the upper category of each, and the name of each upper category."""
    examples = index.examples()
    names = [", ".join(path.replace("_", " ").split("/")[:0:-1]) for path in index.categories[tree.categories]]
    return examples["text"].tolist(), tree.above(index.categories.get_indexer(examples["category"])), names


def _centroids(examples: np.ndarray, groups: np.ndarray, names: np.ndarray) -> np.ndarray:
    return dense(unit(unit(centroids(examples, groups, len(names))) + NAME_WEIGHT * names))


def _discriminants(means: np.ndarray, examples: np.ndarray) -> np.ndarray:
    """Play down the directions in which all texts vary, as shrunken linear discriminant analysis does."""
    covariance = np.cov(examples.T, bias=True)
    ridge = max(SHRINKAGE * covariance.diagonal().mean(), 1e-9) * np.eye(len(covariance))
    return dense(unit(np.linalg.solve(covariance + ridge, (means - means.mean(axis=0)).T).T)).astype(np.float32)


def _save_atomically(path: Path, array: np.ndarray) -> None:
    """Save an array so that another process never sees half of it."""
    with NamedTemporaryFile(dir=path.parent, delete=False) as draft:
        np.save(draft, array)
    Path(draft.name).replace(path)
