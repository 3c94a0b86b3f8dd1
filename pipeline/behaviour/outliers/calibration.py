"""Puts every signal's evidence on one scale, by fitting an exponential tail to it among the sample's visitors."""

from collections.abc import Sequence

import numpy as np

from clickscape.pipeline.behaviour.outliers.finding import Finding
from clickscape.pipeline.behaviour.outliers.norms import Reference

LOWER_QUANTILE, UPPER_QUANTILE = 0.7, 0.9  # the tail is extrapolated from these, which are clear of the outliers
LENGTH_QUANTILE = 0.97  # quantile of length beyond which a visit has no more weight in the fit
LENGTH_PENALTY = 2  # nats per e-fold of length: one for multiple comparisons, one as devoted visitors differ a little


def calibrate(reference: Reference, findings: Sequence[Finding], lengths: np.ndarray) -> np.ndarray:
    """Return how many nats each strength lies beyond the sample's UPPER_QUANTILE. Shape: (findings, visitors).

    With each nat, e times fewer ordinary visitors get that far. What a visitor's number of events (`lengths`) alone
    explains is subtracted.
    """

    def learn() -> tuple[float, np.ndarray]:
        weights = np.minimum(lengths, np.quantile(lengths[lengths > 0], LENGTH_QUANTILE, method="lower"))
        tails = np.array(
            [(0, 1) if each.calibrated else _exponential_tail(each.strength, weights) for each in findings]
        )
        return float(np.average(weights, weights=weights)), tails

    usual_length, tails = reference.norm("calibration", learn)
    penalty = LENGTH_PENALTY * np.log(np.maximum(lengths / usual_length, 1))
    strengths = np.array([each.strength for each in findings])
    return np.maximum((strengths - tails[:, :1]) / tails[:, 1:] - penalty, 0)


def _exponential_tail(strength: np.ndarray, weights: np.ndarray) -> tuple[float, float]:
    """Return the threshold and the scale of the exponential tail through the two weighted quantiles."""
    present = np.flatnonzero(weights)
    some = strength[present] > 0  # most have no evidence, and need no sorting
    order = np.append(present[~some], present[some][np.argsort(strength[present[some]], kind="stable")])
    kept = order[: max(len(order) - 1, 1)]  # in a tiny log, the strongest would be their own norm
    cumulative = weights[kept].cumsum()
    lower, upper = strength[kept[cumulative.searchsorted(cumulative[-1] * np.array([LOWER_QUANTILE, UPPER_QUANTILE]))]]
    # Evidence is in nats already, so the log can show it to be overstated, but never understated.
    return upper, max((upper - lower) / np.log((1 - LOWER_QUANTILE) / (1 - UPPER_QUANTILE)), 1)
