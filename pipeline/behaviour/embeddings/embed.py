"""The interface that every embedding model follows, and the functions that fit and apply the chosen one."""

from collections.abc import Callable
from typing import Protocol

import numpy as np

from clickscape.pipeline.behaviour.embeddings.frequency import BinaryEmbedding, FrequencyEmbedding
from clickscape.pipeline.behaviour.embeddings.neural import fit_neural
from clickscape.pipeline.behaviour.embeddings.recommended import RecommendedEmbedding
from clickscape.pipeline.behaviour.embeddings.vocabulary import SAMPLE
from clickscape.pipeline.behaviour.sequences.build import Sequences
from clickscape.pipeline.engine.arrays import Vectors, slices, stacked, unit
from clickscape.pipeline.errors import InputError
from clickscape.pipeline.models import RECOMMENDED, Model
from clickscape.pipeline.progress import Progress
from clickscape.pipeline.settings import Settings

AT_ONCE = 20_000  # visitors embedded in one call, which bounds the memory


class Embedding(Protocol):
    """A fitted model from sequences to vectors. It must be a dataclass, so that the cache can store it."""

    def apply(self, batch: Sequences) -> Vectors: ...


# How each of `FAMILIES` is fitted, on a sample in random order
EMBEDDINGS: dict[str, Callable[[Sequences, Settings, Progress], Embedding]] = {
    RECOMMENDED: RecommendedEmbedding.fit,
    "binary": BinaryEmbedding.fit,
    "FB": FrequencyEmbedding.fit,
    "NN": fit_neural,
}


def fit_embedding(sequences: Sequences, order: np.ndarray, settings: Settings, progress: Progress) -> Embedding:
    """Fit the model that the settings name on the first sequences of `order`, which lists rows in random order."""
    if not len(sequences.token):
        raise InputError(f"Scheme {settings.scheme} uses clicks only, and this log has none. Choose another scheme.")
    return EMBEDDINGS[Model.named(settings.model).family](sequences.take(order[:SAMPLE]), settings, progress)


def apply_embedding(embedding: Embedding, sequences: Sequences, rows: np.ndarray) -> Vectors:
    """Return a unit vector for each of `rows`, or zeros where the model knows none of its tokens."""
    parts = slices(max(len(rows), 1), AT_ONCE)
    return stacked([unit(embedding.apply(sequences.take(rows[part]))) for part in parts])


def embed(sequences: Sequences, order: np.ndarray, settings: Settings, progress: Progress) -> Vectors:
    """Fit the model and return every sequence's vector, for visitors who are all in memory."""
    return apply_embedding(fit_embedding(sequences, order, settings, progress), sequences, np.arange(len(sequences)))
