"""What users give to profiles: histories, corrections and pruned categories. The cache never touches it."""

import io
import secrets
import sqlite3
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

from clickscape.pipeline.engine.cache import Cache
from clickscape.pipeline.engine.sqlite import transaction
from clickscape.pipeline.errors import InputError
from clickscape.pipeline.interests.profiles.browsing import Correction

# A `source` is the id of a history or of a dataset.
SCHEMA = """
PRAGMA secure_delete = ON;  -- a deleted history is overwritten, and not left in the file's free pages
CREATE TABLE IF NOT EXISTS histories (
    source TEXT PRIMARY KEY, name TEXT NOT NULL, simulated INTEGER NOT NULL, visits BLOB NOT NULL  -- as Parquet
);
CREATE TABLE IF NOT EXISTS corrections (
    url TEXT PRIMARY KEY, title TEXT NOT NULL, category TEXT NOT NULL, source TEXT NOT NULL
);
CREATE TABLE IF NOT EXISTS pruned (source TEXT NOT NULL, category TEXT NOT NULL, PRIMARY KEY (source, category));
CREATE TABLE IF NOT EXISTS cached (source TEXT NOT NULL, key TEXT NOT NULL, PRIMARY KEY (source, key));
"""
GONE = "This link is to a history that is not in this workspace."


@dataclass(frozen=True)
class KeptHistory:
    id: str
    name: str
    simulated: bool
    store: "ProfileStore" = field(repr=False, compare=False)


@dataclass(frozen=True)
class ProfileStore:
    """Each change is one transaction, on disk when it returns."""

    file: Path

    def histories(self) -> list[KeptHistory]:
        rows = self._execute("SELECT source, name, simulated FROM histories ORDER BY simulated, rowid")
        return [KeptHistory(source, name, bool(simulated), self) for source, name, simulated in rows]

    def history(self, source: str) -> KeptHistory:
        for kept in self.histories():
            if kept.id == source:
                return kept
        raise InputError(GONE)

    def visits(self, source: str) -> pd.DataFrame:
        for (packed,) in self._execute("SELECT visits FROM histories WHERE source = ?", source):
            return pd.read_parquet(io.BytesIO(packed))
        raise InputError(GONE)

    def add_history(self, name: str, visits: pd.DataFrame, simulated: bool = False) -> KeptHistory:
        """Every Chrome profile's file is called History, so a name that is taken gets a number."""
        taken = {kept.name for kept in self.histories()}
        names = (name, *(f"{name} ({number})" for number in range(2, len(taken) + 2)))
        kept = KeptHistory(secrets.token_hex(8), next(free for free in names if free not in taken), simulated, self)
        packed = visits[["time", "url", "title"]].to_parquet(index=False)
        self._execute("INSERT INTO histories VALUES (?, ?, ?, ?)", kept.id, kept.name, simulated, packed)
        return kept

    def note_cached(self, source: str, key: str) -> None:
        """A result under this key holds pages of the history, and has to go when that does."""
        self._execute("INSERT OR IGNORE INTO cached VALUES (?, ?)", source, key)

    def delete_history(self, source: str, cache: Cache) -> None:
        for (key,) in self._execute("SELECT key FROM cached WHERE source = ?", source):
            cache.forget(key)
        with self._open() as database:
            for table in ("histories", "corrections", "pruned", "cached"):
                database.execute(f"DELETE FROM {table} WHERE source = ?", (source,))

    def corrections(self) -> tuple[Correction, ...]:
        """Those of every source: they all teach the one classifier."""
        rows = self._execute("SELECT url, title, category FROM corrections ORDER BY url")
        return tuple(Correction(*row) for row in rows)

    def correct(self, source: str, correction: Correction) -> None:
        self._execute("INSERT OR REPLACE INTO corrections VALUES (?, ?, ?, ?)", *correction, source)

    def undo_correction(self, url: str) -> None:
        self._execute("DELETE FROM corrections WHERE url = ?", url)

    def pruned(self, source: str) -> tuple[str, ...]:
        rows = self._execute("SELECT category FROM pruned WHERE source = ? ORDER BY category", source)
        return tuple(category for (category,) in rows)

    def prune(self, source: str, category: str) -> None:
        self._execute("INSERT OR IGNORE INTO pruned VALUES (?, ?)", source, category)

    def restore(self, source: str, category: str) -> None:
        self._execute("DELETE FROM pruned WHERE source = ? AND category = ?", source, category)

    def _execute(self, statement: str, *values: object) -> list[tuple]:
        with self._open() as database:
            return database.execute(statement, values).fetchall()

    def _open(self) -> AbstractContextManager[sqlite3.Connection]:
        return transaction(self.file, SCHEMA)
