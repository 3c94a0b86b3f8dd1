"""Make an analytics tool's export a plain table, with a row for each event and a column for each role."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
from duckdb import DuckDBPyConnection

from clickscape.pipeline.ingest.columns import traffic
from clickscape.pipeline.ingest.columns.event_lists import one_row_each
from clickscape.pipeline.ingest.columns.ids import NOBODY
from clickscape.pipeline.ingest.columns.nested import PATHS, can_fill, has_path, with_columns, with_paths
from clickscape.pipeline.ingest.columns.roles import FOLDED, KNOWN, find, fold, is_known, named
from clickscape.pipeline.ingest.columns.vendors import TABLE, VENDORS, Vendor
from clickscape.pipeline.ingest.table import Table

MARKED_ROWS = 2048  # one DuckDB vector: a vendor's marks are on nearly every row
TABLE_WORDS = {word for vendor in VENDORS.values() for word in vendor.tables}
REFERRER = "{referrer|referer|page_referrer|referrer_url|http_referer|referrer_domain|referring_domain}"


def flattened(table: Table, database: DuckDBPyConnection) -> Table:
    """Return the table with its lists of events unnested, and a known vendor's nested fields as columns."""
    table = one_row_each(table, database)
    for name, vendor in VENDORS.items():
        if _is_from_vendor(table, vendor, database):
            return _with_fields(_without_repeats(table, vendor, database), name, vendor, database)
    return _with_plain_fields(table, database)


def table_words(name: str) -> tuple[str, ...]:
    """The words in a file's name by which some vendor tells what its rows are."""
    return tuple(word for word in re.findall("[a-z]+", name.lower()) if word in TABLE_WORDS)


def _with_plain_fields(table: Table, database: DuckDBPyConnection) -> Table:
    """Add the nested fields that have a role's name, such as `user.id`, and the traffic source if there is one."""
    names = [fold(name) for name in table.columns]
    likely = [i for i, name in enumerate(names) if name and any(known.startswith(name) for known in KNOWN)]
    if not likely:
        return table
    first = table.select(", ".join(f"c{i}::VARCHAR AS t{i}, try_cast(c{i} AS JSON) AS j{i}" for i in likely))
    asked = ", ".join(
        f"list_distinct(flatten(list(json_keys(j{i})))), bool_or(contains(t{i}, 'utm_source='))" for i in likely
    )
    found = database.execute(f"SELECT {asked} FROM ({first} LIMIT {MARKED_ROWS})", table.parameters).fetchall()[0]
    paths = [f"{table.columns[i]}.{key}" for i, keys in zip(likely, found[::2], strict=True) for key in keys or ()]
    table = with_paths(table, sorted(path for path in paths if is_known({}, path)), database)
    if named(table, (traffic.SOURCE, "traffic_source")) or not (can_fill(table, REFERRER) or any(found[1::2])):
        return table
    url = "{" + "|".join(["url/full", *FOLDED["url"]]) + "}"
    both = with_columns(table, {"referrer": REFERRER, "url": url}, database)
    query = both.select(", ".join(f"c{len(table.columns) + i}::VARCHAR" for i in range(2)))
    rows = database.execute(f"{query} LIMIT {MARKED_ROWS}", table.parameters).df().astype("str")
    referrers, urls = rows.iloc[:, 0], rows.iloc[:, 1]
    if table.sides:  # in a server's log, a URL's host may be any name for the site
        urls = urls.str.replace(r"^https?://[^/]*", "", regex=True)
    site = traffic.own_host(referrers, urls)
    source = traffic.source("{utm_source|referrer_source}", REFERRER, url, site)
    return with_columns(table, {traffic.SOURCE: source}, database)


def _is_from_vendor(table: Table, vendor: Vendor, database: DuckDBPyConnection) -> bool:
    if not all(has_path(table, mark) for mark in vendor.marks):
        return False
    marked = with_columns(table, {mark: f"{{{mark}}}" for mark in vendor.marks}, database)
    marks = marked.select(", ".join(f"c{i}" for i in range(len(table.columns), len(marked.columns))))
    query = f"SELECT count(COLUMNS(*)) FROM ({marks} LIMIT {MARKED_ROWS})"
    return all(database.execute(query, table.parameters).fetchall()[0])


def _with_fields(table: Table, name: str, vendor: Vendor, database: DuckDBPyConnection) -> Table:
    kind = next((word for word in reversed(table_words(table.name)) if word in vendor.tables), "")
    fields = {role: sql.replace(TABLE, f"'{kind}'") for role, sql in vendor.roles.items() if can_fill(table, sql)}
    if "visitor" in fields and _is_never_filled(table, fields["visitor"], database):
        fields["visitor"] = f"'{NOBODY}'"
    roles = {role: f"{role} ({name})" for role in fields}
    columns = {roles[role]: sql for role, sql in fields.items()}
    for label, sql in vendor.attributes.items():
        if find(table, label) is None and _is_nested(table, sql):
            columns[label] = sql
    table = with_columns(table, columns, database)
    typed = named(table, vendor.typed)
    names = [f"{column} (search text)" if i in typed else column for i, column in enumerate(table.columns)]
    return replace(table, columns=names, roles=roles)


def _is_nested(table: Table, sql: str) -> bool:
    """Return whether an attribute exists only nested. One with a column of its own would otherwise appear twice."""
    paths = plain[1].split("|") if (plain := PATHS.fullmatch(sql)) else []
    return can_fill(table, sql) and all(find(table, path) is None for path in paths)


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
    kept, dropped = np.flatnonzero(~repeated), np.flatnonzero(repeated)
    _, firsts, counts = np.unique(table.members.file_of(dropped), return_index=True, return_counts=True)
    skips = [table.skip("repeated event", int(n), int(row)) for n, row in zip(counts, dropped[firsts], strict=True)]
    return replace(
        table,
        source=f"(SELECT * EXCLUDE repeated FROM ({table.select('*')}) POSITIONAL JOIN repeats WHERE NOT repeated)",
        place=lambda row: table.place(int(kept[row])),
        rejects=lambda: [*table.rejects(), *skips],
        bundle=table.bundle and table.bundle.multiplied(~repeated),
    )
