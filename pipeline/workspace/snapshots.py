"""Who was in which group at one moment. Clusters' identities and selections on the map are anchored to these.

A snapshot gives a part to each visitor of a roster. Visitors are kept as hashes of their ids, and snapshots of the same
visitors share one roster, so a snapshot costs less than a byte for each visitor.
"""

import sqlite3
import zlib
from collections.abc import Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import NamedTuple

import numpy as np

from clickscape.pipeline.engine.sqlite import transaction
from clickscape.pipeline.workspace.fingerprints import digest

NAMES = "cluster_names"  # changed through the journal
SCHEMA = f"""
CREATE TABLE IF NOT EXISTS rosters (
    dataset TEXT NOT NULL, id TEXT NOT NULL, hashes BLOB NOT NULL, PRIMARY KEY (dataset, id)
);
CREATE TABLE IF NOT EXISTS snapshots (
    dataset TEXT NOT NULL, id TEXT NOT NULL, roster TEXT NOT NULL, parts BLOB NOT NULL, PRIMARY KEY (dataset, id)
);
CREATE TABLE IF NOT EXISTS clusters (
    dataset TEXT NOT NULL, key TEXT NOT NULL, snapshot TEXT NOT NULL, part INTEGER NOT NULL, colour INTEGER NOT NULL,
    PRIMARY KEY (dataset, key)
);
CREATE TABLE IF NOT EXISTS {NAMES} (
    dataset TEXT NOT NULL, key TEXT NOT NULL, name TEXT NOT NULL, note TEXT NOT NULL, PRIMARY KEY (dataset, key)
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS selections (  -- part 1 of the snapshot, and the lasso that was drawn on one map
    dataset TEXT NOT NULL, snapshot TEXT NOT NULL, map TEXT NOT NULL, outline TEXT NOT NULL,
    PRIMARY KEY (dataset, snapshot, map)
) WITHOUT ROWID;
"""


@dataclass(frozen=True, eq=False)
class Snapshot:
    hashes: np.ndarray  # of the visitors' ids
    parts: np.ndarray  # each one's, from 0 up

    @cached_property
    def roster(self) -> str:
        return digest(self.hashes.astype("<u8").tobytes())

    @cached_property
    def id(self) -> str:
        return digest(self.roster.encode() + self.parts.astype("<u2").tobytes())


class KnownCluster(NamedTuple):
    """A cluster that has been shown. Its *anchor* is a part of a snapshot: the visitors that it is recognised by."""

    key: str
    snapshot: str
    part: int
    colour: int
    name: str = ""  # the user's
    note: str = ""

    @property
    def is_written_about(self) -> bool:
        return bool(self.name or self.note)


@dataclass(frozen=True)
class Snapshots:
    """One dataset's, in the file of its notes."""

    file: Path
    dataset: str

    def __getitem__(self, snapshot: str) -> Snapshot:
        query = """SELECT hashes, parts FROM snapshots s JOIN rosters r ON (r.dataset, r.id) = (s.dataset, s.roster)
            WHERE s.dataset = ? AND s.id = ?"""
        with self._open() as database:
            found = database.execute(query, (self.dataset, snapshot)).fetchone()
        if not found:
            raise KeyError(snapshot)
        return Snapshot(np.frombuffer(found[0], "<u8"), np.frombuffer(zlib.decompress(found[1]), "<u2"))

    def clusters(self) -> list[KnownCluster]:
        """The oldest first."""
        query = f"""SELECT key, snapshot, part, colour, ifnull(name, ''), ifnull(note, '')
            FROM clusters LEFT JOIN {NAMES} USING (dataset, key) WHERE dataset = ? ORDER BY clusters.rowid"""
        with self._open() as database:
            return [KnownCluster(*row) for row in database.execute(query, (self.dataset,))]

    def written(self) -> dict[str, tuple[str, str]]:
        """The user's name and note for each key that has either."""
        with self._open() as database:
            rows = database.execute(f"SELECT key, name, note FROM {NAMES} WHERE dataset = ?", (self.dataset,))
            return {key: (name, note) for key, name, note in rows}

    def add_clusters(self, snapshot: Snapshot, colours: Mapping[int, int]) -> list[str]:
        """Make some parts known, each with a colour, and give their keys. One that is known keeps its own."""
        with self._open() as database:
            self._keep(database, snapshot)
            query = "SELECT key, snapshot, part FROM clusters WHERE dataset = ?"
            anchors = {(anchor, part): key for key, anchor, part in database.execute(query, (self.dataset,))}
            taken = {key for key, _, _ in database.execute(query, (self.dataset,))}
            for part, colour in colours.items():
                if (snapshot.id, part) not in anchors:
                    keys = ("c" + digest(f"{snapshot.id} {part} {salt}".encode())[:6] for salt in count())
                    key = anchors[snapshot.id, part] = next(key for key in keys if key not in taken)
                    taken.add(key)
                    row = self.dataset, key, snapshot.id, part, colour
                    database.execute("INSERT INTO clusters VALUES (?, ?, ?, ?, ?)", row)
            return [anchors[snapshot.id, part] for part in colours]

    def anchor(self, key: str, snapshot: Snapshot, part: int) -> None:
        """From now on, recognise a known cluster by these visitors."""
        with self._open() as database:
            self._keep(database, snapshot)
            query = "UPDATE clusters SET snapshot = ?, part = ? WHERE dataset = ? AND key = ?"
            database.execute(query, (snapshot.id, part, self.dataset, key))

    def add_selection(self, snapshot: Snapshot, on_map: str, outline: str) -> None:
        with self._open() as database:
            self._keep(database, snapshot)
            row = self.dataset, snapshot.id, on_map, outline
            database.execute("INSERT OR REPLACE INTO selections VALUES (?, ?, ?, ?)", row)

    def outline(self, selection: str, on_map: str) -> str:
        """Empty unless the selection was drawn on this map."""
        query = "SELECT outline FROM selections WHERE dataset = ? AND snapshot = ? AND map = ?"
        with self._open() as database:
            return next((text for (text,) in database.execute(query, (self.dataset, selection, on_map))), "")

    def _keep(self, database: sqlite3.Connection, snapshot: Snapshot) -> None:
        hashes, parts = (
            snapshot.hashes.astype("<u8").tobytes(),
            zlib.compress(snapshot.parts.astype("<u2").tobytes(), 1),
        )
        database.execute("INSERT OR IGNORE INTO rosters VALUES (?, ?, ?)", (self.dataset, snapshot.roster, hashes))
        row = self.dataset, snapshot.id, snapshot.roster, parts
        database.execute("INSERT OR IGNORE INTO snapshots VALUES (?, ?, ?, ?)", row)

    def _open(self) -> AbstractContextManager[sqlite3.Connection]:
        return transaction(self.file, SCHEMA)
