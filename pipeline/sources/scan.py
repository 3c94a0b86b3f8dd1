"""Stream a table in chunks, and keep a few numbers for each row and each text once."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pyarrow as pa
from duckdb import DuckDBPyConnection

from clickscape.pipeline.sources import batches, times
from clickscape.pipeline.sources.plan import Plan
from clickscape.pipeline.sources.table import Table
from clickscape.pipeline.sources.texts import Columns, Texts

STREAMED_ROWS = 32_768  # few enough that their text takes some 10 MB, enough that Python's share is small
ACTOR_ROLES = ("visitor", "session")
EVENT_ROLES = ("event", "name", "url", "title", "selector", "value")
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

    def take(self, rows: np.ndarray | slice) -> "Rows":
        return replace(self, actor=self.actor[rows], event=self.event[rows], time=self.time[rows])


class Distinct:
    """Collects the distinct rows of some columns.

    They are told apart by a 64-bit hash: two in a chunk collide about once in 10**14 rows.
    """

    def __init__(self, name: str, expressions: list[str]) -> None:
        self.key = name
        self.expressions = {f"{name}{i}": sql for i, sql in enumerate(expressions)}
        self.examples: list[pa.RecordBatch] = []
        self.codes: list[np.ndarray] = []
        self.count = 0

    @property
    def sql(self) -> str:
        named = ", ".join(f"{sql} AS {column}" for column, sql in self.expressions.items())
        return f"{named}, hash({', '.join(self.expressions.values())}) AS {self.key}"

    def add(self, streamed: pa.RecordBatch) -> None:
        code, first = _numbered(streamed[self.key].to_numpy())
        self.codes.append(code + self.count)
        self.examples.append(streamed.select([self.key, *self.expressions]).take(np.flatnonzero(first)))
        self.count += len(self.examples[-1])

    def finish(self) -> tuple[np.ndarray, list[Texts]]:
        """Each row's number among the distinct rows, and their columns."""
        examples, self.examples = pa.Table.from_batches(self.examples), []
        code, first = _numbered(examples[self.key].to_numpy())
        distinct = examples.filter(first)
        return code[np.concatenate(self.codes)], [_coded(distinct[column]) for column in self.expressions]


def _numbered(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A number for each key, in order of appearance, and whether it appears there first."""
    code = pd.factorize(keys)[0].astype(np.int32)
    return code, np.diff(np.maximum.accumulate(code), prepend=np.int32(-1)) > 0


def _coded(texts: pa.ChunkedArray) -> Texts:
    coded = texts.dictionary_encode(null_encoding="encode").chunks
    code, values = np.concatenate([part.indices for part in coded]), coded[-1].dictionary.to_pandas()
    return Texts(code, values).map(lambda texts: texts.fillna("").str.strip())


class Chunk:
    """About a batch's worth of a table's rows, as they were streamed."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.actors = Distinct("actor", [*(plan.roles.get(r, "''") for r in ACTOR_ROLES), *plan.attributes.values()])
        self.events = Distinct("event", [plan.roles.get(role, "''") for role in EVENT_ROLES])
        self.rest: list[pa.RecordBatch] = []
        self.length = 0

    def add(self, streamed: pa.RecordBatch) -> None:
        self.actors.add(streamed)
        self.events.add(streamed)
        self.rest.append(pa.concat_batches([streamed.select(REST)]))  # a copy, as a view would keep all columns alive
        self.length += len(streamed)

    def finish(self, clock: times.Clock) -> tuple[Rows, np.ndarray]:
        """Every row in the table's order, and whether each is blank."""
        rest = pa.Table.from_batches(self.rest)
        time, spelled = np.require(rest["time"].to_numpy(), requirements="W"), rest["spelled"]
        clock.complete(time, spelled.is_valid().to_numpy(), spelled.drop_null().combine_chunks())
        actor, (visitor, session, *attributes) = self.actors.finish()
        event, described = self.events.finish()
        rows = Rows(
            actors={"visitor": visitor if "visitor" in self.plan.roles else session, "session": session},
            attributes=dict(zip(self.plan.attributes, attributes, strict=True)),
            events=dict(zip(EVENT_ROLES, described, strict=True)),
            actor=actor,
            event=event,
            time=time,
        )
        return rows, rest["blank"].to_numpy()


def scan(table: Table, plan: Plan, database: DuckDBPyConnection) -> Iterator[Chunk]:
    chunk = Chunk(plan)
    inner = table.select(f"*, {plan.time} AS time")
    query = f"""SELECT {chunk.actors.sql}, {chunk.events.sql}, coalesce(time, {times.UNREADABLE}) AS time,
        CASE WHEN time IS NULL THEN {plan.roles.get("time", "NULL::VARCHAR")} END AS spelled,
        CASE WHEN time IS NULL THEN {plan.blank} ELSE false END AS blank FROM ({inner})"""
    at_a_time = min(STREAMED_ROWS, batches.BATCH_EVENTS)
    for streamed in database.sql(query, params=table.parameters).to_arrow_reader(at_a_time):
        chunk.add(streamed)
        if chunk.length >= batches.BATCH_EVENTS:
            yield chunk
            chunk = Chunk(plan)
    if chunk.length:
        yield chunk
