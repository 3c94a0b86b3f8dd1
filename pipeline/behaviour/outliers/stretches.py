"""Vectors of the events in each visitor's most unusual stretch, by which similar outliers are found."""

import numpy as np
import pandas as pd
from scipy import sparse

from clickscape.pipeline.behaviour.lexicon.build import Lexicon
from clickscape.pipeline.engine.arrays import ragged, tally, unit
from clickscape.pipeline.ingest.log.events import TYPES, EventLog


def stretch_counts(
    log: EventLog, lexicon: Lexicon, actions: int, start: np.ndarray, stop: np.ndarray
) -> sparse.csr_array:
    """Return two unit vectors side by side for each visitor: the counts of a stretch's actions, and of their types.

    Shape: (visitors, actions + types). Only the lexicon's first `actions` actions have a column. `start` and `stop`
    count within each visitor's own events.
    """
    size = len(log.visitors)
    bounds = log.offsets[:-1, None] + np.column_stack([start, stop])
    at, offsets = ragged(bounds.ravel(), np.arange(size) * 2)
    owner, action = np.repeat(np.arange(size), np.diff(offsets)), lexicon.action_of[log.code[at]]
    kind = pd.Index(TYPES).get_indexer(lexicon.actions["type"])[action]
    counts = (
        tally(owner, np.where(action < actions, action, -1), (size, actions)),
        tally(owner, kind, (size, len(TYPES))),
    )
    return sparse.hstack([unit(each) for each in counts], format="csr")
