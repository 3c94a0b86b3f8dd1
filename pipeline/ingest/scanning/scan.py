"""Stream a table in chunks, and keep a few numbers for each row and each text once."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pyarrow as pa
from duckdb import DuckDBPyConnection

from clickscape.pipeline.engine.texts import Coded, Columns, Texts, row_numbers
from clickscape.pipeline.ingest.columns import ids, times
from clickscape.pipeline.ingest.columns.plan import Plan
from clickscape.pipeline.ingest.log import batches
from clickscape.pipeline.ingest.log.events import DETAILS
from clickscape.pipeline.ingest.scanning.lengths import bounded
from clickscape.pipeline.ingest.scanning.naming import named_actors
from clickscape.pipeline.ingest.table import Table

STREAMED_ROWS = 8192  # few enough to hold, even with 20 KB of text in each
ADDED_ROWS, ADDED_BYTES = 32_768, 2**23  # are gathered, whichever comes first, so that Python's share is small
STREAMED_AHEAD = "96MB"  # with less, a thread that reads further down the file has to wait for the one before it
# Events of one time are in the order of `tie`. `file` is not a column: see `Rows.file_numbers`.
ACTOR_ROLES = ("visitor", "session", *ids.LINK_ROLES, "tie", "file")
EVENT_ROLES = ("event", "name", "url", "title", "selector", "value", *DETAILS)
REST = ["time", "spelled", "blank"]


@dataclass(frozen=True)
class Rows:
    """Rows of a source, which share their actor and their event with others. Text is trimmed, and empty if unknown."""

    actors: Columns  # one for each of ACTOR_ROLES
    attributes: Columns  # of the same actors: one for each possible attribute
    events: Columns  # one for each of EVENT_ROLES
    actor: np.ndarray  # (rows,) int32 row of `actors` and `attributes`
    event: np.ndarray  # (rows,) int32 row of `events`
    time: np.ndarray  # (rows,) int64 microseconds, or times.UNREADABLE
    stand_ins: bool = False  # whether another id stands in for the visitor of some row that was just scanned

    @property
    def file_numbers(self) -> np.ndarray:
        """(rows,) each one's file among the `members` of its table."""
        file = self.actors["file"]
        return file.values.replace("", "0").to_numpy(np.int32).take(file.code).take(self.actor)

    @property
    def text_bytes(self) -> int:
        """The size of the events' distinct texts."""
        return sum(column.values.nbytes for column in self.events.values())

    def take(self, rows: np.ndarray | slice) -> "Rows":
        return replace(self, actor=self.actor[rows], event=self.event[rows], time=self.time[rows])


class Chunk:
    """About a batch's worth of a table's rows, as they were streamed."""

    def __init__(self, table: Table, plan: Plan, first: int) -> None:
        self.bundle, self.plan, self.first = table.bundle, plan, first
        self.acting, self.happening = _filled(plan, ACTOR_ROLES), _filled(plan, EVENT_ROLES)
        self.texts = defaultdict[int, list[Coded]](list)  # by the number of their column
        self.rest: list[pa.RecordBatch] = []
        self.length = self.text_bytes = self.shortened = 0

    def add(self, streamed: pa.Table) -> None:
        roles = [*self.acting, *[""] * len(self.plan.attributes), *self.happening]
        for number, (role, column) in enumerate(zip(roles, streamed.drop_columns(REST).columns, strict=True)):
            column, shortened = (column, 0) if role in ACTOR_ROLES else bounded(column, role)  # two ids must stay two
            coded = column.dictionary_encode(null_encoding="encode").combine_chunks()
            self.texts[number].append((coded.indices.to_numpy(), coded.dictionary))
            self.text_bytes += coded.dictionary.nbytes
            self.shortened += shortened
        self.rest.append(pa.concat_batches(streamed.select(REST).to_batches()))  # a view would keep all columns alive
        self.length += len(streamed)

    def finish(self, clock: times.Clock) -> tuple[Rows, np.ndarray]:
        """Every row in the table's order, and whether each is blank."""
        rest = pa.Table.from_batches(self.rest)
        time, spelled = np.require(rest["time"].to_numpy(), requirements="W"), rest["spelled"]
        clock.complete(time, spelled.is_valid().to_numpy(), spelled.drop_null().combine_chunks())
        columns = [Texts.of_parts(self.texts.pop(number)).map(_trimmed) for number in range(len(self.texts))]
        acting, happening = self.acting, self.happening
        if self.bundle:
            file = self.bundle.file_of(self.first + np.arange(self.length)).astype(np.int32)
            acting = ["file", *acting]
            columns.insert(0, Texts(file, pd.Series(range(len(self.bundle.names))).astype("str")))
        actor, actors = _distinct(columns[: -len(happening)])
        event, described = _distinct(columns[-len(happening) :])
        given = _by_role(ACTOR_ROLES, acting, actors)
        named, stand_ins = named_actors(given, self.plan)
        rows = Rows(
            actors=named,
            attributes=dict(zip(self.plan.attributes, actors[len(acting) :], strict=True)),
            events=_by_role(EVENT_ROLES, happening, described),
            actor=actor,
            event=event,
            time=time,
            stand_ins=stand_ins,
        )
        return rows, rest["blank"].to_numpy()


def _trimmed(texts: pd.Series) -> pd.Series:
    texts = texts.fillna("").str.strip()
    return texts.mask(texts == ids.NULL, "")


def _filled(plan: Plan, roles: tuple[str, ...]) -> list[str]:
    """Those of the roles that the table has. Only they are streamed."""
    return [role for role in roles if role in plan.roles]


def _by_role(roles: tuple[str, ...], filled: list[str], columns: list[Texts]) -> Columns:
    return dict.fromkeys(roles, Texts.repeat("", len(columns[0].code))) | dict(zip(filled, columns, strict=False))


def _distinct(columns: list[Texts]) -> tuple[np.ndarray, list[Texts]]:
    """Each row's number among the distinct rows, and their columns."""
    row, example = row_numbers(columns)
    return row, [column.take(example) for column in columns]


def scan(table: Table, plan: Plan, database: DuckDBPyConnection) -> Iterator[Chunk]:
    chunk = Chunk(table, plan, 0)
    actors, events = ([plan.roles[role] for role in _filled(plan, roles)] for roles in (ACTOR_ROLES, EVENT_ROLES))
    texts = ", ".join(f"{sql} AS t{i}" for i, sql in enumerate([*actors, *plan.attributes.values(), *events]))
    inner = table.select(f"*, {plan.time} AS time")
    query = f"""SELECT {texts}, coalesce(time, {times.UNREADABLE}) AS time,
        CASE WHEN time IS NULL THEN {plan.roles.get("time", "NULL::VARCHAR")} END AS spelled,
        CASE WHEN time IS NULL THEN {plan.blank} ELSE false END AS blank FROM ({inner})"""
    database.execute(f"SET streaming_buffer_size = '{STREAMED_AHEAD}'")
    at_a_time = min(STREAMED_ROWS, batches.BATCH_EVENTS)
    for streamed in _gathered(database.sql(query, params=table.parameters).to_arrow_reader(at_a_time)):
        chunk.add(streamed)
        if batches.load_of(chunk.length, chunk.text_bytes) >= 1:
            yield chunk
            chunk = Chunk(table, plan, chunk.first + chunk.length)
    if chunk.length:
        yield chunk


def _gathered(streamed: Iterable[pa.RecordBatch]) -> Iterator[pa.Table]:
    """Join short batches. Each of many small files may give its own."""
    waiting, rows, size = [], 0, 0
    for batch in streamed:
        waiting.append(batch)
        rows, size = rows + len(batch), size + batch.get_total_buffer_size()
        if rows >= min(ADDED_ROWS, batches.BATCH_EVENTS) or size >= ADDED_BYTES:
            yield pa.Table.from_batches(waiting)
            waiting, rows, size = [], 0, 0
    if waiting:
        yield pa.Table.from_batches(waiting)
