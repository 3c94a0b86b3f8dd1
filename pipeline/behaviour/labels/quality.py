"""How well the held-out labels were predicted. `not sure` counts as a miss."""

from typing import Any

import numpy as np
import pandas as pd

from clickscape.pipeline.behaviour.labels.known import NOT_SURE, UNKNOWN
from clickscape.pipeline.behaviour.labels.positives import POSITIVE
from clickscape.pipeline.behaviour.labels.prediction import Prediction
from clickscape.pipeline.engine.arrays import tally


def confusion(found: Prediction) -> pd.DataFrame:
    """Tested visitors by their known label (rows) and the predicted one (columns, with `not sure` last)."""
    size = len(found.classes)
    counts = tally(found.known[found.tested], found.guesses[found.tested] % (size + 1), (size, size + 1)).toarray()
    table = pd.DataFrame(counts.astype(int), found.classes, [*found.classes, NOT_SURE])
    return table[table.any(axis=1)]


def class_table(found: Prediction) -> pd.DataFrame:
    """By class: known, visitors (known or predicted), recall, precision and average_precision.

    A figure is NaN where it cannot be known: precision needs other classes that stand for everyone else.
    """
    from sklearn.metrics import average_precision_score

    truth, guesses, chances = (values[found.tested] for values in (found.known, found.guesses, found.chances))
    labels, rows = found.labels, []
    for number in range(len(found.classes)):
        real, said = truth == number, guesses == number
        rivalled = real.any() and not real.all() and not found.positives_only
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


def _median_rank(found: Prediction) -> float:
    """The rank of the median held-out positive among the unlabelled, as a share of them."""
    scores = found.chances[:, POSITIVE]
    held_out, rest = scores[found.tested & (found.known == POSITIVE)], scores[found.known == UNKNOWN]
    return float(np.sum(rest > np.median(held_out)) + 1) / (len(rest) + 1) if len(held_out) else np.nan


def label_summary(found: Prediction) -> dict[str, Any]:
    """Plain values for JSON."""
    table = class_table(found)
    return {
        "known": int(table["known"].sum()),
        "not_sure": int(np.count_nonzero(found.labels == UNKNOWN)),
        "positives_only": found.positives_only,
        "cross_validation": {"tested": int(found.tested.sum()), **overall(found)},
        "classes": table.astype(object).where(table.notna(), None).to_dict("index"),
        "confusion": confusion(found).to_dict("index"),
    }
