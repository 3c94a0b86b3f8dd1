"""Make an analytics tool's export a plain table, with a row for each event and a column for each role."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
from duckdb import DuckDBPyConnection

from clickscape.pipeline.ingest.columns.event_lists import one_row_each
from clickscape.pipeline.ingest.columns.nested import can_fill, has_path, with_columns
from clickscape.pipeline.ingest.columns.roles import find
from clickscape.pipeline.ingest.columns.vendors import VENDORS, Vendor
from clickscape.pipeline.ingest.table import Skip, Table

MARKED_ROWS = 2048  # one DuckDB vector: a vendor's marks are on nearly every row
NOBODY = "anonymous"  # the one visitor of an export in which no event has an id


def flattened(table: Table, database: DuckDBPyConnection) -> Table:
    """Return the table with its lists of events unnested, and a known vendor's nested fields as columns."""
    table = one_row_each(table, database)
    for name, vendor in VENDORS.items():
        if _is_from_vendor(table, vendor, database):
            return _with_fields(_without_repeats(table, vendor, database), name, vendor, database)
    return table


def _is_from_vendor(table: Table, vendor: Vendor, database: DuckDBPyConnection) -> bool:
    if not all(has_path(table, mark) for mark in vendor.marks):
        return False
    marked = with_columns(table, {mark: f"{{{mark}}}" for mark in vendor.marks}, database)
    marks = marked.select(", ".join(f"c{i}" for i in range(len(table.columns), len(marked.columns))))
    query = f"SELECT count(COLUMNS(*)) FROM ({marks} LIMIT {MARKED_ROWS})"
    return all(database.execute(query, table.parameters).fetchall()[0])


def _with_fields(table: Table, name: str, vendor: Vendor, database: DuckDBPyConnection) -> Table:
    fields = {role: sql for role, sql in vendor.roles.items() if can_fill(table, sql)}
    if "visitor" in fields and _is_never_filled(table, fields["visitor"], database):
        fields["visitor"] = f"'{NOBODY}'"
    roles = {role: f"{role} ({name})" for role in fields}
    columns = {roles[role]: sql for role, sql in fields.items()}
    for label, sql in vendor.attributes.items():
        if find(table, label) is None and _is_nested(table, sql):
            columns[label] = sql
    return replace(with_columns(table, columns, database), roles=roles)


def _is_nested(table: Table, sql: str) -> bool:
    """Return whether an attribute exists only nested. One with a column of its own would otherwise appear twice."""
    return can_fill(table, sql) and all(find(table, path) is None for path in sql.strip("{}").split("|"))


def _is_never_filled(table: Table, sql: str, database: DuckDBPyConnection) -> bool:
    texts = with_columns(table, {"text": sql}, database).select(f"c{len(table.columns)} AS text")
    return not database.execute(f"FROM ({texts}) WHERE text IS NOT NULL LIMIT 1", table.parameters).fetchall()


def _without_repeats(table: Table, vendor: Vendor, database: DuckDBPyConnection) -> Table:
    """Drop duplicate events, keeping the first of each. One with no id of its own is never a duplicate."""
    if not vendor.identity:
        return table
    identity = f"c{len(table.columns)}"
    query = with_columns(table, {"identity": vendor.identity}, database).select(
        f"hash({identity}) AS key, {identity}[1] IS NOT NULL AS known"
    )
    found = database.execute(query, table.parameters).fetchnumpy()
    repeated = pd.Index(found["key"]).duplicated() & np.asarray(found["known"])
    if not repeated.any():
        return table
    database.register("repeats", pa.table({"repeated": repeated}))
    skip = Skip("repeated event", int(repeated.sum()), table.place(int(repeated.argmax())))
    return replace(
        table,
        source=f"(SELECT * EXCLUDE repeated FROM ({table.select('*')}) POSITIONAL JOIN repeats WHERE NOT repeated)",
        place=lambda row: table.place(int(np.flatnonzero(~repeated)[row])),
        rejects=lambda: [*table.rejects(), skip],
    )
