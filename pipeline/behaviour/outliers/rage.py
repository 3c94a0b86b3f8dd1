"""Rage clicks, by PostHog's rule: three clicks on one thing, each within a second of the last."""

import numpy as np

from clickscape.pipeline.behaviour.lexicon.build import Lexicon
from clickscape.pipeline.ingest.log.events import SECOND, EventLog


def rage_clicks(log: EventLog, lexicon: Lexicon) -> np.ndarray:
    """Return whether each event is a rage click. Errors between the clicks do not end a burst. Shape: (events,)."""
    at = np.flatnonzero(lexicon.is_type("click")[log.code])
    gaps = np.diff(log.time[at])
    # Equal times come from a coarse clock or from logging twice, and say nothing of haste.
    again = (np.diff(lexicon.action_of[log.code[at]]) == 0) & (np.diff(log.owner[at]) == 0) & (gaps <= SECOND)
    firsts = np.flatnonzero(again[:-1] & again[1:] & (gaps[:-1] + gaps[1:] > 0))
    raging = np.zeros(len(log.code), bool)
    raging[at[firsts[:, None] + np.arange(3)]] = True
    return raging
