"""A log of any size: what is known of each visitor in memory, and the events in batches of visitors."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Protocol

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from clickscape.pipeline.sources.log import EventLog, joined

SKIPPED_ROW_COLUMNS = ["file", "place", "reason"]


class Batch(Protocol):
    """It is pickled on its way to another machine. Each load has the same `derived`, so that no pass repeats work."""

    def load(self) -> EventLog: ...


@dataclass(frozen=True, eq=False)
class Held:
    """A batch in memory."""

    log: EventLog

    def load(self) -> EventLog:
        return self.log


@dataclass(frozen=True, eq=False)
class BatchedLog:
    """A batch holds the visitors of one range of `hashes`, the lowest first, so the first ones are a random sample.

    A visitor is known by their row number, which runs on from batch to batch.
    """

    batches: tuple[Batch, ...]
    starts: np.ndarray  # (batches + 1,) batch i has the visitors starts[i]:starts[i + 1]
    visitors: pd.Series  # (visitors,) ids as text
    attributes: pd.DataFrame  # (visitors, attributes)
    lengths: np.ndarray  # (visitors,) each one's number of events
    period: tuple[int, int]  # the first and the last time

    @classmethod
    def holding(cls, logs: Sequence[EventLog]) -> "BatchedLog":
        return cls(
            batches=tuple(map(Held, logs)),
            starts=np.cumsum([0, *(len(log.visitors) for log in logs)]),
            visitors=pd.concat([log.visitors for log in logs], ignore_index=True),
            attributes=pd.concat([log.attributes for log in logs], ignore_index=True),
            lengths=np.concatenate([log.lengths for log in logs]),
            period=(min(int(log.time.min()) for log in logs), max(int(log.time.max()) for log in logs)),
        )

    @cached_property
    def events(self) -> int:
        return int(self.lengths.sum())

    @property
    def timed(self) -> bool:
        return any(self.period)

    def batch_of(self, rows: ArrayLike) -> Any:
        """For the row after the last, the number of batches."""
        return np.searchsorted(self.starts, rows, "right") - 1

    def of(self, rows: np.ndarray) -> EventLog:
        """The events of some visitors, given in rising order. Only their batches are loaded."""
        batch = self.batch_of(rows)
        return joined(
            [self.batches[i].load().of(rows[batch == i] - self.starts[i]).compact() for i in np.unique(batch)]
        )


@dataclass(frozen=True, eq=False)
class Reading:
    """What came of reading some files."""

    batched: BatchedLog
    skipped: pd.DataFrame  # a row for each reason: reason, rows (a count), example (a place: "a.csv, line 7")
    # A row for each skipped row, up to `skips.LISTED_ROWS`: file, place ("line 7"), reason
    skipped_rows: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=SKIPPED_ROW_COLUMNS, dtype="str"))

    @property
    def log(self) -> EventLog:
        """All of it at once, for an input that is known to be small."""
        return joined([batch.load() for batch in self.batched.batches])
