"""The stages that explanations rest on."""

from functools import partial

import numpy as np
import pandas as pd
from scipy import sparse

from clickscape.pipeline.behaviour.explanations.habits import action_counts, habit_table
from clickscape.pipeline.behaviour.explanations.patterns import Patterns, find_patterns
from clickscape.pipeline.behaviour.inputs import LogRun
from clickscape.pipeline.behaviour.lexicon.build import Lexicon
from clickscape.pipeline.behaviour.outliers.stages import paged
from clickscape.pipeline.behaviour.stages import (
    cohort,
    each_named,
    lexicon,
    lexicon_extender,
    sample,
    sample_order,
)
from clickscape.pipeline.engine.arrays import stacked
from clickscape.pipeline.engine.stage import stage
from clickscape.pipeline.ingest.log.events import EventLog


@stage(sample, lexicon, sample_order, step="Finding patterns")
def patterns(run: LogRun) -> Patterns:
    """The patterns of the sample's visitors."""
    return find_patterns(run[sample], run[lexicon], run[cohort].rows[: len(run[sample_order])])


@stage(lexicon_extender, lexicon, paged, step="Measuring visits")
def measures(run: LogRun) -> tuple[pd.DataFrame, sparse.csr_array]:
    """Every visitor's habit table, and a matrix of (visitors, the sample's actions) that says who did what."""
    tables, deeds = zip(*each_named(run, partial(_measured, len(run[lexicon].actions), run[paged])), strict=True)
    return pd.concat(tables, ignore_index=True), stacked(deeds)


@stage(measures)
def habits(run: LogRun) -> pd.DataFrame:
    return run[measures][0]


def _measured(actions: int, paging: np.ndarray, log: EventLog, words: Lexicon) -> tuple[pd.DataFrame, sparse.csr_array]:
    return habit_table(log, words, paging), action_counts(log, words)[:, :actions].astype(bool)
