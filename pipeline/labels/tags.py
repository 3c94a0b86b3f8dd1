"""NN-d trained with the known labels as extra tags (4.5)."""

import hashlib

import numpy as np
from scipy.special import softmax

from clickscape.pipeline.arrays import unit
from clickscape.pipeline.embeddings.neural import documents, paragraph_vectors
from clickscape.pipeline.run import Run
from clickscape.pipeline.settings import Model
from clickscape.pipeline.stages import sequences, vectors

SIZE = 300  # the paper's, where the run's own model is not NN-d
SHARPNESS = 10  # a cosine that is higher by 0.1 makes a label e times as likely


def tagged_vectors(run: Run, known: np.ndarray, classes: int) -> tuple[np.ndarray, np.ndarray]:
    """Unit vectors of the audience and of the classes. `known` is by member of the audience."""
    model = Model.named(run.settings.model)

    def train() -> tuple[np.ndarray, np.ndarray]:
        texts = run.remembered(vectors, "documents", lambda: documents(run[sequences], run.settings.phrases))
        tags = [[classes + row] + [label] * (label >= 0) for row, label in enumerate(known.tolist())]
        size = model.size if model.family == "NN" and model.size else SIZE
        trained = unit(paragraph_vectors(texts, tags, size, run.progress))
        return trained[classes:], trained[:classes]

    return run.remembered(vectors, f"tagged {classes} {hashlib.sha256(known.tobytes()).hexdigest()}", train)


def nearest_tag(visitors: np.ndarray, tags: np.ndarray) -> np.ndarray:
    """(visitors, tags) probabilities. A vector of zeros was never trained, and gets none."""
    trained, found = tags.any(axis=1), np.zeros((len(visitors), len(tags)), np.float32)
    if trained.any():
        found[:, trained] = softmax(SHARPNESS * visitors @ tags[trained].T, axis=1) * visitors.any(
            axis=1, keepdims=True
        )
    return found
