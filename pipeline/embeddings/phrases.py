"""Sequences as texts of words, with frequent pairs and then triples joined into one (4.3.2)."""

from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from clickscape.pipeline.arrays import hashes
from clickscape.pipeline.sequences.build import PAUSES, Sequences

COUNT = 5
THRESHOLD = 10
JOINTS = ("_", "+")  # one a pass: freezing loses a phrase whose parts hold its own delimiter

Text: TypeAlias = list[str]
Phrases: TypeAlias = tuple[tuple[str, ...], ...]  # those of each pass


def texts_of(sequences: Sequences) -> list[Text]:
    """A token is the same word in every batch."""
    words = _words(sequences.tokens)[sequences.token]
    return [text.tolist() for text in np.split(words, sequences.offsets[1:])[:-1]]


def find_phrases(texts: list[Text]) -> tuple[Phrases, list[Text]]:
    """The phrases, and the texts with them joined."""
    found = []
    for joint in JOINTS:
        frozen = _frozen(texts, joint)
        found.append(tuple(frozen.phrasegrams))
        texts = [frozen[text] for text in texts]
    return tuple(found), texts


def with_phrases(texts: list[Text], phrases: Phrases) -> list[Text]:
    for joint, known in zip(JOINTS, phrases, strict=False):
        frozen = _frozen([], joint)
        frozen.phrasegrams = dict.fromkeys(known, np.inf)
        texts = [frozen[text] for text in texts]
    return texts


def _frozen(texts: list[Text], joint: str) -> Any:
    from gensim.models.phrases import Phrases

    return Phrases(
        texts, COUNT, THRESHOLD, delimiter=joint, connector_words=frozenset(_words(pd.Index(PAUSES)))
    ).freeze()


def _words(tokens: pd.Index) -> np.ndarray:
    return np.array([f"{number >> 16:x}" for number in hashes(tokens).tolist()], object)
