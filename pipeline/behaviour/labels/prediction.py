"""A label for every visitor, from the run's known labels and its method."""

from dataclasses import dataclass, replace
from itertools import count

import numpy as np
import pandas as pd

from clickscape.pipeline.behaviour.inputs import LogRun, known_labels
from clickscape.pipeline.behaviour.labels.folds import FOLDS, Fit, cross_predict, deal
from clickscape.pipeline.behaviour.labels.known import NOT_SURE, UNKNOWN, numbered
from clickscape.pipeline.behaviour.labels.methods import METHODS, features
from clickscape.pipeline.behaviour.labels.positives import (
    NEGATIVE,
    POSITIVE,
    cross_predict_positives,
    opposite,
    sought_class,
)
from clickscape.pipeline.behaviour.stages import cohort, vectors
from clickscape.pipeline.engine.stage import stage


@dataclass(frozen=True, eq=False)
class Prediction:
    """Arrays have a row for each visitor of the log."""

    classes: tuple[str, ...]  # from positives only: that class, and its opposite
    known: np.ndarray  # a class's number, or UNKNOWN
    tested: np.ndarray  # whether their label was held out in cross-validation
    chances: np.ndarray  # (visitors, classes), zeros for no evidence; for the tested, made without their label
    positives_only: bool = False

    @property
    def guesses(self) -> np.ndarray:
        """The likeliest class, or UNKNOWN."""
        return np.column_stack([~self.chances.any(axis=1), self.chances]).argmax(axis=1) - 1

    @property
    def labels(self) -> np.ndarray:
        """The known class, or else the guess."""
        return np.where(self.known >= 0, self.known, self.guesses)


@stage(features, vectors, cohort, known_labels, settings="label_method", step="Learning from the labels")
def prediction(run: LogRun) -> Prediction:
    classes, known = numbered(run[known_labels], run.log)
    if not classes:
        return Prediction(classes, known, known >= 0, np.zeros((len(known), 0)))
    sought, learn = sought_class(classes, known), cross_predict
    if sought is not None:
        classes, learn = (classes[sought], opposite(classes[sought])), cross_predict_positives
        known = np.select([known == UNKNOWN, known == sought], [UNKNOWN, POSITIVE], NEGATIVE)
    folds = deal(known)
    return Prediction(classes, known, folds >= 0, learn(_fit(run), known, folds), sought is not None)


def _fit(run: LogRun) -> Fit:
    """The run's method, with the progress of all its fits reported as one."""
    fits = count()

    def fit(known: np.ndarray) -> np.ndarray:
        done = next(fits)
        part = replace(run, progress=lambda share: run.progress((done + share) / (FOLDS + 1)))
        part.progress(0)
        return METHODS[run.settings.label_method](part, known)

    return fit


def label_columns(run: LogRun) -> pd.DataFrame:
    """label, confidence and p_<label>, by row of the log. A known label stands; `not sure` has only zeros."""
    found = run[prediction]
    chances, rows = found.chances.copy(), np.flatnonzero(found.known >= 0)
    chances[rows] = np.eye(len(found.classes))[found.known[rows]]
    return pd.DataFrame(
        {
            "label": pd.array([*found.classes, NOT_SURE], "str").take(found.labels),
            "confidence": chances.max(axis=1, initial=0),
            **{f"p_{name}": chances[:, number] for number, name in enumerate(found.classes)},
        }
    )


def label_table(run: LogRun) -> pd.DataFrame:
    """visitor, events, known (bool) and the label columns."""
    about = {"visitor": run.log.visitors, "events": run.log.lengths, "known": run[prediction].known >= 0}
    return pd.DataFrame(about).join(label_columns(run))
