"""A live profile's corrections and pruned categories. They apply to it alone: elsewhere they would reveal a visit."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from clickscape.pipeline.interests.live.database import Database, revise
from clickscape.pipeline.interests.profiles.browsing import Correction
from clickscape.pipeline.interests.profiles.edits import EditStore
from clickscape.pipeline.interests.profiles.store import ProfileStore


@dataclass(frozen=True)
class Edits(EditStore):
    database: Database
    common: ProfileStore  # the workspace's corrections apply to live pages too

    def corrections(self, profile: str) -> tuple[Correction, ...]:
        """All corrections that apply to the profile. Its own overrule the workspace's."""
        return tuple({each.url: each for each in (*self.common.corrections(), *self.own(profile))}.values())

    def undo_correction(self, profile: str, url: str) -> None:
        """Remove the profile's own correction of this URL or, if it has none, the workspace's."""
        if all(each.url != url for each in self.own(profile)):
            self.common.undo_correction(url)
        self._change("DELETE FROM corrections WHERE profile = ? AND url = ?", profile, url)

    def _rows(self, query: str, *values: object) -> list[tuple]:
        return self.database.rows(query, *values)

    @contextmanager
    def _writing(self, profile: str) -> Iterator[sqlite3.Connection]:
        with self.database.writing(profile) as database:
            yield database
            revise(database, profile)
        self.database.stirred.set()
