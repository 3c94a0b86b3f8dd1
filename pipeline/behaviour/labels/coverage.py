"""Which labels are a fair sample of the log, and which were picked out of it.

Fair labels divide everyone among them. A picked label goes only to visitors who are like its examples, so that a
visitor can be like none.
"""

from collections.abc import Mapping

import numpy as np
from scipy.special import bdtrc

from clickscape.pipeline.behaviour.labels.crowd import Likeness
from clickscape.pipeline.behaviour.labels.known import UNKNOWN

LEAST_FAIR = 10  # fewer labels cannot show that they cover everyone
LEEWAY, SURPRISE = 2, 0.01  # a label is picked if even twice its matches would so seldom give as many examples
MOST_UNCOVERED = 0.1  # how much oftener than a hidden example an unlabelled visitor may match no label
SMALL_SAMPLE = 2.5  # over the root of their number: a few examples pass the cut that was set by them too easily
MIN_PROBABILITY = 1e-6  # keeps shares defined


def fair_classes(likenesses: Mapping[int, Likeness], known: np.ndarray) -> list[int]:
    """Return those of the classes in `likenesses` that together stand for everyone whom the others do not take."""
    if UNKNOWN not in known:
        return list(likenesses)
    counts = np.bincount(known[known >= 0])
    fair = [
        number
        for number, like in likenesses.items()
        if not like.stands_out
        or bdtrc(counts[number] - 1, counts.sum(), min(LEEWAY * like.matches.mean(), 1)) > SURPRISE
    ]
    hidden = np.isin(known, [number for number in fair if counts[number] > 1])
    if hidden.sum() < LEAST_FAIR:
        return []
    covered = np.any([likenesses[number].matches for number in fair], axis=0)
    expected = covered[known == UNKNOWN].mean() * (1 + SMALL_SAMPLE / np.sqrt(hidden.sum()))
    return fair if covered[hidden].mean() - expected <= MOST_UNCOVERED else []


def open_chances(closed: np.ndarray, picked: Mapping[int, Likeness], fair: list[int], last: int | None) -> np.ndarray:
    """Limit probabilities that assume everyone to have one of the labels. Shape: (visitors, classes).

    A visitor who matches several `picked` classes is shared among them, and the class `last` gets only those who
    match no other. The `fair` classes share what is left. A row is all zeros for a visitor who is like none.
    """
    evidence, closed = closed.any(axis=1, keepdims=True), np.maximum(closed, MIN_PROBABILITY)
    own, chances = np.zeros_like(closed), np.zeros_like(closed)
    for number, like in picked.items():
        own[:, number] = like.chances * like.matches
    if last is not None:
        own[np.delete(own, last, axis=1).any(axis=1), last] = 0
    chances += own * _shares(closed * (own > 0))
    chances[:, fair] = (1 - chances.sum(axis=1, keepdims=True)) * _shares(closed[:, fair])
    return chances * evidence


def _shares(weights: np.ndarray) -> np.ndarray:
    total = weights.sum(axis=1, keepdims=True)
    return weights / np.where(total > 0, total, 1)
