"""How long, how fast and how smoothly each visitor's visits go."""

import numpy as np
import pandas as pd
from scipy import sparse

from clickscape.pipeline.behaviour.lexicon.build import Lexicon
from clickscape.pipeline.behaviour.outliers.rage import rage_clicks
from clickscape.pipeline.engine.arrays import tally
from clickscape.pipeline.ingest.log.events import SECOND, EventLog

LONGEST_DWELL = 15 * 60  # seconds; a tab left open for longer is not time spent


def dwell(log: EventLog) -> np.ndarray:
    """(events,) the seconds until the next event of the session."""
    gaps = np.minimum(np.diff(log.time, append=0) / SECOND, LONGEST_DWELL)
    return np.where(np.append(log.opens_session[1:], True), 0, gaps)


def action_counts(log: EventLog, lexicon: Lexicon) -> sparse.csr_array:
    """(visitors, actions)."""
    return tally(log.owner, lexicon.action_of[log.code], (len(log.visitors), len(lexicon.actions)))


def habit_table(log: EventLog, lexicon: Lexicon, paged: np.ndarray) -> pd.DataFrame:
    """For each visitor: events, sessions, pages (distinct), seconds, pace (seconds an event), errors, rage (bool)."""

    def count(flags: np.ndarray) -> np.ndarray:
        return np.diff(np.flatnonzero(flags).searchsorted(log.offsets))

    waits = dwell(log)
    seconds, timed = np.bincount(log.owner, waits, len(log.visitors)), count(waits > 0)
    pages = tally(log.owner, lexicon.page_of[log.code], (len(log.visitors), len(lexicon.places)))
    return pd.DataFrame(
        {
            "events": log.lengths,
            "sessions": count(log.opens_session),
            "pages": np.diff(pages.indptr),
            "seconds": seconds,
            "pace": seconds / np.where(timed > 0, timed, np.nan),
            "errors": count(lexicon.is_type("error").take(log.code)) > 0,
            "rage": count(rage_clicks(log, lexicon, paged)) > 0,
        }
    )


def typical(habits: pd.DataFrame) -> pd.Series:
    """The medians of a habit table, and for errors and rage the share of visitors."""
    return pd.concat([habits.select_dtypes("number").median(), habits.select_dtypes(bool).mean()])


def unmeasured(log: EventLog, lexicon: Lexicon) -> list[str]:
    """The columns of a habit table that say nothing of this log. A rage click takes times, and a thing to click on."""
    catalog = log.catalog
    has_target = (catalog["selector"] != "") | (catalog["value"] != "")
    measured = {
        "seconds": log.timed,
        "pace": log.timed,
        "errors": lexicon.is_type("error").any(),
        "rage": log.timed and has_target[lexicon.is_type("click")].any(),
    }
    return [name for name, can in measured.items() if not can]
