"""The recommended method: logistic regression on each visitor's features."""

import numpy as np

from clickscape.pipeline.behaviour.labels.features import Features

INVERSE_PENALTY = 0.5  # a compromise: noisy real buyers want less, and clean simulated personas more
RARITY_POWER = 0.3  # offsets the penalty’s pull to the commonest class: about as many are predicted as there are
MOST_STEPS = 300


def classify(features: Features, known: np.ndarray) -> np.ndarray:
    """There is no evidence for a visitor who shares no action or place with a labelled one, or without two classes."""
    from sklearn.linear_model import LogisticRegression

    found, rows = np.zeros((len(known), known.max() + 1), np.float32), np.flatnonzero(known >= 0)
    if len(present := np.unique(known[rows])) > 1:
        model = LogisticRegression(C=INVERSE_PENALTY, max_iter=MOST_STEPS)
        weights = np.bincount(known[rows])[known[rows]] ** -RARITY_POWER
        model.fit(features.vectors[rows], known[rows], weights / weights.mean())
        found[:, present] = model.predict_proba(features.vectors)
        found[features.did @ features.did[rows].sum(axis=0) == 0] = 0
    return found
