"""The paper's neural model NN-d (4.3.2): phrases, then PV-DBOW, with a linear map in place of gensim's inference."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from clickscape.pipeline.behaviour.embeddings.frequency import FrequencyEmbedding, ngrams
from clickscape.pipeline.behaviour.embeddings.phrases import Text, texts_of, with_phrases
from clickscape.pipeline.behaviour.embeddings.vocabulary import Vocabulary, least_count, no_shared_features
from clickscape.pipeline.behaviour.sequences.build import Sequences
from clickscape.pipeline.engine.arrays import unit
from clickscape.pipeline.models import Model
from clickscape.pipeline.progress import Progress
from clickscape.pipeline.settings import Settings

EPOCHS = 30
NEGATIVES = 5
LONGEST_DOCUMENT = 10_000  # gensim silently drops the tokens past this
TRAINED_TOKENS = 250_000  # twice as many give the same clusters
COUNTED_TOKENS = 1000  # of one visitor, so that a few very long visits cannot use up the above
NGRAMS = (1, 3)  # as long as the phrases
MOST_FEATURES = 2000  # they give the trained vectors to a cosine of about 0.98
RIDGE = 0.5  # less fits the noise of training, and more blurs rare events


def fit_neural(sample: Sequences, settings: Settings, progress: Progress) -> FrequencyEmbedding:
    """Train paragraph vectors on the first of `sample`, and return a ridge regression from n-grams to those vectors.

    It gives every visitor their vector, trained on or not. The vectors that gensim infers for new texts vary by chance
    and lie apart from the trained ones, so that two visitors who did the same would often be in different clusters.
    """
    size = Model.named(settings.model).size
    assert size, "NN-d always has its d"
    tokens = np.diff(sample.offsets).clip(max=COUNTED_TOKENS).cumsum()
    sample = sample.take(np.flatnonzero(tokens <= TRAINED_TOKENS))
    texts = with_phrases(texts_of(sample)) if settings.phrases else texts_of(sample)
    vectors = paragraph_vectors(texts, [[row] for row in range(len(texts))], size, progress)
    return _regression(sample, unit(vectors))


def _regression(sample: Sequences, vectors: np.ndarray) -> FrequencyEmbedding:
    """Its features are the commonest tokens, and as many of the commonest longer n-grams as there is room for.

    Counts are sublinear, as PV-DBOW's vectors follow their logarithms.
    """
    from sklearn.linear_model import ridge_regression

    every, tokens = (Vocabulary.fit(ngrams(sample, 1, longest)) for longest in (NGRAMS[1], 1))
    if not len(every.features):
        raise no_shared_features()
    kept = np.sort(np.lexsort((every.idf, ~every.features.isin(tokens.features)))[:MOST_FEATURES])
    counting = FrequencyEmbedding(NGRAMS, Vocabulary(every.features[kept], every.idf[kept]), sublinear=True)
    axes = ridge_regression(counting.weights(sample), vectors, RIDGE, solver="cholesky")
    return replace(counting, axes=np.ascontiguousarray(axes.T, np.float32))


def paragraph_vectors(
    texts: list[Text], tags: Sequence[list[int]], size: int, progress: Progress, workers: int = 1
) -> np.ndarray:
    """Train PV-DBOW, and return a vector for each tag. Shape: (tags, size).

    `tags` lists each text's tags, which count from 0. A tag whose texts have no known word gets zeros.
    Only with one worker do two trainings give the same vectors.
    """
    from gensim.models.doc2vec import Doc2Vec, TaggedDocument

    corpus = [TaggedDocument(part, its) for text, its in zip(texts, tags, strict=True) for part in _parts(text)]
    model = Doc2Vec(dm=0, vector_size=size, negative=NEGATIVES, min_count=least_count(len(texts)), workers=workers)
    model.build_vocab(corpus)
    if not len(model.wv):
        raise no_shared_features()
    model.train(corpus, total_examples=len(corpus), epochs=EPOCHS, callbacks=[_epoch_reporter(progress)])
    trained = [tag for part in corpus if any(word in model.wv for word in part.words) for tag in part.tags]
    return model.dv.vectors * np.isin(np.arange(len(model.dv)), trained)[:, None]  # the rest are still random


def _parts(text: Text) -> list[Text]:
    return [text[start : start + LONGEST_DOCUMENT] for start in range(0, max(len(text), 1), LONGEST_DOCUMENT)]


def _epoch_reporter(progress: Progress) -> object:
    from gensim.models.callbacks import CallbackAny2Vec

    class EpochReporter(CallbackAny2Vec):
        done = 0

        def on_epoch_end(self, model: object) -> None:
            self.done += 1
            progress(self.done / EPOCHS)

    return EpochReporter()
