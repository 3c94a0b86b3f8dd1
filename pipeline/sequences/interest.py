"""The set of interest (4.2.1): which events and which visitors are analysed."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from clickscape.pipeline.arrays import hashes, on_distinct
from clickscape.pipeline.errors import InputError
from clickscape.pipeline.settings import Settings
from clickscape.pipeline.sources.log import SECOND, EventLog

BRIEF = 5  # fewer events say little about a visitor; a log of briefer visits lowers this to its median


@dataclass(frozen=True, eq=False)
class Audience:
    """The visitors who are clustered. Later stages have one row for each of them, in this order."""

    rows: np.ndarray  # their rows in the log
    draw: np.ndarray  # a shuffle of 0..len(rows): any sample is its start, and hardly changes when a visitor is added
    min_events: int


def events_of_interest(log: EventLog, settings: Settings) -> EventLog:
    for pattern, wanted in ((settings.include, True), (settings.exclude, False)):
        if pattern:
            log = log.where((_matches(log, pattern) == wanted)[log.code])
    if settings.since:
        log = log.where(log.time >= pd.Timestamp(settings.since).timestamp() * SECOND)
    if settings.until:
        log = log.where(log.time < (pd.Timestamp(settings.until) + pd.Timedelta(days=1)).timestamp() * SECOND)
    if not len(log.code):
        raise InputError("No event is left after the filters. Loosen the URL patterns or the dates, or ignore less.")
    if settings.session_minutes:
        idle = np.diff(log.time, prepend=0) > settings.session_minutes * 60 * SECOND
        log = replace(log, opens_session=idle | (np.diff(log.owner, prepend=-1) > 0))
    return log


def choose_audience(log: EventLog, min_events: int | None, without: Sequence[str] = ()) -> Audience:
    lengths = log.lengths
    min_events = min_events or min(BRIEF, int(np.median(lengths[lengths > 0])))
    rows = np.flatnonzero(lengths >= min_events)
    if not len(rows):
        raise InputError(f"No visitor has {min_events:,} events; the most is {lengths.max():,}. Lower the minimum.")
    rows = rows[~log.visitors.iloc[rows].isin(without)]
    if not len(rows):
        raise InputError("Every visitor is excluded from clustering.")
    return Audience(rows, np.argsort(hashes(log.visitors.iloc[rows]), kind="stable"), min_events)


def _matches(log: EventLog, pattern: str) -> np.ndarray:
    search = re.compile(pattern).search
    return on_distinct(log.catalog["url"], lambda urls: urls.map(lambda url: bool(search(url)))).to_numpy(bool)
