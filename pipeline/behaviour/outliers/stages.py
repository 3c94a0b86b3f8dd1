"""The stages that score outliers."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
from scipy import sparse

from clickscape.pipeline.behaviour.inputs import LogRun
from clickscape.pipeline.behaviour.lexicon.build import Lexicon
from clickscape.pipeline.behaviour.outliers.distance import score_by_distance
from clickscape.pipeline.behaviour.outliers.norms import Norms
from clickscape.pipeline.behaviour.outliers.rage import paged_actions
from clickscape.pipeline.behaviour.outliers.score import fit_norms, ranked, score_batch
from clickscape.pipeline.behaviour.outliers.stretches import stretch_counts
from clickscape.pipeline.behaviour.stages import (
    clusters,
    cohort,
    each_named,
    lexicon,
    lexicon_extender,
    robots,
    sample,
    sampled,
    vectors,
)
from clickscape.pipeline.engine.arrays import stacked
from clickscape.pipeline.engine.stage import stage
from clickscape.pipeline.ingest.log.events import EventLog
from clickscape.pipeline.settings import RECOMMENDED


@dataclass(frozen=True, eq=False)
class OutlierModel:
    """The norms that were learned from the sample's people, and scores and stretches for every visitor."""

    norms: Norms
    scores: pd.DataFrame  # yet to be `ranked`
    stretches: sparse.csr_array  # see stretch_counts; empty for those without a reason


@stage(sample, lexicon, lexicon_extender, robots, step="Looking for odd visitors")
def outlier_model(run: LogRun) -> OutlierModel:
    partly = run[sampled] < len(run.log.visitors)
    norms, scores = fit_norms(run[sample], run[lexicon], sampled=partly, robots=run[robots][: run[sampled]])
    own = _with_stretches(norms, run[sample], run[lexicon], scores)
    tables, stretches = zip(own, *each_named(run, partial(_judged, norms), run.log.batch_of(run[sampled])), strict=True)
    return OutlierModel(norms, pd.concat(tables, ignore_index=True), stacked(stretches))


@stage(sample, lexicon, step="Measuring visits")
def paged(run: LogRun) -> np.ndarray:
    """The actions whose quick clicks are no rage: see `paged_actions`."""
    return paged_actions(run[sample], run[lexicon])


@stage(outlier_model)
def signals(run: LogRun) -> pd.DataFrame:
    """The default score of every visitor of the log: see `ranked`."""
    return ranked(run[outlier_model].scores)


@stage(signals, vectors, clusters, cohort, settings="outlier_score")
def outliers(run: LogRun) -> pd.DataFrame:
    """The chosen score for every visitor of the log: see `ranked`. Those set aside have no distance."""
    if run.settings.outlier_score == RECOMMENDED:
        return run[signals]
    table = score_by_distance(run[vectors], run[clusters]).set_axis(run[cohort].rows).reindex(run.log.visitors.index)
    blanks = {"odd": False, "signal": "", "reason": "", "start": 0, "stop": 0}
    return table.fillna(blanks).astype({"odd": bool, "start": int, "stop": int})


def _judged(norms: Norms, log: EventLog, words: Lexicon) -> tuple[pd.DataFrame, sparse.csr_array]:
    return _with_stretches(norms, log, words, score_batch(norms, log, words))


def _with_stretches(
    norms: Norms, log: EventLog, words: Lexicon, scores: pd.DataFrame
) -> tuple[pd.DataFrame, sparse.csr_array]:
    return scores, stretch_counts(log, words, norms.actions, np.asarray(scores["start"]), np.asarray(scores["stop"]))
