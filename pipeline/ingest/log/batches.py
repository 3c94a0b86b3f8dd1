"""A log of any size: what is known of each visitor in memory, and the events in batches of visitors."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple, Protocol

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from clickscape.pipeline.ingest.log.events import EventLog, joined

SKIPPED_ROW_COLUMNS = ["file", "place", "reason"]
# Fields of BatchedLog
SIDE_TABLES = ("skipped", "skipped_rows", "notices", "joined_ids", "links", "clients", "fetches")
BATCH_EVENTS = 2**20  # at most, on average: enough to fit models on, in a few hundred MB
BATCH_BYTES = 2**27  # of distinct texts, likewise; a million events on as many URLs, with titles, have about this


class Span(NamedTuple):
    """A range of the hashes of visitors' ids, including both ends."""

    lowest: np.uint64
    highest: np.uint64

    def rows(self, hashes: np.ndarray) -> np.ndarray:
        return np.flatnonzero((hashes >= self.lowest) & (hashes <= self.highest))


def load_of(events: int, text_bytes: int) -> float:
    """How many batches some events fill, by their number or by the size of their distinct texts."""
    return max(events / BATCH_EVENTS, text_bytes / BATCH_BYTES)


def spans_for(events: int, fewest: float = 1) -> list[Span]:
    """Split all hashes into equal ranges, one for each batch of a log with this many events, and `fewest` at least."""
    count = math.ceil(max(events / BATCH_EVENTS, fewest))
    return [Span(np.uint64(2**64 * i // count), np.uint64(2**64 * (i + 1) // count - 1)) for i in range(count)]


class Outline(NamedTuple):
    """What is known of a batch without loading its events: its share of these fields of BatchedLog."""

    visitors: pd.Series
    attributes: pd.DataFrame
    lengths: np.ndarray
    period: tuple[int, int]


class Batch(Protocol):
    """The events of some visitors, in memory or on disk.

    It is pickled on its way to another machine. Each load has the same `derived`, so that no pass repeats work.
    """

    def load(self) -> EventLog: ...

    def outline(self) -> Outline: ...


@dataclass(frozen=True, eq=False)
class Held:
    """A batch in memory."""

    log: EventLog

    def load(self) -> EventLog:
        return self.log

    def outline(self) -> Outline:
        log = self.log
        return Outline(log.visitors, log.attributes, log.lengths, (int(log.time.min()), int(log.time.max())))

    def having(self, attributes: pd.DataFrame) -> "Held":
        return Held(replace(self.log, attributes=attributes))


@dataclass(frozen=True, eq=False)
class BatchedLog:
    """A whole event log, partitioned into batches by the hashes of its visitors' ids.

    The lowest hashes come first, so the first batches are a random sample.
    A visitor is known by their row number, which runs on from batch to batch.
    """

    batches: tuple[Batch, ...]
    starts: np.ndarray  # (batches + 1,) batch i has the visitors starts[i]:starts[i + 1]
    visitors: pd.Series  # (visitors,) ids as text
    attributes: pd.DataFrame  # (visitors, attributes)
    lengths: np.ndarray  # (visitors,) each one's number of events
    period: tuple[int, int]  # the first and the last time
    # What the reader skipped, a row for each reason: reason, rows (a count), example (a place: "a.csv, line 7")
    skipped: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=["reason", "rows", "example"]))
    # A row for each skipped row, up to `skips.LISTED_ROWS`: file, place ("line 7"), reason
    skipped_rows: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=SKIPPED_ROW_COLUMNS, dtype="str"))
    # What the reader has to say of the files, a sentence a row: kind (one of our own words, such as `joined`), text
    notices: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=["kind", "text"], dtype="str"))
    # The ids that were found to be another name for a visitor: id, visitor
    joined_ids: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=["id", "visitor"], dtype="str"))
    # What the files say of which ids belong together, for a later file to go on from: id, to, kind. See `joining`.
    links: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=["id", "to", "kind"], dtype="str"))
    # What a server's log tells of each of its visitors: visitor, address, agent, crawler, and `servers.fetches.COUNTS`
    clients: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=["visitor"], dtype="str"))
    # The requests behind those counts, so that an overlap can be told: see `servers.fetches`
    fetches: pd.DataFrame = field(default_factory=pd.DataFrame)

    @classmethod
    def holding(cls, logs: Sequence[EventLog]) -> "BatchedLog":
        """Build a log from batches that are in memory."""
        return cls.over([Held(log) for log in logs])

    @classmethod
    def over(cls, batches: Sequence[Batch]) -> "BatchedLog":
        """Build a log from the batches' outlines, without loading their events."""
        visitors, attributes, lengths, periods = zip(*(batch.outline() for batch in batches), strict=True)
        return cls(
            batches=tuple(batches),
            starts=np.cumsum([0, *map(len, visitors)]),
            visitors=pd.concat(visitors, ignore_index=True),
            attributes=pd.concat(attributes, ignore_index=True),
            lengths=np.concatenate(lengths),
            period=(min(first for first, _ in periods), max(last for _, last in periods)),
        )

    def having(self, **tables: pd.DataFrame) -> "BatchedLog":
        """The same log with some of its `SIDE_TABLES`."""
        return replace(self, **tables)

    @cached_property
    def events(self) -> int:
        return int(self.lengths.sum())

    @property
    def timed(self) -> bool:
        """Whether the source had times, and not just an order."""
        return any(self.period)

    def batch_of(self, rows: ArrayLike) -> Any:
        """Return the batch that holds each visitor's row. The row after the last gives the number of batches."""
        return np.searchsorted(self.starts, rows, "right") - 1

    def of(self, rows: np.ndarray) -> EventLog:
        """Return the events of the visitors in `rows`, which must be ascending. Only their batches are loaded."""
        batch = self.batch_of(rows)
        return joined(
            [self.batches[i].load().of(rows[batch == i] - self.starts[i]).compact() for i in np.unique(batch)]
        )

    @property
    def whole(self) -> EventLog:
        """All events at once, for a log that is known to be small."""
        return joined([batch.load() for batch in self.batches])
