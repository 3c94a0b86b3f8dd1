"""The event table that every source becomes."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd

from clickscape.pipeline.arrays import spans

SECOND = 1_000_000  # times are microseconds
SKIPPED_ROW_COLUMNS = ["file", "place", "reason"]


@dataclass(frozen=True, eq=False)
class EventLog:
    """Events ordered by visitor and then by time. A visitor is known by their row number.

    Each distinct event is described once, in `catalog`. Its columns are text, and empty where unknown:

    - `type`: `url` (a page view), `click`, `text` (typing), `error` or `custom`
    - `name`: a custom event's name
    - `url`, `title`: the page on which it happened
    - `selector`: the CSS selector of the element
    - `value`: a click's caption or an error's message; for typing, a keyed hash and never the text
    """

    visitors: pd.Series  # (visitors,) ids as text, sorted
    attributes: pd.DataFrame  # (visitors, attributes) text, empty where unknown
    catalog: pd.DataFrame  # in order of first appearance in `code`
    offsets: np.ndarray  # (visitors + 1,) int64: visitor i has the events offsets[i]:offsets[i + 1]
    code: np.ndarray  # (events,) int32 row of the catalog
    time: np.ndarray  # (events,) int64 microseconds since 1970, UTC
    opens_session: np.ndarray  # (events,) bool

    @property
    def lengths(self) -> np.ndarray:
        """Each visitor's number of events."""
        return np.diff(self.offsets)

    @property
    def timed(self) -> bool:
        """False if the source had an order but no times. Every time is then 0."""
        return bool(self.time.any())

    @cached_property
    def owner(self) -> np.ndarray:
        """Each event's visitor."""
        return np.repeat(np.arange(len(self.visitors), dtype=np.int32), self.lengths)

    def of(self, rows: np.ndarray) -> "EventLog":
        """The log of some visitors alone, in the order given."""
        at, offsets = spans(self.offsets, rows)
        visitors, attributes = (table.iloc[rows].reset_index(drop=True) for table in (self.visitors, self.attributes))
        return EventLog(
            visitors, attributes, self.catalog, offsets, self.code[at], self.time[at], self.opens_session[at]
        )

    def where(self, keep: np.ndarray) -> "EventLog":
        """The events for which `keep` is true. Every visitor keeps their row, even with no event left."""
        if keep.all():
            return self
        session = np.cumsum(self.opens_session)[keep]
        return replace(
            self,
            offsets=np.concatenate([[0], np.cumsum(keep)])[self.offsets],
            code=self.code[keep],
            time=self.time[keep],
            opens_session=np.diff(session, prepend=0) > 0,
        )


@dataclass(frozen=True, eq=False)
class Reading:
    """What came of reading some files."""

    log: EventLog
    skipped: pd.DataFrame  # a row for each reason: reason, rows (a count), example (a place: "a.csv, line 7")
    # A row for each skipped row, up to `skips.LISTED_ROWS`: file, place ("line 7"), reason
    skipped_rows: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=SKIPPED_ROW_COLUMNS, dtype="str"))
