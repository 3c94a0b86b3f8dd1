"""The paper's neural model NN-d (4.3.2): phrases, then PV-DBOW."""

import os
from collections.abc import Sequence

import numpy as np

from clickscape.pipeline.embeddings.vocabulary import least_count, nothing_shared
from clickscape.pipeline.progress import Progress
from clickscape.pipeline.sequences.build import PAUSES, Sequences

EPOCHS = 30
NEGATIVES = 5
PHRASE_COUNT = 5
PHRASE_THRESHOLD = 10
PHRASE_JOINTS = ("_", "+")  # one a pass: freezing loses a phrase whose parts hold its own delimiter
LONGEST_DOCUMENT = 10_000  # gensim silently drops the tokens past this


def documents(sequences: Sequences, phrases: bool) -> list[list[str]]:
    """Each sequence as words, with frequent pairs and then triples joined into one."""
    from gensim.models.phrases import Phrases

    words = np.arange(len(sequences.tokens)).astype(str).astype(object)
    texts = [text.tolist() for text in np.split(words[sequences.token], sequences.offsets[1:-1])]
    pauses = frozenset(words[: len(PAUSES)])
    for joint in PHRASE_JOINTS if phrases else ():
        found = Phrases(texts, PHRASE_COUNT, PHRASE_THRESHOLD, delimiter=joint, connector_words=pauses).freeze()
        texts = [found[text] for text in texts]
    return texts


def visitor_vectors(texts: list[list[str]], size: int, progress: Progress) -> np.ndarray:
    """(texts, size). Identical texts share a tag, or their random starts alone would set them apart."""
    numbers: dict[tuple[str, ...], int] = {}
    tags = [numbers.setdefault(tuple(text), len(numbers)) for text in texts]
    return paragraph_vectors(texts, [[tag] for tag in tags], size, progress)[tags]


def paragraph_vectors(texts: list[list[str]], tags: Sequence[list[int]], size: int, progress: Progress) -> np.ndarray:
    """(tags, size): a vector for each tag, trained on the texts that carry it. Tags count up from 0."""
    from gensim.models.doc2vec import Doc2Vec, TaggedDocument

    corpus = [
        TaggedDocument(text[start : start + LONGEST_DOCUMENT], its_tags)
        for text, its_tags in zip(texts, tags, strict=True)
        for start in range(0, max(len(text), 1), LONGEST_DOCUMENT)
    ]
    model = Doc2Vec(
        dm=0, vector_size=size, negative=NEGATIVES, min_count=least_count(len(texts)), workers=os.cpu_count() or 1
    )
    model.build_vocab(corpus)
    if not len(model.wv):
        raise nothing_shared()
    model.train(corpus, total_examples=len(corpus), epochs=EPOCHS, callbacks=[_epoch_reporter(progress)])
    trained = [tag for part in corpus if any(word in model.wv for word in part.words) for tag in part.tags]
    return model.dv.vectors * np.isin(np.arange(len(model.dv)), trained)[:, None]  # the rest are still random


def _epoch_reporter(progress: Progress) -> object:
    from gensim.models.callbacks import CallbackAny2Vec

    class EpochReporter(CallbackAny2Vec):
        done = 0

        def on_epoch_end(self, model: object) -> None:
            self.done += 1
            progress(self.done / EPOCHS)

    return EpochReporter()
