"""Puts every signal's evidence on one scale, by how it falls off among the sample's visitors."""

import numpy as np

from clickscape.pipeline.behaviour.outliers.norms import Judge

BODY, SHOULDER = 0.7, 0.9  # the quantiles that the tail is extended from, low enough to be clear of the outliers
LONG = 0.97  # quantile of length beyond which a visit has no more weight in the fit
LUCK = 2  # nats for each e-fold of length: one for the extra chances, one as devoted visitors differ a little


def beyond_usual(judge: Judge, strengths: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """(findings, visitors) nats past the shoulder: with each one, ordinary visitors who get that far are e times fewer.

    What a visitor's length alone explains is taken off.
    """

    def learn() -> tuple[float, np.ndarray]:
        weights = np.minimum(lengths, np.quantile(lengths[lengths > 0], LONG, method="lower"))
        return float(np.average(weights, weights=weights)), np.array([_tail(each, weights) for each in strengths])

    usual_length, tails = judge.norm("calibration", learn)
    luck = LUCK * np.log(np.maximum(lengths / usual_length, 1))
    return np.maximum((strengths - tails[:, :1]) / tails[:, 1:] - luck, 0)


def _tail(strength: np.ndarray, weights: np.ndarray) -> tuple[float, float]:
    """Its shoulder and slope."""
    present = np.flatnonzero(weights)
    order = present[np.argsort(strength[present], kind="stable")]
    kept = order[: max(len(order) - 1, 1)]  # in a tiny log, the strongest would be their own norm
    mass = weights[kept].cumsum()
    body, shoulder = strength[kept[mass.searchsorted(mass[-1] * np.array([BODY, SHOULDER]))]]
    # Evidence is in nats already, so the log can show it to be overstated, but never understated.
    return shoulder, max((shoulder - body) / np.log((1 - BODY) / (1 - SHOULDER)), 1)
