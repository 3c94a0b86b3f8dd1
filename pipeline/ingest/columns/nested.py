"""Fields by their paths, whether a table nests them, keeps them as JSON in a cell or has flattened them.

In SQL, `{context/page/url|url}` is the text of the first of these paths that has a value. The first path finds a
column such as `context.page.url` or `context_page_url`, or else looks inside the column `context`.
"""

import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import NamedTuple

from duckdb import DuckDBPyConnection

from clickscape.pipeline.ingest.columns.decimals import as_json
from clickscape.pipeline.ingest.columns.ids import NULL
from clickscape.pipeline.ingest.columns.roles import find
from clickscape.pipeline.ingest.table import Table

PATHS = re.compile(r"\{([^{}]+)\}")
DOTTED = re.compile(r"[\w$@ :\[\]-]+(?:\.[\w$@ :\[\]-]+)+")  # no quotes or braces, as a path is written into SQL


class KeyValueList(NamedTuple):
    """A column that lists its fields as objects, each with a name and a value."""

    shape: dict  # of one entry, as DuckDB's `from_json` takes it
    key: str
    value: str  # SQL for the text of `entry`


GA4_VALUES = ("string_value", "int_value", "double_value", "float_value")
KEY_VALUE_LISTS = {
    "event_params": KeyValueList(
        {"key": "VARCHAR", "value": dict.fromkeys(GA4_VALUES, "VARCHAR")},
        "key",
        f"coalesce({', '.join(f'entry.value.{name}' for name in GA4_VALUES)})",
    ),
    "props": KeyValueList({"name": "VARCHAR", "value": "VARCHAR"}, "name", "entry.value"),
}


def has_path(table: Table, paths: str) -> bool:
    """Whether the table has a column that may hold one of these paths."""
    return any(_located(table, path) for path in paths.split("|"))


def can_fill(table: Table, sql: str) -> bool:
    """Return whether the table may hold any of the {paths} in an SQL expression."""
    return any(has_path(table, paths) for paths in PATHS.findall(sql))


def with_columns(table: Table, columns: Mapping[str, str], database: DuckDBPyConnection) -> Table:
    """Return the table with `columns` added, each a name and SQL with {paths}. Each nested column is parsed once."""
    inside = _nested_paths(table, columns.values())
    kinds = table.kinds(database)
    parsed = [f"{_values(table, at, kinds[at], paths)} AS inside{at}" for at, paths in inside.items()]
    own = [f"c{i}" for i in range(len(table.columns))]
    added = [PATHS.sub(lambda paths: _first(table, paths[1], inside), sql) for sql in columns.values()]
    source = f"(SELECT {', '.join(own + added)} FROM ({table.select(', '.join(own + parsed))}))"
    return replace(table, columns=[*table.columns, *columns], source=source)


def with_paths(table: Table, names: Iterable[str], database: DuckDBPyConnection) -> Table:
    """Return the table with a column for each name, such as `user.id`, that is a path into one of its columns."""
    paths = {name: name.replace(".", "/") for name in names if DOTTED.fullmatch(name) and find(table, name) is None}
    columns = {name: f"{{{path}}}" for name, path in paths.items() if has_path(table, path)}
    return with_columns(table, columns, database) if columns else table


def _located(table: Table, path: str) -> tuple[int, str] | None:
    """Return the index of the column that holds a path, and the rest of the path within it."""
    steps = path.split("/")
    for depth in range(len(steps), 0, -1):
        if (at := find(table, ".".join(steps[:depth]))) is not None:
            return at, "/".join(steps[depth:])
    return None


def _nested_paths(table: Table, expressions: Iterable[str]) -> dict[int, list[str]]:
    inside: dict[int, list[str]] = {}
    paths = [path for sql in expressions for paths in PATHS.findall(sql) for path in paths.split("|")]
    for at, rest in dict.fromkeys(filter(None, (_located(table, path) for path in paths))):
        if rest:
            inside.setdefault(at, []).append(rest)
    return inside


def _first(table: Table, paths: str, inside: dict[int, list[str]]) -> str:
    places = filter(None, (_located(table, path) for path in paths.split("|")))
    texts = [f"inside{at}[{inside[at].index(rest) + 1}]" if rest else _whole(f"c{at}") for at, rest in places]
    return "coalesce(" + "".join(f"nullif(nullif({text}, '{NULL}'), ''), " for text in texts) + "NULL::VARCHAR)"


def _whole(column: str) -> str:
    """SQL for a column's text. A gap turns whole numbers into floats, whose ".0" is not the vendor's."""
    return rf"if(typeof({column}) = 'DOUBLE', regexp_replace({column}::VARCHAR, '\.0$', ''), {column}::VARCHAR)"


def _values(table: Table, at: int, kind: str, paths: list[str]) -> str:
    """SQL for a list with the text at each path in a column."""
    name = next((name for name in KEY_VALUE_LISTS if find(table, name) == at), None)
    document = as_json(f"c{at}", kind)
    if name is None:
        return f"json_extract_string({document}, {[f'/{path}' for path in paths]})"
    pairs = KEY_VALUE_LISTS[name]
    if kind == "VARCHAR":  # BigQuery's console wraps the list in an object when it saves a CSV
        document = f"if(c{at} ^@ '[', {document}, {document} -> '{name}')"
    entries = f"from_json({document}, '{json.dumps([pairs.shape])}')"
    found = f"list_filter(entries, lambda entry: entry.{pairs.key} = '{{}}')".format
    values = ", ".join(f"list_transform({found(path)}, lambda entry: {pairs.value})[1]" for path in paths)
    return f"list_transform([{entries}], lambda entries: [{values}])[1]"
