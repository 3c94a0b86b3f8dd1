"""The stages that explanations rest on."""

import numpy as np
import pandas as pd

from clickscape.pipeline.explanations.contrast import contrast
from clickscape.pipeline.explanations.habits import habit_table
from clickscape.pipeline.explanations.names import name_groups
from clickscape.pipeline.explanations.patterns import Patterns, find_patterns
from clickscape.pipeline.run import Run, stage
from clickscape.pipeline.stages import audience, clusters, events, lexicon


@stage(events, lexicon, audience, step="Finding patterns")
def patterns(run: Run) -> Patterns:
    return find_patterns(run[events], run[lexicon], run[audience].rows)


@stage(events, lexicon, step="Measuring visits")
def habits(run: Run) -> pd.DataFrame:
    return habit_table(run[events], run[lexicon])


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
