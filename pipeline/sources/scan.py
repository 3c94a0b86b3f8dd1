"""Stream a table once, and keep a few numbers for each row and the text of each distinct row."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from duckdb import DuckDBPyConnection

from clickscape.pipeline.sources import times
from clickscape.pipeline.sources.plan import Plan
from clickscape.pipeline.sources.table import Table

BATCH_ROWS = 32_768  # few enough that a batch's text takes some 10 MB, enough that Python's share is small
ACTOR_ROLES = ("visitor", "session")
EVENT_ROLES = ("event", "name", "url", "title", "selector", "value")


@dataclass(frozen=True)
class Rows:
    """Rows of a source. Text is trimmed, and empty where unknown."""

    actors: pd.DataFrame  # distinct visitor, session and attributes together: a column for each of ACTOR_ROLES
    attributes: pd.DataFrame  # the same rows: a column for each possible attribute
    events: pd.DataFrame  # distinct events: a column for each of EVENT_ROLES
    actor: np.ndarray  # (rows,) int32 row of `actors`
    event: np.ndarray  # (rows,) int32 row of `events`
    time: np.ndarray  # (rows,) int64 microseconds, or times.UNREADABLE


class Distinct:
    """Numbers the distinct rows of some columns in a stream.

    Rows are told apart by a 64-bit hash: with a million distinct rows, two collide once in 30 million reads.
    """

    def __init__(self, name: str, expressions: list[str]) -> None:
        self.key = name
        self.columns = {f"{name}{i}": sql for i, sql in enumerate(expressions)}
        self.hashes = np.empty(0, np.uint64)  # sorted
        self.numbers = np.empty(0, np.int32)  # of each hash
        self.codes = [np.empty(0, np.int32)]
        self.rows = [pa.table({column: pa.array([], pa.string()) for column in self.columns})]

    @property
    def sql(self) -> str:
        named = ", ".join(f"{sql} AS {column}" for column, sql in self.columns.items())
        return f"{named}, hash({', '.join(self.columns.values())}) AS {self.key}"

    def add(self, batch: pa.RecordBatch) -> None:
        code, hashes = pd.factorize(batch[self.key].to_numpy(), sort=True)
        at = np.searchsorted(self.hashes, hashes)
        new = np.searchsorted(self.hashes, hashes, side="right") == at
        example = np.empty(len(hashes), np.intp)
        example[code] = np.arange(len(code))
        self.rows.append(pa.table(batch.select(list(self.columns)).take(example[new])))
        self.numbers = np.insert(self.numbers, at[new], len(self.numbers) + np.arange(new.sum()))
        self.hashes = np.insert(self.hashes, at[new], hashes[new])
        self.codes.append(self.numbers[at + np.cumsum(new) - new][code])

    def frame(self, names: list[str]) -> pd.DataFrame:
        columns = [pc.utf8_trim_whitespace(column.fill_null("")) for column in pa.concat_tables(self.rows).columns]
        return pa.table(columns, names=names).to_pandas()


def scan(table: Table, plan: Plan, database: DuckDBPyConnection) -> tuple[Rows, np.ndarray]:
    """Every row in the table's order, and whether each is blank."""
    actors = Distinct("actor", [*(plan.roles.get(role, "''") for role in ACTOR_ROLES), *plan.attributes.values()])
    events = Distinct("event", [plan.roles.get(role, "''") for role in EVENT_ROLES])
    inner = table.select(f"*, {plan.time} AS time")
    query = f"""SELECT {actors.sql}, {events.sql}, coalesce(time, {times.UNREADABLE}) AS time,
        CASE WHEN time IS NULL THEN {plan.roles["time"]} END AS spelled,
        CASE WHEN time IS NULL THEN {plan.blank} ELSE false END AS blank FROM ({inner})"""
    kept = []
    reader = database.sql(query, params=table.parameters).to_arrow_reader(BATCH_ROWS)
    for batch in reader:
        actors.add(batch)
        events.add(batch)
        kept.append(batch.select(["time", "spelled", "blank"]))
    rest = pa.Table.from_batches(kept, pa.schema(map(reader.schema.field, ["time", "spelled", "blank"])))
    time, spelled = np.require(rest["time"].to_numpy(), requirements="W"), rest["spelled"]
    times.complete(time, spelled.is_valid().to_numpy(), spelled.drop_null().combine_chunks(), table.name, database)
    who = actors.frame([*ACTOR_ROLES, *plan.attributes])
    rows = Rows(
        actors=who.iloc[:, : len(ACTOR_ROLES)],
        attributes=who.iloc[:, len(ACTOR_ROLES) :],
        events=events.frame(list(EVENT_ROLES)),
        actor=np.concatenate(actors.codes),
        event=np.concatenate(events.codes),
        time=time,
    )
    return rows, rest["blank"].to_numpy()
