"""The recommended method's classifier."""

import numpy as np


def classify(features: np.ndarray, known: np.ndarray) -> np.ndarray:
    from sklearn.linear_model import LogisticRegression

    found, present = np.zeros((len(known), known.max() + 1)), np.unique(known[known >= 0])
    if len(present) > 1:
        model = LogisticRegression(C=0.1, max_iter=200).fit(features[known >= 0], known[known >= 0])
        found[:, present] = model.predict_proba(features)
    return found
