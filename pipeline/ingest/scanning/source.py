"""One table, scanned: its rows in chunks, and what only the whole of it can tell."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import accumulate, groupby
from pathlib import Path

import numpy as np
from duckdb import DuckDBPyConnection

from clickscape.pipeline.engine.prefetch import prefetched
from clickscape.pipeline.engine.texts import Columns, Texts
from clickscape.pipeline.ingest.columns.ids import LINK_ROLES
from clickscape.pipeline.ingest.columns.plan import Plan
from clickscape.pipeline.ingest.columns.times import Clock
from clickscape.pipeline.ingest.log.batches import Span
from clickscape.pipeline.ingest.scanning.assemble import without_times
from clickscape.pipeline.ingest.scanning.catalog import typed_in
from clickscape.pipeline.ingest.scanning.scan import Chunk, Rows, scan
from clickscape.pipeline.ingest.scanning.sightings import Sightings
from clickscape.pipeline.ingest.scanning.skips import Faults
from clickscape.pipeline.ingest.scanning.spill import Arrays, Ordered, Spill, actors_of, as_scanned, gathered, replaced
from clickscape.pipeline.ingest.servers.hosts import under_sites
from clickscape.pipeline.ingest.table import Skip, Table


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
        if len(chunk.rows.actors["file"].values) > 1:  # the order of files says nothing of that within them
            steps[np.diff(chunk.rows.file_numbers, prepend=0) != 0] = 0
        self._forward += int(np.sign(steps).sum())
        self._latest[at[met]] = time[ends[met]]
        self._latest = np.insert(self._latest, at[~met], time[ends[~met]])
        self._hashes = np.insert(self._hashes, at[~met], chunk.hashes[~met])


@dataclass(eq=False)
class Spilled:
    """The rows of a table, or of several alike, and no more than it takes to make batches of them."""

    files: int
    attributes: list[str]
    has_times: bool
    chunks: list[Arrays | Path] = field(default_factory=list)
    newest_first: bool = False
    aliases: dict[str, str] = field(default_factory=dict)  # of a server's log: see `hosts.aliases`
    files_before: Sequence[int] = ()  # for each chunk, the files in the tables before its own: see `merged`

    @classmethod
    def merged(cls, tables: Iterable["Spilled"]) -> Iterator["Spilled"]:
        """Make one of each run of like tables. Every batch takes rows of every table, at a cost for each table."""
        for _, run in groupby(tables, lambda each: (each.attributes, each.has_times, each.newest_first, each.aliases)):
            alike = list(run)
            *before, files = accumulate((table.files for table in alike), initial=0)
            step = -1 if alike[0].newest_first and alike[0].has_times else 1  # `rows` turns them round again
            ordered = list(zip(alike, before, strict=True))[::step]
            chunks = [chunk for table, _ in ordered for chunk in table.chunks]
            files_before = [count for table, count in ordered for _ in table.chunks]
            yield replace(alike[0], files=files, chunks=chunks, files_before=files_before)

    def rows(self, span: Span) -> Rows:
        """Those of some visitors. Where a visitor's have equal times, the earlier one is first."""
        rows = gathered(self.chunks, self.attributes, span, self.files_before)
        if self.aliases:
            urls = rows.events["url"].map(partial(under_sites, self.aliases))
            rows = replace(rows, events=rows.events | {"url": urls})
        if not self.has_times:
            return without_times(rows)
        return rows.take(slice(None, None, -1)) if self.newest_first else rows


class Source:
    """It refers to no open file or connection, so it can be sent to another process."""

    def __init__(self, table: Table, plan: Plan) -> None:
        self.table = Table(table.name, table.columns, "", sides=table.sides, bundle=table.bundle)  # closed
        self.skips: list[Skip] = []
        self.events = np.zeros(len(table.members.names), np.int64)  # in each file
        self.text_bytes = 0
        self.shortened = 0  # texts
        self.timed = False
        self.typed_in: set[str] = set()  # selectors
        self.linked = False  # whether some row has a second id, or a session in place of its visitor
        self.periods: list[tuple[int, int]] = []  # the first and the last time of each chunk
        self.has_visitors = "visitor" in plan.roles
        self.telling = self.has_visitors and "session" in plan.roles and not (plan.ids.counters or plan.ids.timestamps)
        self._plan = plan
        self.spilled = Spilled(len(self.events), list(plan.attributes), "time" in plan.roles)

    @classmethod
    def scanned(
        cls, table: Table, plan: Plan, database: DuckDBPyConnection, day_first: bool | None, spill: Spill
    ) -> "Source":
        """The scan starts over if a chunk shows that the times before it were misread."""
        with database.cursor() as beside:  # a second query on the same connection would end the scan
            clock = Clock(beside, day_first)
            while True:
                source, faults, direction = cls(table, plan), Faults(table), Direction()
                add = partial(source._add, clock, faults, direction, spill)
                with closing(prefetched(add, scan(table, plan, database), threads=1)) as verdicts:
                    first = next(verdicts, None)
                    if all(verdict == first for verdict in verdicts):
                        break
            clock.check(table.name)
        source.skips, source.spilled.newest_first = faults.skips(), direction.newest_first
        return source

    def sightings(self, after: int, before: int, everywhere: bool) -> Iterator[Sightings]:
        """Each chunk's ids: `everywhere`, or only at the log's ends, which are up to `after` and from `before`."""
        for chunk, (first, last) in zip(self.spilled.chunks, self.periods, strict=True):
            if everywhere or (self.telling and (first <= after or last >= before)):
                actors, actor, time = actors_of(chunk)
                at_ends = (time <= after) | (time >= before)
                kept = slice(None) if everywhere else at_ends
                yield Sightings.of(actors, actor[kept], at_ends[kept], self.telling)

    def rename(self, visitors: Callable[[Columns], Texts]) -> None:
        """Give each row the visitor that `visitors` finds for its ids, which may move it to another batch."""
        for i, chunk in enumerate(self.spilled.chunks):
            rows = as_scanned(chunk, self.spilled.attributes)
            renamed = replace(rows, actors=rows.actors | {"visitor": visitors(rows.actors)})
            self.spilled.chunks[i] = replaced(chunk, Ordered.of(renamed))

    def _add(self, clock: Clock, faults: Faults, direction: Direction, spill: Spill, chunk: Chunk) -> tuple[bool, ...]:
        """Returns how its times were read."""
        rows, blank = chunk.finish(clock)
        self.typed_in |= typed_in(rows.events)
        rows = faults.without(rows, blank)
        if len(rows.time):
            self.linked |= rows.stand_ins or any(
                not rows.actors[role].equals("").all() for role in LINK_ROLES if role in self._plan.roles
            )
            self.periods.append((int(rows.time.min()), int(rows.time.max())))
            ordered = Ordered.of(rows)
            direction.add(ordered)
            self.spilled.chunks.append(spill.keep(ordered))
            self.events += np.bincount(rows.file_numbers, minlength=len(self.events))
            self.text_bytes += rows.text_bytes
            self.shortened += chunk.shortened
            self.timed |= self.spilled.has_times and bool(rows.time.any())
        return clock.verdict
