"""What happens in the stretch of a visit that makes it odd."""

import numpy as np
import pandas as pd
from scipy import sparse

from clickscape.pipeline.behaviour.lexicon.build import Lexicon
from clickscape.pipeline.engine.arrays import ragged, tally, unit
from clickscape.pipeline.ingest.log.events import TYPES, EventLog


def stretch_counts(
    log: EventLog, lexicon: Lexicon, actions: int, start: np.ndarray, stop: np.ndarray
) -> sparse.csr_array:
    """(visitors, actions + types) two unit vectors side by side: of the first `actions` actions, and of their types.

    `start` and `stop` are among each visitor's own events.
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
