"""Stream a table once, and keep a few numbers for each row and each text once."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pyarrow as pa
from duckdb import DuckDBPyConnection

from clickscape.pipeline.sources import times
from clickscape.pipeline.sources.plan import Plan
from clickscape.pipeline.sources.table import Table
from clickscape.pipeline.sources.texts import Columns, Texts

BATCH_ROWS = 32_768  # few enough that a batch's text takes some 10 MB, enough that Python's share is small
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

    def take(self, rows: np.ndarray) -> "Rows":
        return replace(self, actor=self.actor[rows], event=self.event[rows], time=self.time[rows])


class Distinct:
    """Collects, from each batch, the distinct rows of some columns.

    They are told apart by a 64-bit hash: two in a batch collide about once in 10**15 rows.
    """

    def __init__(self, name: str, expressions: list[str]) -> None:
        self.key = name
        self.expressions = {f"{name}{i}": sql for i, sql in enumerate(expressions)}
        self.parts: dict[str, list[pa.DictionaryArray]] = {column: [] for column in self.expressions}
        self.codes = [np.empty(0, np.int32)]
        self.count = 0

    @property
    def sql(self) -> str:
        named = ", ".join(f"{sql} AS {column}" for column, sql in self.expressions.items())
        return f"{named}, hash({', '.join(self.expressions.values())}) AS {self.key}"

    def add(self, batch: pa.RecordBatch) -> None:
        code, hashes = pd.factorize(batch[self.key].to_numpy())
        example = np.empty(len(hashes), np.intp)
        example[code] = np.arange(len(code))
        self.codes.append(code.astype(np.int32) + self.count)
        self.count += len(hashes)
        for column, parts in self.parts.items():
            parts.append(batch[column].take(example).dictionary_encode())

    def finish(self) -> tuple[np.ndarray, list[Texts]]:
        """Each row's number among the collected rows, and their columns."""
        return np.concatenate(self.codes), [_merged(self.parts.pop(column)) for column in self.expressions]


def _merged(parts: list[pa.DictionaryArray]) -> Texts:
    column = pa.chunked_array(parts, pa.dictionary(pa.int32(), pa.string())).combine_chunks()
    values = pa.concat_arrays([column.dictionary, pa.array([""])]).to_pandas()
    return Texts(column.indices.fill_null(len(values) - 1).to_numpy(), values).map(lambda texts: texts.str.strip())


def scan(
    table: Table, plan: Plan, database: DuckDBPyConnection, day_first: bool | None = None
) -> tuple[Rows, np.ndarray]:
    """Every row in the table's order, and whether each is blank."""
    actors = Distinct("actor", [*(plan.roles.get(role, "''") for role in ACTOR_ROLES), *plan.attributes.values()])
    events = Distinct("event", [plan.roles.get(role, "''") for role in EVENT_ROLES])
    inner = table.select(f"*, {plan.time} AS time")
    query = f"""SELECT {actors.sql}, {events.sql}, coalesce(time, {times.UNREADABLE}) AS time,
        CASE WHEN time IS NULL THEN {plan.roles.get("time", "NULL::VARCHAR")} END AS spelled,
        CASE WHEN time IS NULL THEN {plan.blank} ELSE false END AS blank FROM ({inner})"""
    kept = []
    reader = database.sql(query, params=table.parameters).to_arrow_reader(BATCH_ROWS)
    for batch in reader:
        actors.add(batch)
        events.add(batch)
        kept.append(pa.concat_batches([batch.select(REST)]))  # a copy, as a view would keep the whole batch alive
    rest = pa.Table.from_batches(kept, pa.schema(map(reader.schema.field, REST)))
    time, spelled = np.require(rest["time"].to_numpy(), requirements="W"), rest["spelled"]
    waiting = spelled.is_valid().to_numpy()
    times.complete(time, waiting, spelled.drop_null().combine_chunks(), table.name, database, day_first)
    actor, (visitor, session, *attributes) = actors.finish()
    event, described = events.finish()
    rows = Rows(
        actors={"visitor": visitor if "visitor" in plan.roles else session, "session": session},
        attributes=dict(zip(plan.attributes, attributes, strict=True)),
        events=dict(zip(EVENT_ROLES, described, strict=True)),
        actor=actor,
        event=event,
        time=time,
    )
    return rows, rest["blank"].to_numpy()
