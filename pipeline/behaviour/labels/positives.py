"""Labels that only correct another, and learning a single label with the paper's methods."""

import numpy as np

from clickscape.pipeline.behaviour.labels.crowd import PSEUDO_NEGATIVES, Likeness
from clickscape.pipeline.behaviour.labels.folds import FOLDS, Fit
from clickscape.pipeline.behaviour.labels.known import UNKNOWN

POSITIVE, NEGATIVE = 0, 1
SUSPICIOUS, FINE = "suspicious", "fine"  # the marks of the Outliers page
FEW_NEGATIVES = 50  # fewer are corrections of wrong guesses, and no picture of everyone else
MIN_PROBABILITY = 1e-6  # keeps odds finite


def opposite(label: str) -> str:
    """Return the name of the negative class that goes with a label."""
    return FINE if label == SUSPICIOUS else f"not {label}"


def sought_classes(classes: tuple[str, ...], known: np.ndarray) -> list[int]:
    """Return the classes to find more of: all but a few of `fine`, or of `not bot` beside `bot`."""
    opposites = {FINE, *map(opposite, classes)} if len(classes) > 1 and UNKNOWN in known else set()
    counts = np.bincount(known[known >= 0])
    return [number for number, label in enumerate(classes) if label not in opposites or counts[number] >= FEW_NEGATIVES]


def sides_of(label: str, classes: tuple[str, ...], known: np.ndarray) -> np.ndarray:
    """Return 1 for a label's examples, 0 for visitors who are known not to have it, and UNKNOWN for the rest.

    A suspicious visitor may have any label, and `not bot` speaks of bots alone.
    """

    def side(other: str) -> int:
        if other in (label, opposite(label), FINE):
            return int(other == label)
        return UNKNOWN if SUSPICIOUS in (label, other) or other in map(opposite, classes) else 0

    return np.array([*map(side, classes), UNKNOWN])[known]


def bagged_likeness(fit: Fit, known: np.ndarray, folds: np.ndarray) -> Likeness:
    """Score everyone by PU bagging: each fold's fit takes another sample of the unlabelled for NEGATIVE."""
    odds = np.ma.masked_invalid([_log_odds(fit, known, folds, fold) for fold in range(FOLDS)]).mean(axis=0)
    if not odds.count():
        return Likeness.of(np.full(len(known), -np.inf), np.empty(0), 0)
    scores = ((odds - odds.mean()) / (odds.std() or 1)).filled(-np.inf)
    return Likeness.of(scores, scores[(known == POSITIVE) & (folds >= 0)], float(scores.max()))


def _log_odds(fit: Fit, known: np.ndarray, folds: np.ndarray, fold: int) -> np.ndarray:
    """Return the log odds of POSITIVE, or NaN for visitors whom this fold's fit saw or has no evidence for."""
    unlabelled = np.random.default_rng(0).permutation(np.flatnonzero(known == UNKNOWN))
    pseudo_negatives = unlabelled[fold::FOLDS][:PSEUDO_NEGATIVES]
    shown = np.where(folds == fold, UNKNOWN, known)
    shown[pseudo_negatives] = NEGATIVE
    if NEGATIVE not in shown:
        return np.full(len(known), np.nan)
    found = fit(shown).astype(float)
    odds = np.maximum(found[:, POSITIVE], MIN_PROBABILITY) / np.maximum(found[:, NEGATIVE], MIN_PROBABILITY)
    scored = found.any(axis=1) & np.isin(folds, [fold, -1])
    scored[pseudo_negatives] = False
    return np.where(scored, np.log(odds), np.nan)
