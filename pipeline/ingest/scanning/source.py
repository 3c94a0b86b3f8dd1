"""One table, scanned: its rows in chunks, and what only the whole of it can tell."""

from contextlib import closing
from pathlib import Path

import numpy as np
from duckdb import DuckDBPyConnection

from clickscape.pipeline.engine.prefetch import prefetched
from clickscape.pipeline.ingest.columns.plan import Plan
from clickscape.pipeline.ingest.columns.times import Clock
from clickscape.pipeline.ingest.log.batches import Span
from clickscape.pipeline.ingest.scanning.assemble import without_times
from clickscape.pipeline.ingest.scanning.catalog import typed_in
from clickscape.pipeline.ingest.scanning.scan import Chunk, Rows, scan
from clickscape.pipeline.ingest.scanning.skips import Faults
from clickscape.pipeline.ingest.scanning.spill import Arrays, Ordered, Spill, gathered
from clickscape.pipeline.ingest.table import Table


class Direction:
    """Whether a file runs newest first. Only steps within a visitor count, however the visitors are interleaved."""

    def __init__(self) -> None:
        self._forward = 0  # steps, less those back
        self._hashes = np.empty(0, np.uint64)  # of the visitors so far, rising
        self._latest = np.empty(0, np.int64)  # the time in each one's last row

    @property
    def newest_first(self) -> bool:
        return self._forward < 0

    def add(self, chunk: Ordered) -> None:
        time, starts, ends = chunk.rows.time, chunk.offsets[:-1], chunk.offsets[1:] - 1
        at = self._hashes.searchsorted(chunk.hashes)
        met = self._hashes.searchsorted(chunk.hashes, "right") > at
        steps = np.diff(time, prepend=0)
        steps[starts] = 0
        steps[starts[met]] = time[starts[met]] - self._latest[at[met]]
        self._forward += int(np.sign(steps).sum())
        self._latest[at[met]] = time[ends[met]]
        self._latest = np.insert(self._latest, at[~met], time[ends[~met]])
        self._hashes = np.insert(self._hashes, at[~met], chunk.hashes[~met])


class Source:
    def __init__(self, table: Table, plan: Plan, clock: Clock, spill: Spill) -> None:
        self.faults = Faults(table)
        self.events = 0
        self.timed = False
        self.typed_in: set[str] = set()  # selectors
        self._plan, self._clock, self._spill = plan, clock, spill
        self._direction = Direction()
        self._chunks: list[Arrays | Path] = []

    @classmethod
    def scanned(
        cls, table: Table, plan: Plan, database: DuckDBPyConnection, day_first: bool | None, spill: Spill
    ) -> "Source":
        """The scan starts over if a chunk shows that the times before it were misread."""
        with database.cursor() as beside:  # a second query on the same connection would end the scan
            clock = Clock(beside, day_first)
            while True:
                source = cls(table, plan, clock, spill)
                with closing(prefetched(source._add, scan(table, plan, database), threads=1)) as verdicts:
                    first = next(verdicts, None)
                    if all(verdict == first for verdict in verdicts):
                        clock.check(table.name)
                        return source

    def rows(self, span: Span) -> Rows:
        """Those of some visitors. Where a visitor's have equal times, the earlier one is first."""
        rows = gathered(self._chunks, list(self._plan.attributes), span)
        if "time" not in self._plan.roles:
            return without_times(rows)
        return rows.take(slice(None, None, -1)) if self._direction.newest_first else rows

    def _add(self, chunk: Chunk) -> tuple[bool, ...]:
        """Returns how its times were read."""
        rows, blank = chunk.finish(self._clock)
        self.typed_in |= typed_in(rows.events)
        rows = self.faults.without(rows, blank)
        if len(rows.time):
            ordered = Ordered.of(rows)
            self._direction.add(ordered)
            self._chunks.append(self._spill.keep(ordered))
            self.events += len(rows.time)
            self.timed |= "time" in self._plan.roles and bool(rows.time.any())
        return self._clock.verdict
