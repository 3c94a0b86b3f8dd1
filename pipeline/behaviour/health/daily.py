"""Counting a log by day, in UTC."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from clickscape.pipeline.behaviour.grouping import changes
from clickscape.pipeline.behaviour.indexing import Stream
from clickscape.pipeline.engine.arrays import tally
from clickscape.pipeline.ingest.log.events import SECOND

HOUR = 3600 * SECOND
DAY = 24 * HOUR


def opens_day(visitor: np.ndarray, day: np.ndarray) -> np.ndarray:
    """Whether each event is its visitor's first of a day. They must be in order of visitor and time."""
    return changes(visitor) | changes(day)


def visitors_by_day(
    visitor: np.ndarray, row: np.ndarray, column: np.ndarray, shape: tuple[int, int]
) -> sparse.csr_array:
    """(days, things) how many visitors did each thing on each day.

    The arrays have an item for each event, in order of visitor and time. `row` numbers its day, and `column` what was
    done. An event with a negative column is left out.
    """
    opens = opens_day(visitor, row)
    visits = int(np.count_nonzero(opens))
    done = tally(opens.cumsum(dtype=np.int32) - 1, column, (visits, shape[1])).sign()
    return tally(row[opens], np.arange(visits), (shape[0], visits)) @ done


@dataclass(frozen=True, eq=False)
class DailyCounts:
    """A day is a number, counted from 1 January 1970."""

    days: pd.DataFrame  # day, events, visitors, and the first and last time, as microseconds since midnight
    deeds: sparse.csr_array  # (the log's days, deeds) visitors. A deed is an event on whichever page
    hours: np.ndarray  # (24,) the events in each hour of the day

    @classmethod
    def of(cls, period: range, deed_of: np.ndarray, stream: Stream) -> "DailyCounts":
        """The counts of one batch. `period` has the log's days, and `deed_of` numbers the deeds of its index."""
        hour = (stream.time // HOUR).astype(np.int32)
        day, owner = hour // 24, stream.log.owner
        starts = np.flatnonzero(opens_day(owner, day))
        ends = np.append(starts[1:], len(day))
        visits = pd.DataFrame({"day": day[starts].astype(int), "events": ends - starts, "visitors": 1})
        visits = visits.assign(first=stream.time[starts] % DAY, last=stream.time[ends - 1] % DAY)
        deeds = visitors_by_day(owner, day - period.start, deed_of.take(stream.event), (len(period), deed_of.max() + 1))
        return cls(_by_day(visits), deeds, np.bincount(hour - 24 * day, minlength=24))

    @classmethod
    def total(cls, batches: Sequence["DailyCounts"]) -> "DailyCounts":
        """Batches have no visitor in common, so their counts add up."""
        deeds = sum((each.deeds for each in batches[1:]), batches[0].deeds)
        days = pd.concat([each.days for each in batches])
        return cls(_by_day(days), deeds, np.sum([each.hours for each in batches], axis=0))


def _by_day(table: pd.DataFrame) -> pd.DataFrame:
    return table.groupby("day", as_index=False).agg({"events": "sum", "visitors": "sum", "first": "min", "last": "max"})
