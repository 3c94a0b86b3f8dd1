"""The recommended method: logistic regression on each visitor's features."""

import numpy as np

from clickscape.pipeline.behaviour.labels.features import Features

INVERSE_PENALTY = 0.5  # a compromise: noisy real buyers want less, and clean simulated personas more
RARITY_POWER = 0.3  # offsets the penalty’s pull to the commonest class: about as many are predicted as there are
MAX_ITERATIONS = 300


def classify(features: Features, known: np.ndarray) -> np.ndarray:
    """Return class probabilities from a logistic regression on the `known` classes, where -1 means unlabelled.

    Shape: (visitors, classes). A row is all zeros, for no evidence, if the visitor shares no action or place with a
    labelled one, or if fewer than two classes are known.
    """
    from sklearn.linear_model import LogisticRegression

    probabilities, rows = np.zeros((len(known), known.max() + 1), np.float32), np.flatnonzero(known >= 0)
    if len(present := np.unique(known[rows])) > 1:
        model = LogisticRegression(C=INVERSE_PENALTY, max_iter=MAX_ITERATIONS)
        weights = np.bincount(known[rows])[known[rows]] ** -RARITY_POWER
        model.fit(features.vectors[rows], known[rows], weights / weights.mean())
        probabilities[:, present] = model.predict_proba(features.vectors)
        probabilities[~features.reached_from(rows)] = 0
    return probabilities
