"""Records that each hold a list of events, such as a row for each session."""

from dataclasses import replace

import numpy as np
from duckdb import DuckDBPyConnection

from clickscape.pipeline.ingest.columns.decimals import as_json
from clickscape.pipeline.ingest.columns.roles import FOLDED, fold, named
from clickscape.pipeline.ingest.table import Table

LIST_NAME = "events"
MATOMO_LIST = "actionDetails"  # beside it, `events` is a count
OWN_ROLES = ("time", "event", "name", "url", "item")  # where events have their own, the record's is about the session


def one_row_each(table: Table, database: DuckDBPyConnection) -> Table:
    """Unnest a column `events`, if there is one, into a row for each event, followed by its record's columns."""
    at = next(iter(named(table, (MATOMO_LIST, LIST_NAME))), None)
    if at is None:
        return table
    events = f"""from_json({as_json(f"c{at}", table.kinds(database)[at])}, '["JSON"]')"""
    listed = table.select(f"json_keys(unnest({events})) AS keys")
    found = database.execute(f"SELECT keys FROM ({listed}) GROUP BY 1 ORDER BY count(*) DESC, 1", table.parameters)
    keys = list(dict.fromkeys(key for (some,) in found.fetchall() for key in some or ()))
    own = [role for role in OWN_ROLES if any(fold(key) in FOLDED[role] for key in keys)]
    if not {"event", "url", "item"} & set(own):
        return table
    replaced = {name for role in own for name in FOLDED[role]}
    kept = [i for i, name in enumerate(table.columns) if i != at and fold(name) not in replaced]
    # A record with no events keeps a row, so that it is counted.
    rows = table.select(f"*, unnest(if(len({events}) > 0, {events}, [NULL])) AS event")
    columns = [f"texts[{i + 1}]" for i in range(len(keys))] + [f"c{i}" for i in kept]
    pointers = ["/" + key.replace("~", "~0").replace("/", "~1") for key in keys]
    texts = f"SELECT *, json_extract_string(event, $pointers::VARCHAR[]) AS texts FROM ({rows})"
    if table.bundle:
        lengths = database.execute(table.select(f"greatest(len({events}), 1) AS rows"), table.parameters).fetchnumpy()
        table = replace(table, bundle=table.bundle.multiplied(np.asarray(lengths["rows"])))
    return replace(
        table,
        columns=[*keys, *(table.columns[i] for i in kept)],
        source=f"(SELECT {', '.join(columns)} FROM ({texts}))",
        parameters={**table.parameters, "pointers": pointers},
        place=table.members.counted("event"),
    )
