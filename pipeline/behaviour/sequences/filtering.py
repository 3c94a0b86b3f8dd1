"""The set of interest (4.2.1): which events and which visitors are analysed."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd

from clickscape.pipeline.behaviour.sequences.url_filters import containing, matching
from clickscape.pipeline.engine.arrays import hashes
from clickscape.pipeline.errors import InputError
from clickscape.pipeline.ingest.log.events import SECOND, EventLog
from clickscape.pipeline.ingest.pages.templates import Templates
from clickscape.pipeline.settings import Settings

BRIEF = 5  # fewer events say little about a visitor; a log of briefer visits lowers this to its median


@dataclass(frozen=True, eq=False)
class Cohort:
    """The visitors who are clustered. Later stages have one row for each of them, in this order."""

    rows: np.ndarray  # their rows in the log
    order: np.ndarray  # a permutation of the cohort by hash: a sample is its start, and survives added visitors
    min_events: int

    def positions(self, rows: np.ndarray) -> np.ndarray:
        """The positions in the cohort of those of some rows of the log that are in it."""
        at = self.rows.searchsorted(rows).clip(max=len(self.rows) - 1)
        return at[self.rows[at] == rows]


def events_of_interest(log: EventLog, settings: Settings, templates: Templates) -> EventLog:
    """Return the log filtered by the settings' URL filters and dates, with its sessions cut anew if they ask."""
    for test, text, wanted in (
        (matching, settings.include, True),
        (matching, settings.exclude, False),
        (partial(containing, templates), settings.url_contains, True),
        (partial(containing, templates), settings.url_lacks, False),
    ):
        if text:
            log = log.where((test(log, text) == wanted)[log.code])
    log = between_dates(log, settings.since, settings.until)
    if settings.session_minutes:
        idle = np.diff(log.time, prepend=0) > settings.session_minutes * 60 * SECOND
        log = replace(log, opens_session=idle | (np.diff(log.owner, prepend=-1) > 0))
    return log


def between_dates(log: EventLog, since: str, until: str) -> EventLog:
    """Return the events from one day up to the end of another, in UTC. Either may be empty."""
    if since:
        log = log.where(log.time >= pd.Timestamp(since).timestamp() * SECOND)
    if until:
        log = log.where(log.time < (pd.Timestamp(until) + pd.Timedelta(days=1)).timestamp() * SECOND)
    return log


def before_first(log: EventLog, flagged: np.ndarray) -> EventLog:
    """Return what each visitor did before the first of their `flagged` events, and not at the same moment."""
    time = log.time if log.timed else np.arange(len(flagged))
    first = np.full(len(log.visitors), np.iinfo(np.int64).max)
    np.minimum.at(first, log.owner[flagged], time[flagged])
    return log.where(time < first[log.owner])


def check_any_left(lengths: np.ndarray) -> None:
    """Raise InputError if no visitor has an event of interest."""
    if not lengths.any():
        raise InputError("No event is left after the filters. Loosen the URL filters or the dates, or ignore less.")


def choose_cohort(
    visitors: pd.Series, lengths: np.ndarray, min_events: int | None, without: Sequence[str] = ()
) -> Cohort:
    """Choose the visitors with at least `min_events` events (`lengths`), except for the ids in `without`."""
    check_any_left(lengths)
    min_events = min_events or min(BRIEF, int(np.median(lengths[lengths > 0])))
    if lengths.max() < min_events:
        raise InputError(f"No visitor has {min_events:,} events; the most is {lengths.max():,}. Lower the minimum.")
    if not len(rows := admitted(visitors, lengths, min_events, without)):
        raise InputError("Every visitor is excluded from clustering.")
    return Cohort(rows, np.argsort(hashes(visitors.iloc[rows]), kind="stable"), min_events)


def admitted(visitors: pd.Series, lengths: np.ndarray, min_events: int, without: Sequence[str]) -> np.ndarray:
    """Return the rows of the visitors who have enough events and whose ids are not in `without`."""
    return np.flatnonzero((lengths >= min_events) & ~visitors.isin(without).to_numpy())
