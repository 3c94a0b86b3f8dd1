"""Learning from positives only: these five are bots, so who else is?

Samples of the unlabelled stand in for the missing class, as in bagging for positive and unlabelled data.
"""

import numpy as np

from clickscape.pipeline.behaviour.labels.folds import FOLDS, Fit
from clickscape.pipeline.behaviour.labels.known import UNKNOWN

POSITIVE, NEGATIVE = 0, 1
CROWD = 3000  # stand-ins for one fit: enough to hold other kinds of odd visitor too
LEEWAY = 4  # examples are picked for being clear cases, so this many times less typical is still an even bet
FEW_NEGATIVES = 50  # fewer are corrections of wrong guesses, and no picture of everyone else
SUREST = 1e-6  # keeps odds finite


def opposite(label: str) -> str:
    return "fine" if label == "suspicious" else f"not {label}"


def sought_class(classes: tuple[str, ...], known: np.ndarray) -> int | None:
    """The positive class, if the only other labels are a few of its opposite."""
    for number, label in enumerate(classes):
        others = np.count_nonzero((known >= 0) & (known != number))
        if set(classes) <= {label, opposite(label)} and others < FEW_NEGATIVES and (not others or UNKNOWN in known):
            return number
    return None


def cross_predict_positives(fit: Fit, known: np.ndarray, folds: np.ndarray) -> np.ndarray:
    """As `cross_predict`, with the classes POSITIVE and NEGATIVE."""
    logs = np.ma.masked_invalid([_log_lift(fit, known, folds, fold) for fold in range(FOLDS)]).mean(axis=0)
    lift, evidence = np.exp(logs.filled(0)), ~np.ma.getmaskarray(logs)
    # A typical positive's lift is about 1 / the positives' share, which gives the scale (after Elkan and Noto).
    typical = lift[(known == POSITIVE) & evidence]
    even = max(np.median(typical) / LEEWAY, 1) if len(typical) else 1
    chance = lift / (lift + even)
    return np.column_stack([chance, 1 - chance]) * evidence[:, None]


def _log_lift(fit: Fit, known: np.ndarray, folds: np.ndarray, fold: int) -> np.ndarray:
    """How much likelier a visit is among positives than among everyone. NaN for those this fit must not judge."""
    crowd = np.random.default_rng(0).permutation(np.flatnonzero(known == UNKNOWN))[fold::FOLDS][:CROWD]
    shown = np.where(folds == fold, UNKNOWN, known)
    shown[crowd] = NEGATIVE
    if NEGATIVE not in shown:
        return np.full(len(known), np.nan)
    found = fit(shown).astype(float)
    odds = np.maximum(found[:, POSITIVE], SUREST) / np.maximum(found[:, NEGATIVE], SUREST)
    judged = found.any(axis=1) & np.isin(folds, [fold, -1])
    judged[crowd] = False
    return np.where(judged, np.log(odds * np.sum(shown == NEGATIVE) / np.sum(shown == POSITIVE)), np.nan)
