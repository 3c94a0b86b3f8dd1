"""The stages that explanations rest on."""

from functools import partial

import numpy as np
import pandas as pd
from scipy import sparse

from clickscape.pipeline.arrays import stacked
from clickscape.pipeline.explanations.contrast import contrast
from clickscape.pipeline.explanations.habits import action_counts, habit_table
from clickscape.pipeline.explanations.names import name_groups
from clickscape.pipeline.explanations.patterns import Patterns, find_patterns
from clickscape.pipeline.lexicon.build import Lexicon
from clickscape.pipeline.log.events import EventLog
from clickscape.pipeline.run import Run, stage
from clickscape.pipeline.stages import audience, clusters, each_named, lexicon, namer, sample, sample_draw


@stage(sample, lexicon, sample_draw, step="Finding patterns")
def patterns(run: Run) -> Patterns:
    """Of the audience's first members, who are in the sample."""
    return find_patterns(run[sample], run[lexicon], run[audience].rows[: len(run[sample_draw])])


@stage(namer, lexicon, step="Measuring visits")
def measures(run: Run) -> tuple[pd.DataFrame, sparse.csr_array]:
    """The habit table, and (visitors, the sample's actions) who did what."""
    tables, deeds = zip(*each_named(run, partial(_measured, len(run[lexicon].actions))), strict=True)
    return pd.concat(tables, ignore_index=True), stacked(deeds)


@stage(measures)
def habits(run: Run) -> pd.DataFrame:
    return run[measures][0]


@stage(patterns, habits, audience, clusters)
def names(run: Run) -> list[str]:
    """Each cluster's name, before any user has changed it."""
    return names_of(run, np.arange(len(run[clusters])), run[clusters])


def names_of(run: Run, members: np.ndarray, parts: np.ndarray) -> list[str]:
    """Names that tell the parts of some members of the audience from each other."""
    if not parts.any():
        return ["All visitors"]
    inside = [parts == part for part in range(parts.max() + 1)]
    one_page = run[habits]["pages"].to_numpy()[run[audience].rows[members]] == 1
    return name_groups(
        [contrast(run[patterns], members[part], members[~part]) for part in inside],
        [one_page[part].mean() * (not one_page.all()) for part in inside],
    )


def _measured(actions: int, log: EventLog, words: Lexicon) -> tuple[pd.DataFrame, sparse.csr_array]:
    return habit_table(log, words), action_counts(log, words)[:, :actions].astype(bool)
