"""The paper's neural model NN-d (4.3.2): phrases, then PV-DBOW."""

import os
from collections.abc import Sequence

import numpy as np

from clickscape.pipeline.embeddings.vocabulary import least_count
from clickscape.pipeline.progress import Progress
from clickscape.pipeline.sequences.build import PAUSES, Sequences

EPOCHS = 30
NEGATIVES = 5
PHRASE_COUNT = 5
PHRASE_THRESHOLD = 10
LONGEST_DOCUMENT = 10_000  # gensim silently drops the tokens past this


def documents(sequences: Sequences, phrases: bool) -> list[list[str]]:
    """Each sequence as words, with frequent pairs and then triples joined into one."""
    from gensim.models.phrases import Phrases

    words = np.arange(len(sequences.tokens)).astype(str).astype(object)
    texts = [text.tolist() for text in np.split(words[sequences.token], sequences.offsets[1:-1])]
    pauses = frozenset(words[: len(PAUSES)])
    for _ in range(2 if phrases else 0):
        found = Phrases(texts, min_count=PHRASE_COUNT, threshold=PHRASE_THRESHOLD, connector_words=pauses).freeze()
        texts = [found[text] for text in texts]
    return texts


def paragraph_vectors(texts: list[list[str]], tags: Sequence[list[int]], size: int, progress: Progress) -> np.ndarray:
    """(tags, size): a vector for each tag, trained on the texts that carry it. Tags count up from 0."""
    from gensim.models.doc2vec import Doc2Vec, TaggedDocument

    corpus = [
        TaggedDocument(text[start : start + LONGEST_DOCUMENT], its_tags)
        for text, its_tags in zip(texts, tags, strict=True)
        for start in range(0, max(len(text), 1), LONGEST_DOCUMENT)
    ]
    model = Doc2Vec(
        corpus,
        dm=0,
        vector_size=size,
        negative=NEGATIVES,
        epochs=EPOCHS,
        min_count=least_count(len(texts)),
        workers=os.cpu_count() or 1,
        callbacks=[_epoch_reporter(progress)],
    )
    return model.dv.vectors


def _epoch_reporter(progress: Progress) -> object:
    from gensim.models.callbacks import CallbackAny2Vec

    class EpochReporter(CallbackAny2Vec):
        done = 0

        def on_epoch_end(self, model: object) -> None:
            self.done += 1
            progress(self.done / EPOCHS)

    return EpochReporter()
