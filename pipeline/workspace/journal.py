"""Changes to the tables of the notes that can be taken back.

Such a table's primary key starts with `dataset`. A *cell* is the rest of a row's key and then a column's name, as in
`("label", "visitor-7", "value")`. A cell that is "" or 0 is blank, and a row of blank cells is not kept.
"""

import json
import secrets
import sqlite3
import zlib
from collections.abc import Collection, Mapping
from typing import NamedTuple

from clickscape.pipeline.errors import InputError

Cells = Mapping[tuple[str, ...], str | int]
KEPT = 100  # changes to a dataset that can still be undone
SCHEMA = """
CREATE TABLE IF NOT EXISTS changes (
    dataset TEXT NOT NULL, id TEXT NOT NULL, target TEXT NOT NULL,
    cells BLOB NOT NULL  -- [cell, before, after] for each, as compressed JSON
);
"""


class Change(NamedTuple):
    """How many cells were filled in, overwritten and blanked. `id` undoes it, and is empty if nothing changed."""

    id: str = ""
    added: int = 0
    replaced: int = 0
    removed: int = 0

    @property
    def touched(self) -> int:
        return self.added + self.replaced + self.removed


def record(database: sqlite3.Connection, dataset: str, table: str, cells: Cells) -> Change:
    """Write some cells, and keep what they held. The other cells of their rows stay as they are."""
    database.execute("BEGIN IMMEDIATE")
    changed = _write(database, dataset, table, cells)
    if not changed:
        return Change()
    identifier = secrets.token_hex(6)
    packed = zlib.compress(json.dumps(changed).encode())
    database.execute("INSERT INTO changes VALUES (?, ?, ?, ?)", (dataset, identifier, table, packed))
    old = "SELECT rowid FROM changes WHERE dataset = ? ORDER BY rowid DESC LIMIT -1 OFFSET ?"
    database.execute(f"DELETE FROM changes WHERE rowid IN ({old})", (dataset, KEPT))
    added, removed = (sum(not each[side] for each in changed) for side in (1, 2))
    return Change(identifier, added, len(changed) - added - removed, removed)


def undo(database: sqlite3.Connection, dataset: str, change: str) -> int:
    """Put back what a change overwrote, but not where someone has written since. Says how many cells that was."""
    query = "DELETE FROM changes WHERE dataset = ? AND id = ? RETURNING target, cells"
    found = database.execute(query, (dataset, change)).fetchall()
    if not found:
        raise InputError("This has been undone already, or is too far back.")
    table, changed = found[0][0], json.loads(zlib.decompress(found[0][1]))
    before, after = ({tuple(each[0]): each[side] for each in changed} for side in (1, 2))
    return len(_write(database, dataset, table, before, only_if=after))


def erase_rows(database: sqlite3.Connection, table: str, keys: Collection[str]) -> None:
    """Remove the rows that have these values in the column `key` from every dataset, and the changes to them."""
    database.executemany(f"DELETE FROM {table} WHERE key = ?", ((key,) for key in keys))
    for change, cells in database.execute("SELECT id, cells FROM changes WHERE target = ?", (table,)).fetchall():
        if any(cell[0] in keys for cell, _, _ in json.loads(zlib.decompress(cells))):
            database.execute("DELETE FROM changes WHERE id = ?", (change,))


def _write(
    database: sqlite3.Connection, dataset: str, table: str, cells: Cells, only_if: Cells | None = None
) -> list[tuple[tuple[str, ...], str | int, str | int]]:
    """Gives each cell that it changed, with its value before and after."""
    columns = database.execute("SELECT name, type, pk FROM pragma_table_info(?)", (table,)).fetchall()[1:]
    keys = [name for name, _, in_key in columns if in_key]
    blanks = {name: "" if kind == "TEXT" else 0 for name, kind, in_key in columns if not in_key}
    names = ", ".join([*keys, *blanks])
    stored = database.execute(f"SELECT {names} FROM {table} WHERE dataset = ?", (dataset,))
    rows = {row[: len(keys)]: dict(zip(blanks, row[len(keys) :], strict=True)) for row in stored}
    changed = []
    for cell, value in cells.items():
        row, column = rows.setdefault(cell[:-1], dict(blanks)), cell[-1]
        if row[column] != value and (only_if is None or row[column] == only_if[cell]):
            changed.append((cell, row[column], value))
            row[column] = value
    touched = {cell[:-1] for cell, _, _ in changed}
    matching = " AND ".join(f"{name} = ?" for name in ("dataset", *keys))
    database.executemany(f"DELETE FROM {table} WHERE {matching}", ((dataset, *key) for key in touched))
    filled = ((dataset, *key, *rows[key].values()) for key in touched if any(rows[key].values()))
    database.executemany(f"INSERT INTO {table} (dataset, {names}) VALUES (?{', ?' * len(columns)})", filled)
    return changed
