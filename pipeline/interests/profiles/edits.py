"""Corrections and pruned categories, for the profiles of datasets, of histories and of live visits.

The tables exist in two files. A live profile's rows stay in the live database, so that erasing it is one transaction
in one file, and so that no query of the workspace's corrections can return them.
"""

import sqlite3
from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping
from contextlib import AbstractContextManager

import pandas as pd

from clickscape.pipeline.interests.profiles.browsing import Correction
from clickscape.pipeline.privacy.scrubber import scrub_visits

# `profile` is the id of a dataset, a history or a live profile.
EDIT_TABLES = {
    "corrections": """profile TEXT NOT NULL, url TEXT NOT NULL, title TEXT NOT NULL, category TEXT NOT NULL,
        PRIMARY KEY (profile, url)""",
    "pruned": "profile TEXT NOT NULL, category TEXT NOT NULL, PRIMARY KEY (profile, category)",
}
CORRECT = "INSERT OR REPLACE INTO corrections VALUES (?, ?, ?, ?)"
Moves = Mapping[str, Collection[str]]  # from a text before scrubbing to what it has become, which may be several


class EditStore(ABC):
    """Reads and changes `EDIT_TABLES` in the database that a subclass opens."""

    def own(self, profile: str) -> list[Correction]:
        """The corrections that were made in this profile."""
        rows = self._rows("SELECT url, title, category FROM corrections WHERE profile = ? ORDER BY url", profile)
        return [Correction(*row) for row in rows]

    def correct(self, profile: str, correction: Correction) -> None:
        self._change(CORRECT, profile, *correction)

    def pruned(self, profile: str) -> tuple[str, ...]:
        rows = self._rows("SELECT category FROM pruned WHERE profile = ? ORDER BY category", profile)
        return tuple(category for (category,) in rows)

    def prune(self, profile: str, category: str) -> None:
        self._change("INSERT OR IGNORE INTO pruned VALUES (?, ?)", profile, category)

    def restore(self, profile: str, category: str) -> None:
        self._change("DELETE FROM pruned WHERE profile = ? AND category = ?", profile, category)

    def _change(self, statement: str, profile: str, *values: str) -> None:
        with self._writing(profile) as database:
            database.execute(statement, (profile, *values))

    @abstractmethod
    def _rows(self, query: str, *values: object) -> list[tuple]: ...

    @abstractmethod
    def _writing(self, profile: str) -> AbstractContextManager[sqlite3.Connection]:
        """A transaction that changes this profile."""


def scrub_corrections(database: sqlite3.Connection, profile: str, moves: Moves) -> None:
    """Scrub a profile's corrections. One whose URL is in `moves` goes to the URLs given there.

    Where several pages have become one, the latest correction holds.
    """
    query = "SELECT url, title, category FROM corrections WHERE profile = ? ORDER BY rowid"
    old = pd.DataFrame(database.execute(query, (profile,)).fetchall(), columns=Correction._fields, dtype="str")
    database.execute("DELETE FROM corrections WHERE profile = ?", (profile,))
    for before, (after, title, category) in zip(old["url"], scrub_visits(old).to_numpy(), strict=True):
        database.executemany(CORRECT, [(profile, url, title, category) for url in moves.get(before, [after])])
