"""A label for every visitor, from the run's known labels and its method."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count

import numpy as np
import pandas as pd

from clickscape.pipeline.behaviour.inputs import LogRun, known_labels
from clickscape.pipeline.behaviour.labels.candidates import candidate_vectors, candidates
from clickscape.pipeline.behaviour.labels.coverage import fair_classes, open_chances
from clickscape.pipeline.behaviour.labels.crowd import Likeness, likeness
from clickscape.pipeline.behaviour.labels.folds import FOLDS, Fit, cross_predict, deal
from clickscape.pipeline.behaviour.labels.known import NOT_SURE, UNKNOWN, numbered
from clickscape.pipeline.behaviour.labels.methods import METHODS, features
from clickscape.pipeline.behaviour.labels.positives import (
    FINE,
    NEGATIVE,
    POSITIVE,
    SUSPICIOUS,
    bagged_likeness,
    opposite,
    sides_of,
    sought_classes,
)
from clickscape.pipeline.engine.arrays import unit
from clickscape.pipeline.engine.stage import stage
from clickscape.pipeline.settings import RECOMMENDED


@dataclass(frozen=True, eq=False)
class Prediction:
    """Arrays have a row for each visitor of the log."""

    classes: tuple[str, ...]  # from positives only: that class, and its opposite
    known: np.ndarray  # a class's number, or UNKNOWN
    tested: np.ndarray  # whether their label was held out in cross-validation
    chances: np.ndarray  # (visitors, classes), zeros if like none; for the tested, made without their label
    scores: np.ndarray  # (visitors, classes) to rank by, which go on where the chances are zero
    fair: tuple[int, ...] = ()  # the classes whose examples are a fair sample of the log
    picked: tuple[int, ...] = ()  # those that were set against the crowd; any other class only corrects them
    positives_only: bool = False
    moved: np.ndarray | None = None  # the guesses after `cut_at`

    @property
    def sought(self) -> list[int]:
        """The classes that have a ranking."""
        return sorted((*self.fair, *self.picked))

    @property
    def examples(self) -> np.ndarray:
        """How many visitors are known to have each class."""
        return np.bincount(self.known[self.known >= 0], minlength=len(self.classes))

    @cached_property
    def likeliest(self) -> np.ndarray:
        """The likeliest class, or UNKNOWN."""
        return np.column_stack([~self.chances.any(axis=1), self.chances]).argmax(axis=1) - 1

    @property
    def guesses(self) -> np.ndarray:
        """The likeliest class, unless a cut has been moved."""
        return self.likeliest if self.moved is None else self.moved

    @property
    def labels(self) -> np.ndarray:
        """The known class, or else the guess."""
        return np.where(self.known >= 0, self.known, self.guesses)

    @property
    def confidence(self) -> np.ndarray:
        """The label's probability, but at most (n + 1) / (n + 2) from n examples: Laplace's rule of succession."""
        examples = self.examples[[POSITIVE, POSITIVE]] if self.positives_only else self.examples
        most = np.append((examples + 1) / (examples + 2), 0)[self.guesses]
        own = np.pad(self.chances, ((0, 0), (0, 1)))[np.arange(len(self.known)), self.guesses]
        return np.where(self.known >= 0, 1, np.minimum(own, most))

    def ranking(self, number: int) -> np.ndarray:
        """The rows of the unlabelled: those predicted to have a class, then the rest, each from the likeliest."""
        rows = np.flatnonzero(self.known == UNKNOWN)
        return rows[np.lexsort((-self.scores[rows, number], self.likeliest[rows] != number))]

    def cut(self, number: int) -> int:
        """How many at the top of a class's ranking are predicted to have it."""
        return int(np.count_nonzero(self.guesses[self.known == UNKNOWN] == number))

    def cut_at(self, number: int, count: int) -> "Prediction":
        """The same with a class given to exactly the first `count` of its ranking."""
        rows, moved = self.ranking(number), self.guesses.copy()
        moved[rows[moved[rows] == number]] = NEGATIVE if self.positives_only else UNKNOWN
        moved[rows[:count]] = number
        return replace(self, moved=moved)


@stage(features, candidates, candidate_vectors, known_labels, settings="label_method", step="Learning from the labels")
def prediction(run: LogRun) -> Prediction:
    classes, known = numbered(run[known_labels], run.log)
    if not classes:
        return Prediction(classes, known, known >= 0, *np.zeros((2, len(known), 0)))
    sought = sought_classes(classes, known)
    return _one_class(run, classes, known, *sought) if len(sought) == 1 else _several(run, classes, known, sought)


def _one_class(run: LogRun, classes: tuple[str, ...], known: np.ndarray, sought: int) -> Prediction:
    """Every other label is a correction, and they become one class."""
    label = classes[sought]
    classes = label, FINE if set(classes) == {label, FINE} else opposite(label)
    known = np.select([known == UNKNOWN, known == sought], [UNKNOWN, POSITIVE], NEGATIVE)
    folds = deal(known)
    if run.settings.label_method == RECOMMENDED:
        like = _likenesses(run, classes, known, folds, [POSITIVE])[POSITIVE]
    else:
        like = bagged_likeness(_fit(run), known, folds)
    chances = np.column_stack([like.chances, 1 - like.chances]) * np.isfinite(like.scores)[:, None]
    scores = np.column_stack([like.scores, -like.scores])
    return Prediction(classes, known, folds >= 0, chances, scores, picked=(POSITIVE,), positives_only=True)


def _several(run: LogRun, classes: tuple[str, ...], known: np.ndarray, sought: list[int]) -> Prediction:
    folds = deal(known)
    closed, likenesses = cross_predict(_fit(run), known, folds), _likenesses(run, classes, known, folds, sought)
    fair = fair_classes(likenesses, known)
    picked = {number: like for number, like in likenesses.items() if number not in fair}
    chances = open_chances(closed, picked, fair, classes.index(SUSPICIOUS) if SUSPICIOUS in classes else None)
    scores = chances.copy()
    for number, like in picked.items():
        scores[:, number] = like.scores
    tested = (folds >= 0) & np.isin(known, sought)
    return Prediction(classes, known, tested, chances, scores, tuple(fair), tuple(picked))


def _likenesses(
    run: LogRun, classes: tuple[str, ...], known: np.ndarray, folds: np.ndarray, sought: list[int]
) -> dict[int, Likeness]:
    """Vectors are scaled to one length, so that a visitor does not rank high for being extreme in some other way."""
    vectors, reached = unit(run[features].vectors), run[features].reached_from(np.flatnonzero(known >= 0))
    return {number: likeness(vectors, sides_of(classes[number], classes, known), folds, reached) for number in sought}


def _fit(run: LogRun) -> Fit:
    """The run's method, with the progress of all its fits reported as one."""
    fits = count()

    def fit(known: np.ndarray) -> np.ndarray:
        done = next(fits)
        part = replace(run, progress=lambda share: run.progress((done + share) / (FOLDS + 1)))
        part.progress(0)
        return METHODS[run.settings.label_method](part, known)

    return fit


def label_columns(found: Prediction) -> pd.DataFrame:
    """label, confidence, p_<label> and rank_<label>, by row of the log.

    A known label stands, and has no rank. `not sure` has a confidence and probabilities of zero.
    """
    chances, rows = found.chances * (found.guesses >= 0)[:, None], np.flatnonzero(found.known >= 0)
    chances[rows] = np.eye(len(found.classes))[found.known[rows]]
    return pd.DataFrame(
        {
            "label": pd.array([*found.classes, NOT_SURE], "str").take(found.labels),
            "confidence": found.confidence,
            **{f"p_{name}": chances[:, number] for number, name in enumerate(found.classes)},
            **{f"rank_{found.classes[number]}": _ranks(found, number) for number in found.sought},
        }
    )


def _ranks(found: Prediction, number: int) -> pd.arrays.IntegerArray:
    ranks, rows = np.zeros(len(found.known), np.int64), found.ranking(number)
    ranks[rows] = np.arange(1, len(rows) + 1)
    return pd.arrays.IntegerArray(ranks, ranks == 0)


def label_table(run: LogRun, found: Prediction) -> pd.DataFrame:
    """visitor, events, known (bool) and the label columns."""
    about = {"visitor": run.log.visitors, "events": run.log.lengths, "known": found.known >= 0}
    return pd.DataFrame(about).join(label_columns(found))
