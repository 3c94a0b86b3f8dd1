"""What the recommended method knows of each visitor. No label and no attribute goes into it."""

import numpy as np

from clickscape.pipeline.arrays import tally
from clickscape.pipeline.embeddings.reduction import leading_axes
from clickscape.pipeline.lexicon.build import Lexicon
from clickscape.pipeline.sources.log import EventLog


def visitor_features(log: EventLog, lexicon: Lexicon) -> np.ndarray:
    counts = tally(log.owner, lexicon.action_of[log.code], (len(log.visitors), len(lexicon.actions))).log1p()
    return counts @ leading_axes(counts, 64)
