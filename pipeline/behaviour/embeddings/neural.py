"""The paper's neural model NN-d (4.3.2): phrases, then PV-DBOW."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from clickscape.pipeline.behaviour.embeddings.phrases import Phrases, Text, find_phrases, texts_of, with_phrases
from clickscape.pipeline.behaviour.embeddings.vocabulary import least_count, no_shared_features
from clickscape.pipeline.behaviour.sequences.build import Sequences
from clickscape.pipeline.engine.arrays import Vectors, first_of_each, hashes
from clickscape.pipeline.models import Model
from clickscape.pipeline.progress import Progress
from clickscape.pipeline.settings import Settings

EPOCHS = 30
NEGATIVES = 5
LONGEST_DOCUMENT = 10_000  # gensim silently drops the tokens past this


@dataclass(frozen=True, eq=False)
class NeuralEmbedding:
    """Paragraph vectors from gensim's Doc2Vec, with a visitor as a document.

    Identical texts share a vector, or their random initialisation alone would set them apart.
    """

    SAMPLE: ClassVar[int | None] = None  # inferring a vector costs as much as training it
    trained: pd.Index  # the hashes of the texts that it was trained on
    vectors: np.ndarray  # (trained, size)
    phrases: Phrases
    words: pd.DataFrame  # word, count
    weights: np.ndarray  # (words, size) of the output layer

    @classmethod
    def fit(cls, sample: Sequences, settings: Settings, progress: Progress) -> "NeuralEmbedding":
        texts, size = texts_of(sample), Model.named(settings.model).size
        assert size, "NN-d always has its d"
        tags, trained = pd.factorize(_hashes(texts))
        phrases, texts = find_phrases(texts) if settings.phrases else ((), texts)
        vectors, model = paragraph_vectors(texts, tags[:, None].tolist(), size, progress)
        words = pd.DataFrame({"word": model.wv.index_to_key, "count": model.wv.expandos["count"]})
        return cls(pd.Index(trained), vectors, phrases, words, model.syn1neg)

    def apply(self, batch: Sequences) -> Vectors:
        texts = texts_of(batch)
        same, distinct = pd.factorize(_hashes(texts))
        known = self.trained.get_indexer(distinct)
        vectors = self.vectors[known]
        if (new := known < 0).any():
            firsts = first_of_each(same)[new]
            vectors[new] = self._inferred(with_phrases([texts[first] for first in firsts], self.phrases))
        return vectors[same]

    def _inferred(self, texts: list[Text]) -> list[np.ndarray]:
        """Infer a vector for each new text. One that is too long for gensim gets the mean of its parts."""
        model, words = _model(self.weights.shape[1], 1), pd.Index(self.words["word"])
        model.build_vocab_from_freq(dict(zip(words, self.words["count"], strict=True)))
        model.syn1neg[:] = self.weights[words.get_indexer(model.wv.index_to_key)]
        return [
            np.mean([model.infer_vector(part) for part in _parts(text)], axis=0) * _knows(model, text) for text in texts
        ]


def paragraph_vectors(
    texts: list[Text], tags: Sequence[list[int]], size: int, progress: Progress
) -> tuple[np.ndarray, Any]:
    """Train PV-DBOW, and return a vector for each tag, with shape (tags, size), and gensim's model.

    `tags` lists each text's tags, which count from 0. A tag whose texts have no known word gets zeros.
    """
    from gensim.models.doc2vec import TaggedDocument

    corpus = [TaggedDocument(part, its) for text, its in zip(texts, tags, strict=True) for part in _parts(text)]
    model = _model(size, least_count(len(texts)))
    model.build_vocab(corpus)
    if not len(model.wv):
        raise no_shared_features()
    model.train(corpus, total_examples=len(corpus), epochs=EPOCHS, callbacks=[_epoch_reporter(progress)])
    trained = [tag for part in corpus if _knows(model, part.words) for tag in part.tags]
    return model.dv.vectors * np.isin(np.arange(len(model.dv)), trained)[:, None], model  # the rest are still random


def _model(size: int, min_count: int) -> Any:
    from gensim.models.doc2vec import Doc2Vec

    workers = os.cpu_count() or 1
    return Doc2Vec(dm=0, vector_size=size, negative=NEGATIVES, min_count=min_count, epochs=EPOCHS, workers=workers)


def _hashes(texts: list[Text]) -> np.ndarray:
    return hashes(pd.Series([" ".join(text) for text in texts], dtype=object))


def _parts(text: Text) -> list[Text]:
    return [text[start : start + LONGEST_DOCUMENT] for start in range(0, max(len(text), 1), LONGEST_DOCUMENT)]


def _knows(model: Any, text: Text) -> bool:
    return any(word in model.wv for word in text)


def _epoch_reporter(progress: Progress) -> object:
    from gensim.models.callbacks import CallbackAny2Vec

    class EpochReporter(CallbackAny2Vec):
        done = 0

        def on_epoch_end(self, model: object) -> None:
            self.done += 1
            progress(self.done / EPOCHS)

    return EpochReporter()
