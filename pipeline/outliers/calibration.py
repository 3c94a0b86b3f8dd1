"""Puts every signal's evidence on one scale, by how it falls off among the log's own visitors."""

import numpy as np

BODY, SHOULDER = 0.7, 0.9  # the quantiles that the tail is extended from, low enough to be clear of the outliers
LONG = 0.97  # quantile of length beyond which a visit has no more weight in the fit
LUCK = 2  # nats for each e-fold of length: one for the extra chances, one as devoted visitors differ a little


def exposure(lengths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each visitor's weight in the fit, and the nats that their length alone explains."""
    weights = np.minimum(lengths, np.quantile(lengths[lengths > 0], LONG, method="lower"))
    return weights, LUCK * np.log(np.maximum(lengths / np.average(weights, weights=weights), 1))


def beyond_usual(strength: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Nats past the shoulder: with each one, ordinary visitors who get that far are e times fewer."""
    present = np.flatnonzero(weights)
    order = present[np.argsort(strength[present], kind="stable")]
    kept = order[: max(len(order) - 1, 1)]  # in a tiny log, the strongest would be their own norm
    mass = weights[kept].cumsum()
    body, shoulder = strength[kept[mass.searchsorted(mass[-1] * np.array([BODY, SHOULDER]))]]
    # Evidence is in nats already, so the log can show it to be overstated, but never understated.
    slope = max((shoulder - body) / np.log((1 - BODY) / (1 - SHOULDER)), 1)
    return (strength - shoulder) / slope
