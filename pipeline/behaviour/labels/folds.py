"""Stratified cross-validation, so that a labelled visitor is predicted by a fit that has not seen their label."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from clickscape.pipeline.behaviour.labels.known import UNKNOWN

Fit: TypeAlias = Callable[[np.ndarray], np.ndarray]  # from known classes to probabilities: a Method bound to one run
FOLDS = 5


def deal(known: np.ndarray) -> np.ndarray:
    """Assign labelled visitors to stratified folds, and -1 to the rest. The only one of a class is never held out."""
    rows = np.random.default_rng(0).permutation(np.flatnonzero(known >= 0))
    rows = rows[np.bincount(known[rows])[known[rows]] > 1]
    folds = np.full(len(known), -1)
    folds[rows[np.argsort(known[rows], kind="stable")]] = np.arange(len(rows)) % FOLDS
    return folds


def cross_predict(fit: Fit, known: np.ndarray, folds: np.ndarray) -> np.ndarray:
    """Return class probabilities: out of fold for visitors in a fold, and from a fit on every label for the rest.

    Shape: (visitors, classes).
    """
    probabilities = fit(known).copy()
    for fold in range(folds.max() + 1):
        probabilities[folds == fold] = fit(np.where(folds == fold, UNKNOWN, known))[folds == fold]
    return probabilities
