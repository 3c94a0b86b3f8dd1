"""Imported histories, and the corrections and pruned categories of histories and datasets."""

import io
import secrets
import sqlite3
from collections import defaultdict
from collections.abc import Collection
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

from clickscape.pipeline.engine.cache import Cache
from clickscape.pipeline.engine.names import free_name
from clickscape.pipeline.engine.sqlite import transaction
from clickscape.pipeline.errors import InputError
from clickscape.pipeline.interests.profiles.browsing import Correction, distinct_pages
from clickscape.pipeline.interests.profiles.edits import EDIT_TABLES, EditStore, Moves, scrub_corrections
from clickscape.pipeline.privacy.scrubber import scrub_visits

# A `source` is the id of a history.
SCHEMA = f"""
CREATE TABLE IF NOT EXISTS histories (
    source TEXT PRIMARY KEY, name TEXT NOT NULL, simulated INTEGER NOT NULL, visits BLOB NOT NULL  -- as Parquet
);
{"".join(f"CREATE TABLE IF NOT EXISTS {name} ({columns});" for name, columns in EDIT_TABLES.items())}
CREATE UNIQUE INDEX IF NOT EXISTS corrected_once ON corrections (url);  -- a later correction replaces any other's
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
class ProfileStore(EditStore):
    """Each change is one transaction, on disk when it returns."""

    file: Path

    def histories(self) -> list[KeptHistory]:
        rows = self._rows("SELECT source, name, simulated FROM histories ORDER BY simulated, rowid")
        return [KeptHistory(source, name, bool(simulated), self) for source, name, simulated in rows]

    def history(self, source: str) -> KeptHistory:
        for kept in self.histories():
            if kept.id == source:
                return kept
        raise InputError(GONE)

    def visits(self, source: str) -> pd.DataFrame:
        for (packed,) in self._rows("SELECT visits FROM histories WHERE source = ?", source):
            return pd.read_parquet(io.BytesIO(packed))
        raise InputError(GONE)

    def add_history(self, name: str, visits: pd.DataFrame, simulated: bool = False) -> KeptHistory:
        """Every Chrome profile's file is called History, so a name that is taken gets a number."""
        taken = {kept.name for kept in self.histories()}
        kept = KeptHistory(secrets.token_hex(8), free_name(name, taken), simulated, self)
        packed = visits[["time", "url", "title"]].to_parquet(index=False)
        self._rows("INSERT INTO histories VALUES (?, ?, ?, ?)", kept.id, kept.name, simulated, packed)
        return kept

    def note_cached(self, source: str, key: str) -> None:
        """A result under this key holds pages of the history, and has to go when that does."""
        self._rows("INSERT OR IGNORE INTO cached VALUES (?, ?)", source, key)

    def delete_history(self, source: str, cache: Cache) -> None:
        with self._open() as database:
            database.execute("DELETE FROM histories WHERE source = ?", (source,))
            _delete_edits(database, source)
        self.forget_deleted(cache)

    def forget_deleted(self, cache: Cache) -> None:
        """Remove the results of deleted histories. Their keys go last, so that this can be taken up after a kill."""
        if rows := self._rows("SELECT source, key FROM cached WHERE source NOT IN (SELECT source FROM histories)"):
            for _, key in rows:
                cache.forget(key)
            cache.purge()
            with self._open() as database:
                database.executemany("DELETE FROM cached WHERE source = ? AND key = ?", rows)

    def delete_edits(self, profile: str) -> None:
        """Delete the corrections and pruned categories of a dataset."""
        with self._open() as database:
            _delete_edits(database, profile)

    def corrections(self) -> tuple[Correction, ...]:
        """The corrections of every dataset and history. Each applies throughout the workspace."""
        rows = self._rows("SELECT url, title, category FROM corrections ORDER BY url")
        return tuple(Correction(*row) for row in rows)

    def undo_correction(self, url: str) -> None:
        self._rows("DELETE FROM corrections WHERE url = ?", url)

    def rescrub(self, but: Collection[str]) -> None:
        """Apply the current scrubber to every history, and to the corrections of every profile `but` these."""
        histories = [kept.id for kept in self.histories()]
        for source in histories:
            new = scrub_visits(old := self.visits(source))
            with self._open() as database:
                packed = new.to_parquet(index=False)
                database.execute("UPDATE histories SET visits = ? WHERE source = ?", (packed, source))
                scrub_corrections(database, source, _moves(old, new))
        with self._open() as database:
            for (profile,) in database.execute("SELECT DISTINCT profile FROM corrections").fetchall():
                if profile not in but and profile not in histories:
                    scrub_corrections(database, profile, {})

    def _writing(self, profile: str) -> AbstractContextManager[sqlite3.Connection]:
        return self._open()

    def _rows(self, query: str, *values: object) -> list[tuple]:
        with self._open() as database:
            return database.execute(query, values).fetchall()

    def _open(self) -> AbstractContextManager[sqlite3.Connection]:
        return transaction(self.file, SCHEMA)


def _delete_edits(database: sqlite3.Connection, profile: str) -> None:
    for table in EDIT_TABLES:
        database.execute(f"DELETE FROM {table} WHERE profile = ?", (profile,))


def _moves(old: pd.DataFrame, new: pd.DataFrame) -> Moves:
    """What the URL of each page of a history has become. Both tables have the same visits."""
    before, after = (distinct_pages(visits["url"], visits["title"]) for visits in (old, new))
    moves = defaultdict[str, set[str]](set)
    for source, target in zip(before.table["url"].take(before.row), after.table["url"].take(after.row), strict=True):
        moves[source].add(target)
    return moves
