"""Predicting every visitor, and each known one again by a fit that has not seen their label."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from clickscape.pipeline.behaviour.labels.known import UNKNOWN

Fit: TypeAlias = Callable[[np.ndarray], np.ndarray]  # a Method on one run
FOLDS = 5


def deal(known: np.ndarray) -> np.ndarray:
    """Each known visitor's fold, class by class, and -1 for the rest. The only one of a class is never held out."""
    rows = np.random.default_rng(0).permutation(np.flatnonzero(known >= 0))
    rows = rows[np.bincount(known[rows])[known[rows]] > 1]
    folds = np.full(len(known), -1)
    folds[rows[np.argsort(known[rows], kind="stable")]] = np.arange(len(rows)) % FOLDS
    return folds


def cross_predict(fit: Fit, known: np.ndarray, folds: np.ndarray) -> np.ndarray:
    """(visitors, classes): for those in a fold, from a fit on the other folds; for the rest, on every label."""
    found = fit(known).copy()
    for fold in range(folds.max() + 1):
        found[folds == fold] = fit(np.where(folds == fold, UNKNOWN, known))[folds == fold]
    return found
