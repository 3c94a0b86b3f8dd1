"""What a format hands to the reader: rows that DuckDB can scan, under the source's own column names."""

import glob
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd
from duckdb import DuckDBPyConnection

IsKnown = Callable[[str], bool]  # whether a column of this name would be given a role


class Skip(NamedTuple):
    """Rows left out for one reason, and the place of the first."""

    reason: str
    rows: int
    example: str
    places: Sequence[str] = ()  # of each row from the first on, as far as they are known
    file: str = ""


@dataclass(frozen=True)
class File:
    """A file under the user's name for it. `path` may be an unpacked copy; further copies go in `scratch`."""

    name: str
    path: Path
    scratch: Path
    holds: str = "events"  # as messages call its rows
    encoding: str | None = None  # of its text, where the user named one
    log_format: str | None = None  # nginx's or Apache's, where the user gave one

    @property
    def pattern(self) -> str:
        """The path for DuckDB, which takes every path for a glob."""
        return glob.escape(str(self.path.absolute()))


def by_number(row: int) -> str:
    return f"row {row + 1}"


@dataclass(frozen=True)
class Table:
    """The columns are called c0, c1 ... in SQL and paths are parameters, so a user's names never become SQL."""

    name: str
    columns: Sequence[str]
    source: str  # a table function or a view
    parameters: Mapping[str, Any] = field(default_factory=dict)
    place: Callable[[int], str] = by_number  # where the scan's nth row is in the file
    rejects: Callable[[], list[Skip]] = list  # the rows that the last scan left out
    blank_reason: str = ""  # why a row with no values is counted; without a reason it is only spacing
    roles: Mapping[str, str] = field(default_factory=dict)  # the column of each role that the format knows itself
    sides: Mapping[str, pd.DataFrame] = field(default_factory=dict)  # a server log's `clients` and `fetches`

    def select(self, expressions: str) -> str:
        aliases = ", ".join(f"c{i}" for i in range(len(self.columns)))
        return f"SELECT {expressions} FROM {self.source} AS source({aliases})"

    def kinds(self, database: DuckDBPyConnection) -> list[str]:
        """DuckDB's type of each column."""
        return [kind for _, kind, *_ in database.execute(f"DESCRIBE {self.select('*')}", self.parameters).fetchall()]
