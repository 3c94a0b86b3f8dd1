"""Stream a table in chunks, and keep a few numbers for each row and each text once."""

from collections import defaultdict
from collections.abc import Iterator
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
from clickscape.pipeline.ingest.scanning.naming import named_actors
from clickscape.pipeline.ingest.table import Table

STREAMED_ROWS = 32_768  # few enough that their text takes some 10 MB, enough that Python's share is small
STREAMED_AHEAD = "96MB"  # with less, a thread that reads further down the file has to wait for the one before it
ACTOR_ROLES = ("visitor", "session", *ids.LINK_ROLES, "tie")  # events of one time are in the order of `tie`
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

    def take(self, rows: np.ndarray | slice) -> "Rows":
        return replace(self, actor=self.actor[rows], event=self.event[rows], time=self.time[rows])


class Chunk:
    """About a batch's worth of a table's rows, as they were streamed."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.texts = defaultdict[int, list[Coded]](list)  # by the number of their column
        self.rest: list[pa.RecordBatch] = []
        self.length = 0

    def add(self, streamed: pa.RecordBatch) -> None:
        for number, column in enumerate(streamed.drop_columns(REST).columns):
            coded = column.dictionary_encode(null_encoding="encode")
            self.texts[number].append((coded.indices.to_numpy(), coded.dictionary))
        self.rest.append(pa.concat_batches([streamed.select(REST)]))  # a copy, as a view would keep all columns alive
        self.length += len(streamed)

    def finish(self, clock: times.Clock) -> tuple[Rows, np.ndarray]:
        """Every row in the table's order, and whether each is blank."""
        rest = pa.Table.from_batches(self.rest)
        time, spelled = np.require(rest["time"].to_numpy(), requirements="W"), rest["spelled"]
        clock.complete(time, spelled.is_valid().to_numpy(), spelled.drop_null().combine_chunks())
        columns = [Texts.of_parts(self.texts.pop(number)).map(_trimmed) for number in range(len(self.texts))]
        acting, happening = _filled(self.plan, ACTOR_ROLES), _filled(self.plan, EVENT_ROLES)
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
    chunk = Chunk(plan)
    actors, events = ([plan.roles[role] for role in _filled(plan, roles)] for roles in (ACTOR_ROLES, EVENT_ROLES))
    texts = ", ".join(f"{sql} AS t{i}" for i, sql in enumerate([*actors, *plan.attributes.values(), *events]))
    inner = table.select(f"*, {plan.time} AS time")
    query = f"""SELECT {texts}, coalesce(time, {times.UNREADABLE}) AS time,
        CASE WHEN time IS NULL THEN {plan.roles.get("time", "NULL::VARCHAR")} END AS spelled,
        CASE WHEN time IS NULL THEN {plan.blank} ELSE false END AS blank FROM ({inner})"""
    database.execute(f"SET streaming_buffer_size = '{STREAMED_AHEAD}'")
    at_a_time = min(STREAMED_ROWS, batches.BATCH_EVENTS)
    for streamed in database.sql(query, params=table.parameters).to_arrow_reader(at_a_time):
        chunk.add(streamed)
        if chunk.length >= batches.BATCH_EVENTS:
            yield chunk
            chunk = Chunk(plan)
    if chunk.length:
        yield chunk
