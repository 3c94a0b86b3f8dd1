"""What a format hands to the reader: rows that DuckDB can scan, under the source's own column names."""

import glob
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from duckdb import DuckDBPyConnection

IsKnown = Callable[[str], bool]  # whether a column of this name would be given a role


class Skip(NamedTuple):
    """Rows left out for one reason, and the place of the first."""

    reason: str
    rows: int
    example: str
    places: Sequence[str] = ()  # of each row from the first on, as far as they are known
    file: str = ""  # its name; that of the table, if it is left empty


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
class Members:
    """The files that a table is made of, end to end."""

    names: Sequence[str]
    starts: np.ndarray  # (files,) the number of each one's first row

    def file_of(self, rows: Any) -> Any:
        """The number of each row's file."""
        return self.starts.searchsorted(rows, "right") - 1

    def by_file(self, place: Callable[[int, int], str]) -> Callable[[int], str]:
        """Turn a function of a file's number and a row of that file into one of the table's rows."""
        return lambda row: place(file := self.file_of(row), row - int(self.starts[file]))

    def counted(self, unit: str) -> Callable[[int], str]:
        """A function that calls the first row of each file, say, `line 1`."""
        return self.by_file(lambda _, row: f"{unit} {row + 1}")

    def multiplied(self, times: np.ndarray) -> "Members":
        """The members once each row has become some number of rows, which may be none."""
        return Members(self.names, np.concatenate([[0], np.cumsum(times)])[self.starts])

    @staticmethod
    def of(files: Sequence[File], lengths: Sequence[int]) -> "Members":
        return Members([file.name for file in files], np.cumsum([0, *lengths[:-1]]))


@dataclass(frozen=True)
class Table:
    """The columns are called c0, c1 ... in SQL and paths are parameters, so a user's names never become SQL."""

    name: str
    columns: Sequence[str]
    source: str  # a table function or a view
    parameters: Mapping[str, Any] = field(default_factory=dict)
    place: Callable[[int], str] = by_number  # where the scan's nth row is in its file
    rejects: Callable[[], list[Skip]] = list  # the rows that the last scan left out
    blank_reason: str = ""  # why a row with no values is counted; without a reason it is only spacing
    roles: Mapping[str, str] = field(default_factory=dict)  # the column of each role that the format knows itself
    sides: Mapping[str, pd.DataFrame] = field(default_factory=dict)  # a server log's clients, fetches and hosts
    bundle: Members | None = None  # its files, if it has several

    @property
    def members(self) -> Members:
        return self.bundle or Members([self.name], np.zeros(1, np.int64))

    def skip(self, reason: str, rows: int, first: int) -> Skip:
        """Some rows of one file that are left out, from the row `first` on."""
        return Skip(reason, rows, self.place(first), file=self.members.names[self.members.file_of(first)])

    def select(self, expressions: str) -> str:
        aliases = ", ".join(f"c{i}" for i in range(len(self.columns)))
        return f"SELECT {expressions} FROM {self.source} AS source({aliases})"

    def kinds(self, database: DuckDBPyConnection) -> list[str]:
        """DuckDB's type of each column."""
        return [kind for _, kind, *_ in database.execute(f"DESCRIBE {self.select('*')}", self.parameters).fetchall()]
