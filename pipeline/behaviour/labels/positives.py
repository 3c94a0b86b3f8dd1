"""Positive-unlabelled (PU) learning: these five are bots, so who else is?

As in PU bagging, random samples of the unlabelled visitors stand in for the missing negative class.
"""

import numpy as np

from clickscape.pipeline.behaviour.labels.folds import FOLDS, Fit
from clickscape.pipeline.behaviour.labels.known import UNKNOWN

POSITIVE, NEGATIVE = 0, 1
PSEUDO_NEGATIVES = 3000  # unlabelled visitors in one fit: enough to hold other kinds of odd visitor too
LEEWAY = 4  # examples are picked for being clear cases, so this many times less typical is still an even bet
FEW_NEGATIVES = 50  # fewer are corrections of wrong guesses, and no picture of everyone else
MIN_PROBABILITY = 1e-6  # keeps odds finite


def opposite(label: str) -> str:
    """Return the name of the negative class that goes with a label."""
    return "fine" if label == "suspicious" else f"not {label}"


def sought_class(classes: tuple[str, ...], known: np.ndarray) -> int | None:
    """Return the index of the positive class if the only other labels are a few of its opposite, and else None."""
    for number, label in enumerate(classes):
        others = np.count_nonzero((known >= 0) & (known != number))
        if set(classes) <= {label, opposite(label)} and others < FEW_NEGATIVES and (not others or UNKNOWN in known):
            return number
    return None


def cross_predict_positives(fit: Fit, known: np.ndarray, folds: np.ndarray) -> np.ndarray:
    """Return probabilities as `cross_predict` does, for the classes POSITIVE and NEGATIVE. Shape: (visitors, 2)."""
    logs = np.ma.masked_invalid([_log_lift(fit, known, folds, fold) for fold in range(FOLDS)]).mean(axis=0)
    lift, evidence = np.exp(logs.filled(0)), ~np.ma.getmaskarray(logs)
    # A typical positive's lift is about 1 / the positives' share, which gives the scale (after Elkan and Noto).
    typical = lift[(known == POSITIVE) & evidence]
    even_lift = max(np.median(typical) / LEEWAY, 1) if len(typical) else 1
    probability = lift / (lift + even_lift)
    return np.column_stack([probability, 1 - probability]) * evidence[:, None]


def _log_lift(fit: Fit, known: np.ndarray, folds: np.ndarray, fold: int) -> np.ndarray:
    """Return the log of how much likelier each visitor's behaviour is among positives than among everyone.

    It is NaN for visitors whom this fold's fit was trained on, or has no evidence for.
    """
    pseudo_negatives = np.random.default_rng(0).permutation(np.flatnonzero(known == UNKNOWN))[fold::FOLDS][
        :PSEUDO_NEGATIVES
    ]
    shown = np.where(folds == fold, UNKNOWN, known)
    shown[pseudo_negatives] = NEGATIVE
    if NEGATIVE not in shown:
        return np.full(len(known), np.nan)
    found = fit(shown).astype(float)
    odds = np.maximum(found[:, POSITIVE], MIN_PROBABILITY) / np.maximum(found[:, NEGATIVE], MIN_PROBABILITY)
    scored = found.any(axis=1) & np.isin(folds, [fold, -1])
    scored[pseudo_negatives] = False
    return np.where(scored, np.log(odds * np.sum(shown == NEGATIVE) / np.sum(shown == POSITIVE)), np.nan)
