"""NN-d trained with the known labels as extra tags (4.5)."""

import hashlib
import os
from functools import partial

import numpy as np
from scipy.special import softmax

from clickscape.pipeline.behaviour.embeddings.neural import paragraph_vectors
from clickscape.pipeline.behaviour.embeddings.phrases import Text, texts_of, with_phrases
from clickscape.pipeline.behaviour.inputs import LogRun
from clickscape.pipeline.behaviour.labels.candidates import candidate_sequences, candidate_vectors
from clickscape.pipeline.behaviour.stages import tokeniser
from clickscape.pipeline.behaviour.transformers import Tokeniser
from clickscape.pipeline.engine.arrays import unit
from clickscape.pipeline.ingest.log.events import EventLog
from clickscape.pipeline.models import Model

SIZE = 300  # the paper's, where the run's own model is not NN-d
INVERSE_TEMPERATURE = 10  # a cosine that is higher by 0.1 makes a label e times as likely


def tagged_vectors(run: LogRun, known: np.ndarray, classes: int) -> tuple[np.ndarray, np.ndarray]:
    """Return unit vectors for the candidates and for the classes. `known` has each candidate's class, or -1."""
    model = Model.named(run.settings.model)

    def train() -> tuple[np.ndarray, np.ndarray]:
        texts = run.remembered(candidate_vectors, "documents", lambda: _documents(run))
        tags = [[classes + row] + [label] * (label >= 0) for row, label in enumerate(known.tolist())]
        size = model.size if model.family == "NN" and model.size else SIZE
        trained = unit(paragraph_vectors(texts, tags, size, run.progress, workers=os.cpu_count() or 1))
        return trained[classes:], trained[:classes]

    return run.remembered(candidate_vectors, f"tagged {classes} {hashlib.sha256(known.tobytes()).hexdigest()}", train)


def _documents(run: LogRun) -> list[Text]:
    """Return the texts of all candidates at once, as any of them may carry a tag."""
    texts = [text for batch in run.each_batch(partial(_texts, run[tokeniser])) for text in batch]
    return with_phrases(texts) if run.settings.phrases else texts


def _texts(tokenise: Tokeniser, batch: EventLog) -> list[Text]:
    sequences, rows = candidate_sequences(tokenise, batch)
    return texts_of(sequences.take(rows))


def nearest_tag(visitors: np.ndarray, tags: np.ndarray) -> np.ndarray:
    """Return the softmax of each visitor's cosines to the tags. Shape: (visitors, tags).

    A vector of zeros was never trained, and gets no probability.
    """
    trained, found = tags.any(axis=1), np.zeros((len(visitors), len(tags)), np.float32)
    if trained.any():
        found[:, trained] = softmax(INVERSE_TEMPERATURE * visitors @ tags[trained].T, axis=1) * visitors.any(
            axis=1, keepdims=True
        )
    return found
