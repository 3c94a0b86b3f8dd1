"""Any model's vectors for the visitors of an audience."""

from collections.abc import Callable
from typing import Protocol

import numpy as np
from scipy import sparse

from clickscape.pipeline.arrays import Vectors, batches, unit
from clickscape.pipeline.embeddings.frequency import BinaryEmbedding, FrequencyEmbedding
from clickscape.pipeline.embeddings.neural import documents, visitor_vectors
from clickscape.pipeline.embeddings.recommended import RecommendedEmbedding
from clickscape.pipeline.progress import Progress
from clickscape.pipeline.sequences.build import Sequences
from clickscape.pipeline.settings import RECOMMENDED, Model, Settings

SAMPLE = 12_000  # visitors that a model is fitted on
BATCH = 20_000  # visitors that it is applied to at once


class Embedding(Protocol):
    def apply(self, batch: Sequences) -> Vectors: ...


EMBEDDINGS: dict[str, Callable[[Sequences, Model], Embedding]] = {
    RECOMMENDED: RecommendedEmbedding,
    "binary": BinaryEmbedding,
    "FB": FrequencyEmbedding,
}


def embed(sequences: Sequences, draw: np.ndarray, settings: Settings, progress: Progress) -> Vectors:
    """A unit vector for each sequence, or zeros where the model knows none of its tokens."""
    model, rows = Model.named(settings.model), np.arange(len(sequences))
    if model.family == "NN" and model.size:
        # Inferring a vector costs as much as training it, so this model is trained on everyone.
        return unit(visitor_vectors(documents(sequences, settings.phrases), model.size, progress))
    embedding = EMBEDDINGS[model.family](sequences.take(draw[:SAMPLE]), model)
    parts = []
    for batch in batches(len(rows), BATCH):
        parts.append(unit(embedding.apply(sequences.take(rows[batch]))))
        progress(batch.stop / len(rows))
    return sparse.vstack(parts, format="csr") if sparse.issparse(parts[0]) else np.vstack(parts)
