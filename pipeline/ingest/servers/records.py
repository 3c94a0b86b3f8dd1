"""Server logs that come as tables or JSON records, whose fields have names."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import reduce
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from duckdb import DuckDBPyConnection

from clickscape.pipeline.ingest.columns import roles
from clickscape.pipeline.ingest.columns.nested import has_path, with_columns
from clickscape.pipeline.ingest.servers.addresses import entries
from clickscape.pipeline.ingest.servers.fields import NAMES, is_enough
from clickscape.pipeline.ingest.servers.requests import as_events
from clickscape.pipeline.ingest.table import Table

SAMPLE_ROWS = 2048  # one DuckDB vector
STREAMED_ROWS = 2**16  # as many as a block of lines has
OWN_IDS = ("visitor", "session")
SIGNS = {"status": r"[1-5]\d\d", "method": r"[A-Z]{3,8}", "request": r"[A-Z]+ .*", "agent": r".*/.*"}  # of a request


def with_requests_read(table: Table, chosen: Mapping[str, str], database: DuckDBPyConnection, scratch: Path) -> Table:
    """Return the events of a table of requests, and any other table as it is.

    A table is one of requests if it has addresses, times, URLs and some sign of HTTP, and no ids of its own.
    """
    paths = {field: [name for name in names.split() if has_path(table, name)] for field, names in NAMES.items()}
    named = {role: chosen[role] for role in ("time", "url") if chosen.get(role) in table.columns}
    texts = {field: _text(field, names) for field, names in paths.items() if names}
    texts |= {role: f"c{table.columns.index(name)}::VARCHAR" for role, name in named.items()}
    if table.roles or any(map(chosen.get, OWN_IDS)) or not is_enough(set(texts)):
        return table
    ids = [name for role in OWN_IDS if role not in chosen for name in roles.NAMES[role].split()]
    wide = with_columns(table, texts | {"id": "{" + "|".join(ids) + "}"}, database)
    query = wide.select(", ".join(f'c{i} AS "{name}"' for i, name in enumerate([*texts, "id"], len(table.columns))))
    sample = database.sql(f"{query} LIMIT {SAMPLE_ROWS}", params=table.parameters).to_arrow_table().to_pandas()
    values = {name: column.dropna().astype("str").loc[lambda v: ~v.isin(["", "-"])] for name, column in sample.items()}
    signs = {name for name, sign in SIGNS.items() if name in values and values[name].str.fullmatch(sign).mean() > 0.5}
    if not signs or not _has_addresses(values) or (len(values["id"]) and not has_path(table, "request/remote_ip")):
        return table
    fields = [name for name in texts if name in signs or name in ("agent", "status") or name not in SIGNS]
    if not is_enough(set(fields)):
        return table

    def batches() -> Iterator[pa.Table]:
        first = 0
        for batch in database.sql(query, params=table.parameters).to_arrow_reader(STREAMED_ROWS):
            rows = np.arange(first, first := first + len(batch))
            is_blank = reduce(pc.and_, (batch[name].is_null() for name in fields if name != "forwarded"))
            fault = pc.if_else(is_blank, table.blank_reason, "")
            yield pa.table({name: batch[name] for name in fields} | {"row": rows, "fault": fault})

    events = as_events(table, batches(), database, scratch)
    return replace(
        events,
        columns=[named.get(name, name) for name in events.columns],
        roles={**events.roles, **named},
        rejects=lambda: [*table.rejects(), *events.rejects()],
    )


def _text(field: str, names: list[str]) -> str:
    """SQL for the first of these fields that has a value, or for all the forwarding headers as one list."""
    if field == "forwarded":
        return "concat_ws(',', " + ", ".join(f"{{{name}}}" for name in names) + ")"
    return "{" + "|".join(names) + "}"


def _has_addresses(values: Mapping[str, pd.Series]) -> bool:
    return any(values[name].map(entries).map(bool).mean() > 0.5 for name in ("peer", "forwarded") if name in values)
