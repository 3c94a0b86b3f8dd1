"""Fitted embeddings in the form in which they are saved: with nothing that describes single visitors."""

from dataclasses import replace

import numpy as np
import pandas as pd

from clickscape.pipeline.behaviour.embeddings.embed import Embedding
from clickscape.pipeline.behaviour.embeddings.frequency import BinaryEmbedding, FrequencyEmbedding
from clickscape.pipeline.behaviour.embeddings.recommended import RecommendedEmbedding
from clickscape.pipeline.behaviour.embeddings.vocabulary import MIN_VISITORS, Vocabulary
from clickscape.pipeline.behaviour.sequences.build import Sequences


def portable(embedding: Embedding, sample: Sequences) -> Embedding:
    """`sample` is what it was fitted on."""
    visitors = len(sample)
    if isinstance(embedding, RecommendedEmbedding):
        vocabularies = {view: without_rare(each, visitors) for view, each in embedding.vocabularies.items()}
        order = embedding.order
        order = order and replace(order, vocabulary=without_rare(order.vocabulary, visitors))
        return replace(embedding, vocabularies=vocabularies, order=order)
    assert isinstance(embedding, BinaryEmbedding | FrequencyEmbedding)
    return replace(embedding, vocabulary=without_rare(embedding.vocabulary, visitors))


def without_rare(vocabulary: Vocabulary, visitors: int) -> Vocabulary:
    """Of a vocabulary that was fitted on this many visitors, only a tiny log's has features of fewer than five.

    Their hashes give way to numbers that match nothing, so that no guess at a text can be confirmed.
    """
    holders = np.rint((1 + visitors) / np.exp(vocabulary.idf - 1) - 1)
    blanks = np.arange(len(holders), dtype=np.uint64)
    return replace(vocabulary, features=pd.Index(np.where(holders >= MIN_VISITORS, vocabulary.features, blanks)))
