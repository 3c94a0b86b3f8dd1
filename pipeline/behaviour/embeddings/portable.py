"""Fitted embeddings in the form in which they are saved: with nothing that describes single visitors."""

from dataclasses import replace

import numpy as np
import pandas as pd

from clickscape.pipeline.behaviour.embeddings.embed import Embedding
from clickscape.pipeline.behaviour.embeddings.frequency import BinaryEmbedding, FrequencyEmbedding, ngrams
from clickscape.pipeline.behaviour.embeddings.recommended import RecommendedEmbedding
from clickscape.pipeline.behaviour.embeddings.vocabulary import MIN_VISITORS, Vocabulary
from clickscape.pipeline.behaviour.sequences.build import Sequences
from clickscape.pipeline.engine.arrays import Vectors

NGRAMS = (1, 3)  # as long as the neural model's phrases
MOST_FEATURES = 20_000  # the commonest: with 300 dimensions they take 24 MB
RIDGE, ITERATIONS = 0.05, 15  # later iterations fit only the noise of training


def portable(embedding: Embedding, sample: Sequences, vectors: Vectors) -> Embedding:
    """`sample` is what it was fitted on, or the start of that, and `vectors` are the sample's."""
    visitors = len(sample)
    if isinstance(embedding, RecommendedEmbedding):
        vocabularies = {view: without_rare(each, visitors) for view, each in embedding.vocabularies.items()}
        order = embedding.order
        order = order and replace(order, vocabulary=without_rare(order.vocabulary, visitors))
        return replace(embedding, vocabularies=vocabularies, order=order)
    counting = embedding if isinstance(embedding, BinaryEmbedding | FrequencyEmbedding) else _distilled(sample, vectors)
    return replace(counting, vocabulary=without_rare(counting.vocabulary, visitors))


def without_rare(vocabulary: Vocabulary, visitors: int) -> Vocabulary:
    """Of a vocabulary that was fitted on this many visitors, only a tiny log's has features of fewer than five.

    Their hashes give way to numbers that match nothing, so that no guess at a text can be confirmed.
    """
    holders = np.rint((1 + visitors) / np.exp(vocabulary.idf - 1) - 1)
    blanks = np.arange(len(holders), dtype=np.uint64)
    return replace(vocabulary, features=pd.Index(np.where(holders >= MIN_VISITORS, vocabulary.features, blanks)))


def _distilled(sample: Sequences, vectors: Vectors) -> FrequencyEmbedding:
    """A ridge regression from n-grams to the neural model's vectors.

    That model holds a vector for each visitor that it was trained on, and infers those of others at random.
    """
    from sklearn.linear_model import ridge_regression

    every = Vocabulary.fit(ngrams(sample, *NGRAMS))
    kept = np.sort(np.argsort(every.idf, kind="stable")[:MOST_FEATURES])
    counting = FrequencyEmbedding(NGRAMS, Vocabulary(every.features[kept], every.idf[kept]))
    axes = ridge_regression(counting.weights(sample), vectors, RIDGE, solver="lsqr", max_iter=ITERATIONS)
    return replace(counting, axes=np.ascontiguousarray(axes.T, np.float32))
