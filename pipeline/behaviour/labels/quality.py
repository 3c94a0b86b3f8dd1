"""How well the held-out labels were predicted. `not sure` counts as a miss."""

from typing import Any

import numpy as np
import pandas as pd

from clickscape.pipeline.behaviour.labels.known import NOT_SURE, UNKNOWN
from clickscape.pipeline.behaviour.labels.positives import POSITIVE
from clickscape.pipeline.behaviour.labels.prediction import Prediction
from clickscape.pipeline.engine.arrays import tally

ENOUGH = 10  # hidden examples of a label; with fewer, one visitor moves its figures by over ten points
Z = 1.96  # for 95% intervals


def confusion(found: Prediction) -> pd.DataFrame:
    """Tested visitors by their known label (rows) and the predicted one (columns, with `not sure` last)."""
    size = len(found.classes)
    counts = tally(found.known[found.tested], found.guesses[found.tested] % (size + 1), (size, size + 1)).toarray()
    table = pd.DataFrame(counts.astype(int), found.classes, [*found.classes, NOT_SURE])
    return table[table.any(axis=1)]


def class_table(found: Prediction) -> pd.DataFrame:
    """By class: known, visitors (known or predicted), recall, precision and average_precision.

    A figure is NaN where it cannot be known: precision needs labels that are a fair sample of the log.
    """
    from sklearn.metrics import average_precision_score

    truth, guesses, chances = (values[found.tested] for values in (found.known, found.guesses, found.chances))
    labels, rows = found.labels, []
    for number in range(len(found.classes)):
        real, said = truth == number, guesses == number
        rivalled = real.any() and not real.all() and number in found.fair
        rows.append(
            {
                "known": np.count_nonzero(found.known == number),
                "visitors": np.count_nonzero(labels == number),
                "recall": said[real].mean() if real.any() else np.nan,
                "precision": real[said].mean() if rivalled and said.any() else np.nan,
                "average_precision": average_precision_score(real, chances[:, number]) if rivalled else np.nan,
            }
        )
    return pd.DataFrame(rows, found.classes)


def overall(found: Prediction) -> dict[str, float]:
    """The cross-validated figures that apply, each from 0 to 1."""
    if not found.tested.any():
        return {}
    truth = found.known[found.tested]
    right = pd.Series(found.guesses[found.tested] == truth)
    recall = right.groupby(truth).mean()
    if found.positives_only:
        figures = {"recall": recall.get(POSITIVE, np.nan), "median_rank": _median_rank(found)}
    else:
        figures = {
            "balanced_accuracy": recall.mean(),
            "accuracy": right.mean(),
            "commonest_share": np.bincount(truth).max() / len(truth),
        }
    return {name: float(value) for name, value in figures.items() if not np.isnan(value)}


def measurable(found: Prediction) -> list[int]:
    """The classes with enough hidden examples for their figures to mean something."""
    return [number for number in found.sought if found.examples[number] >= ENOUGH]


def enough_labels(found: Prediction) -> bool:
    """Whether the `overall` figures mean something: of several classes, two must be measurable and a fair sample."""
    measured = set(measurable(found))
    return bool(measured) if found.positives_only else len(measured & set(found.fair)) > 1


def interval(share: float, count: int) -> tuple[float, float]:
    """Wilson's 95% interval of a share of `count` trials."""
    middle, half = share + Z**2 / (2 * count), Z * np.sqrt(share * (1 - share) / count + (Z / (2 * count)) ** 2)
    low, high = np.clip(np.array([middle - half, middle + half]) / (1 + Z**2 / count), 0, 1).round(6).tolist()
    return low, high


def intervals(found: Prediction) -> dict[str, tuple[float, float]]:
    """The 95% interval of each `overall` figure that is a plain share of the hidden labels."""
    counts = {"accuracy": found.tested.sum(), "recall": np.sum(found.tested & (found.known == POSITIVE))}
    return {name: interval(share, counts[name]) for name, share in overall(found).items() if name in counts}


def hidden_ranks(found: Prediction, number: int) -> np.ndarray:
    """The rank that each example of a class had among the unlabelled while its label was hidden, from the best."""
    scores = found.scores[:, number]
    rest = np.sort(-scores[found.known == UNKNOWN])
    return np.sort(np.searchsorted(rest, -scores[found.tested & (found.known == number)]) + 1)


def _median_rank(found: Prediction) -> float:
    """The rank of the median held-out positive among the unlabelled, as a share of them."""
    ranks = hidden_ranks(found, POSITIVE)
    return float(np.median(ranks) / (np.sum(found.known == UNKNOWN) + 1)) if len(ranks) else np.nan


def label_summary(found: Prediction) -> dict[str, Any]:
    """Plain values for JSON."""
    table = class_table(found).assign(enough_labels=np.isin(range(len(found.classes)), measurable(found)))
    return {
        "known": int(table["known"].sum()),
        "not_sure": int(np.count_nonzero(found.labels == UNKNOWN)),
        "positives_only": found.positives_only,
        "cross_validation": {
            "tested": int(found.tested.sum()),
            "enough_labels": enough_labels(found),
            **overall(found),
            "intervals": {name: list(bounds) for name, bounds in intervals(found).items()},
        },
        "classes": table.astype(object).where(table.notna(), None).to_dict("index"),
        "confusion": confusion(found).to_dict("index"),
    }
