"""The stages that explanations rest on."""

from functools import partial

import pandas as pd

from clickscape.pipeline.behaviour.explanations.habits import habit_table
from clickscape.pipeline.behaviour.explanations.patterns import Patterns, find_patterns
from clickscape.pipeline.behaviour.inputs import LogRun
from clickscape.pipeline.behaviour.outliers.stages import paged
from clickscape.pipeline.behaviour.stages import (
    cohort,
    each_named,
    lexicon,
    lexicon_extender,
    sample,
    sample_order,
)
from clickscape.pipeline.engine.stage import stage


@stage(sample, lexicon, sample_order, step="Finding patterns")
def patterns(run: LogRun) -> Patterns:
    """The patterns of the sample's visitors."""
    return find_patterns(run[sample], run[lexicon], run[cohort].rows[: len(run[sample_order])])


@stage(lexicon_extender, lexicon, paged, step="Measuring visits")
def habits(run: LogRun) -> pd.DataFrame:
    """Every visitor's habit table."""
    return pd.concat(each_named(run, partial(habit_table, paged=run[paged])), ignore_index=True)
