"""The measurements of one model. Each is a stage of a sample's run, and is stored as soon as it is done."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from clickscape.pipeline.behaviour.clusters.sweep import ALGORITHMS
from clickscape.pipeline.behaviour.embeddings.embed import embed
from clickscape.pipeline.behaviour.embeddings.frequency import FrequencyEmbedding
from clickscape.pipeline.behaviour.evaluation.plan import KNOWN_SHARES, NEIGHBOURS, PAPER_NEIGHBOURS, PAPER_SHARE
from clickscape.pipeline.behaviour.evaluation.sample import FOLDS, scored_classes
from clickscape.pipeline.behaviour.inputs import LogRun, known_labels
from clickscape.pipeline.behaviour.labels.methods import METHODS
from clickscape.pipeline.behaviour.labels.propagation import neighbour_graph, spread
from clickscape.pipeline.behaviour.stages import cohort, k, sequences
from clickscape.pipeline.engine.arrays import Vectors, unit
from clickscape.pipeline.engine.stage import stage
from clickscape.pipeline.models import Model
from clickscape.pipeline.progress import silent
from clickscape.pipeline.settings import RECOMMENDED

INVERSE_PENALTY = 10  # unit vectors are short, and scikit-learn's default of 1 underfits them
RESAMPLES = 3
MEASURES = ("accuracy", "average_precision")
LABEL_SAMPLES = 3  # random choices of known labels for propagation; the other methods must retrain, so they get one


@dataclass(frozen=True, eq=False)
class Fitted:
    """A model's vectors for the sample's visitors, and the time that they took."""

    vectors: Vectors
    seconds: float
    explained: float = np.nan  # the share of the variance that SVD kept


@dataclass(frozen=True)
class Score:
    """How well logistic regression predicts the labels from a model's vectors, under cross-validation."""

    accuracy: float
    deviation: float  # of the accuracy, over the folds
    balanced_accuracy: float
    size: int  # dimensions of a vector
    explained_variance: float
    seconds: float
    average_precision: float  # see `rare_precision`


@dataclass(frozen=True, eq=False)
class Clustering:
    """The clusters found in a model's vectors, and how stable they are."""

    clusters: np.ndarray
    stability: float  # mean ARI with the clusters found in half of the visitors
    seconds: float


@stage(sequences, cohort, settings="model phrases")
def fitted(run: LogRun) -> Fitted:
    """Fit and time the run's model. No label goes into any model."""
    model, visits, began = Model.named(run.settings.model), run[sequences], time.perf_counter()
    if model.family == "FB" and model.size:
        embedding = FrequencyEmbedding.fit(visits, run.settings, silent)
        reduced, seconds = embedding.apply(visits), time.perf_counter() - began
        return Fitted(unit(reduced), seconds, _variance(reduced) / max(_variance(embedding.weights(visits)), 1e-12))
    return Fitted(embed(visits, run[cohort].order, run.settings, silent), time.perf_counter() - began)


@stage(fitted, known_labels, step="Cross-validating")
def score(run: LogRun) -> Score:
    """Cross-validate a logistic regression from the vectors to the known labels."""
    from sklearn.linear_model import LogisticRegression
    from sklearn.metrics import balanced_accuracy_score
    from sklearn.model_selection import StratifiedKFold, cross_val_predict

    model, classes = run[fitted], scored_classes(run)
    rows = np.flatnonzero(classes >= 0)
    truth = classes[rows]
    folds = list(StratifiedKFold(FOLDS, shuffle=True, random_state=0).split(rows, truth))
    learner = LogisticRegression(C=INVERSE_PENALTY, max_iter=500, tol=1e-3)
    chances = cross_val_predict(learner, model.vectors[rows], truth, cv=folds, method="predict_proba")
    guesses = chances.argmax(axis=1)
    accuracy = np.array([np.mean(guesses[test] == truth[test]) for _, test in folds])
    return Score(
        accuracy.mean(),
        accuracy.std(),
        balanced_accuracy_score(truth, guesses),
        model.vectors.shape[1],
        model.explained,
        model.seconds,
        rare_precision(truth, chances),
    )


@stage(fitted, cohort, settings="k algorithm", step="Clustering resamples")
def clustering(run: LogRun) -> Clustering:
    """Cluster the vectors. Every model gets the same k: the user's, or that recommended for the recommended model."""
    from sklearn.metrics import adjusted_rand_score

    model, order, random = run[fitted], run[cohort].order, np.random.default_rng(0)
    count = min(run.having(model=RECOMMENDED, scheme=None)[k], len(order) // 2 or 1)
    halves = [random.permutation(order)[: len(order) // 2 or 1] for _ in range(RESAMPLES)]
    whole, *again = (ALGORITHMS[run.settings.algorithm](model.vectors, rows, count)[-1] for rows in (order, *halves))
    return Clustering(whole, float(np.mean([adjusted_rand_score(whole, found) for found in again])), model.seconds)


@stage(fitted, known_labels, step="Propagating labels")
def propagation(run: LogRun) -> pd.DataFrame:
    """Measure label propagation, in a table with the columns neighbours, share (of labels known) and `MEASURES`.

    The neighbours vary at the paper's share, and the share varies at the paper's number of neighbours.
    """
    classes, rows = scored_classes(run), []
    for count in NEIGHBOURS:
        graph = neighbour_graph(run[fitted].vectors, count)
        for share in KNOWN_SHARES if count == PAPER_NEIGHBOURS else (PAPER_SHARE,):
            learn = partial(spread, graph, classes=classes.max() + 1)
            measures = [_measures(learn, classes, share, seed) for seed in range(LABEL_SAMPLES)]
            rows.append((count, share, *np.mean(measures, axis=0)))
    return pd.DataFrame(rows, columns=["neighbours", "share", *MEASURES])


@stage(sequences, cohort, known_labels, settings="model phrases", step="Learning from a few labels")
def learners(run: LogRun) -> pd.DataFrame:
    """Measure the methods that train on labels, in a table with the columns method, share and `MEASURES`."""
    classes = scored_classes(run)
    rows = [
        (method, share, *_measures(partial(METHODS[method], run), classes, share, 0))
        for share in KNOWN_SHARES
        for method in ((RECOMMENDED,) if run.settings.model == RECOMMENDED else ("tags", "combined"))
    ]
    return pd.DataFrame(rows, columns=["method", "share", *MEASURES])


def rare_precision(truth: np.ndarray, chances: np.ndarray) -> float:
    """Return the mean average precision of every class but the largest. By chance it is their mean share."""
    from sklearn.metrics import average_precision_score

    rare = np.setdiff1d(truth, np.bincount(truth).argmax())
    return float(np.mean([average_precision_score(truth == number, chances[:, number]) for number in rare]))


def _measures(
    learn: Callable[[np.ndarray], np.ndarray], classes: np.ndarray, share: float, seed: int
) -> tuple[float, float]:
    """Train on a share of the labels, with one of each class, and score the rest. Abstaining counts as wrong."""
    order = np.random.default_rng(seed).permutation(np.flatnonzero(classes >= 0))
    shown = np.union1d(order[: round(share * len(order))], order[np.unique(classes[order], return_index=True)[1]])
    known = np.full(len(classes), -1)
    known[shown] = classes[shown]
    hidden = np.setdiff1d(order, shown)
    found = learn(known)[hidden]
    right = (found.argmax(axis=1) == classes[hidden]) & found.any(axis=1)
    return float(right.mean()), rare_precision(classes[hidden], found)


def _variance(vectors: Vectors) -> float:
    return float((vectors * vectors).sum() / vectors.shape[0] - (vectors.mean(axis=0) ** 2).sum())
