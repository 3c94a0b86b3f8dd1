"""Decide from a table's names and first rows what to take from each column."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import pandas as pd
from duckdb import DuckDBPyConnection

from clickscape.pipeline.errors import NoEvents
from clickscape.pipeline.ingest.columns import roles, times
from clickscape.pipeline.ingest.columns.attributes import could_be_attribute
from clickscape.pipeline.ingest.table import Table

SAMPLE_ROWS = 2048  # one DuckDB vector: enough to rule out ids and counters as attributes


@dataclass(frozen=True)
class Plan:
    """The SQL expressions that take each event's fields from a table's columns."""

    roles: dict[str, str]  # the text of each role that the table has
    attributes: dict[str, str]  # the text of each column that may prove an attribute, by its name
    time: str  # see `times.quick`
    blank: str  # whether the row has no values
    texts: list[str]  # the text of every column
    places: dict[int, str]  # the role of each column that has one, by its number


def make_plan(
    table: Table, chosen: Mapping[str, str], database: DuckDBPyConnection, attributes: Sequence[str] | None = None
) -> Plan:
    """Plan how to read a table. It may lack a needed role: see `roles.check_needed`.

    `chosen` maps roles to the columns that the user named. `attributes` are guessed if they are None.
    """
    if not table.columns:
        raise no_events(table)
    kinds = table.kinds(database)
    texts = [_text(f"c{i}", kind) for i, kind in enumerate(kinds)]
    query = table.select(", ".join(f"{text} AS t{i}" for i, text in enumerate(texts)))
    rows = database.sql(f"{query} LIMIT {SAMPLE_ROWS}", params=table.parameters).to_arrow_table().to_pandas()
    sample = [rows[name].dropna().astype("str") for name in rows]
    present = {role: name for role, name in chosen.items() if not name or roles.find(table, name) is not None}
    found = roles.assign(table, {**chosen, **table.roles, **present}, sample)
    fields = {role: texts[i] for role, i in found.items()}
    if "time" in found and (day := _day_column(table, sample[found["time"]])) is not None:
        fields["time"] = f"({texts[day]} || ' ' || {fields['time']})"
    scalar = [i for i, values in enumerate(sample) if i in found.values() or not values.str.match(r"[\[{]").any()]
    spare = [i for i in scalar if i not in found.values() and not roles.is_known({}, table.columns[i])]
    guessed = [table.columns[i] for i in spare if table.columns[i] and could_be_attribute(sample[i])]
    plain = {table.columns[i]: i for i in scalar}  # a vendor's attribute may share the name of a nested column
    kept = {name: plain.get(name, roles.find(table, name)) for name in (guessed if attributes is None else attributes)}
    return Plan(
        roles=fields,
        attributes={name: texts[i] for name, i in kept.items() if i is not None},
        time=_time(fields, texts, kinds),
        blank=" AND ".join(f"coalesce(trim({texts[i]}), '') = ''" for i in scalar) or "false",
        texts=texts,
        places={i: role for role, i in found.items()},
    )


def no_events(table: Table) -> NoEvents:
    cause = "a header but no rows" if table.columns else "no events"
    return NoEvents(f"{table.name} has {cause}. Export a period that has events.", table.name, "no rows")


def _text(column: str, kind: str) -> str:
    """SQL for a column as text. A gap turns a column of whole numbers into floats, whose ".0" is not the user's."""
    if kind in ("FLOAT", "DOUBLE") or kind.startswith("DECIMAL"):
        whole = f"CASE WHEN {column} = trunc({column}) THEN try_cast({column} AS HUGEINT)::VARCHAR END"
        return f"coalesce({whole}, nullif({column}::VARCHAR, 'nan'))"
    return f"({column}::VARCHAR)"


def _time(fields: Mapping[str, str], texts: list[str], kinds: list[str]) -> str:
    """SQL for a row's time or, in a table that has none, for its order."""
    if "time" not in fields:
        return f"try_cast({fields.get('order', 'NULL')} AS BIGINT)"
    typed = {text: (f"c{i}", kinds[i]) for i, text in enumerate(texts)}
    return times.quick(*typed.get(fields["time"], ("", "VARCHAR")), fields["time"])


def _day_column(table: Table, time: pd.Series) -> int | None:
    """The column with the date, where the time column has only the time of day."""
    if not time.str.match(r"\s*\d\d?:\d\d").any():
        return None
    return next((i for name in ("date", "event_date", "day") if (i := roles.find(table, name)) is not None), None)
