"""The event table that every source becomes, a batch of visitors at a time."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd

from clickscape.pipeline.engine.arrays import ragged
from clickscape.pipeline.engine.memo import Memo

SECOND = 1_000_000  # times are microseconds
TYPES = ("url", "click", "text", "error", "custom")
DETAILS = ("item", "amount", "method", "status", "referrer")  # the columns of a catalog that few logs fill


@dataclass(frozen=True, eq=False)
class EventLog:
    """Events ordered by visitor and then by time. A visitor is known by their row number.

    Each distinct event is described once, in `catalog`. Its columns are text, and empty where unknown:

    - `type`: `url` (a page view), `click`, `text` (typing), `error` or `custom`
    - `name`: a custom event's name
    - `url`, `title`: the page on which it happened
    - `selector`: the CSS selector of the element
    - `value`: a click's caption or an error's message; for typing, a keyed hash and never the text
    - `item`, `amount`: the product, article or lesson that it is about, and its worth as a decimal number
    - `method`, `status`, `referrer`: of a request in a server's log
    - `page`: the template of its page, once `Templates` have been applied to the log
    """

    visitors: pd.Series  # (visitors,) ids as text
    attributes: pd.DataFrame  # (visitors, attributes) text, empty where unknown
    catalog: pd.DataFrame  # in order of first appearance in `code`
    offsets: np.ndarray  # (visitors + 1,) int64: visitor i has the events offsets[i]:offsets[i + 1]
    code: np.ndarray  # (events,) int32 row of the catalog
    time: np.ndarray  # (events,) int64 microseconds since 1970, UTC
    opens_session: np.ndarray  # (events,) bool
    derived: Memo = field(default_factory=Memo)  # a cache of results that depend on the catalog alone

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
        """The row of each event's visitor. Shape: (events,)."""
        return np.repeat(np.arange(len(self.visitors), dtype=np.int32), self.lengths)

    def of(self, rows: np.ndarray) -> "EventLog":
        """The log of some visitors alone, in the order given."""
        at, offsets = ragged(self.offsets, rows)
        visitors, attributes = (table.iloc[rows].reset_index(drop=True) for table in (self.visitors, self.attributes))
        events = self.code[at], self.time[at], self.opens_session[at]
        return EventLog(visitors, attributes, self.catalog, offsets, *events, self.derived)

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

    def compact(self) -> "EventLog":
        """Return the log without the unused rows of its catalog, so that no time is spent on naming them."""
        code, used = pd.factorize(self.code)
        catalog = self.catalog.take(used).reset_index(drop=True)
        return replace(self, code=code.astype(np.int32), catalog=catalog, derived=Memo())


def joined(logs: Sequence[EventLog]) -> EventLog:
    """Concatenate logs of different visitors. An event may then be in the catalog once for each log."""
    if len(logs) == 1:
        return logs[0]
    firsts = np.cumsum([0, *(len(log.catalog) for log in logs[:-1])], dtype=np.int32)
    return EventLog(
        visitors=pd.concat([log.visitors for log in logs], ignore_index=True),
        attributes=pd.concat([log.attributes for log in logs], ignore_index=True),
        catalog=pd.concat([log.catalog for log in logs], ignore_index=True),
        offsets=np.concatenate([[0], *(log.lengths for log in logs)]).cumsum(),
        code=np.concatenate([log.code + first for log, first in zip(logs, firsts, strict=True)]),
        time=np.concatenate([log.time for log in logs]),
        opens_session=np.concatenate([log.opens_session for log in logs]),
    )
