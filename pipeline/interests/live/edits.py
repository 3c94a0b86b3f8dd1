"""A person's corrections and pruned categories. They touch no other profile, to which they would betray a visit."""

from dataclasses import dataclass

from clickscape.pipeline.interests.live.database import Database, revise
from clickscape.pipeline.interests.profiles.browsing import Correction
from clickscape.pipeline.interests.profiles.store import ProfileStore


@dataclass(frozen=True)
class Edits:
    database: Database
    common: ProfileStore  # the workspace's corrections apply to live pages too

    def corrections(self, profile: str) -> tuple[Correction, ...]:
        """All that apply to the profile. Its own overrule the workspace's."""
        return tuple({each.url: each for each in (*self.common.corrections(), *self.own(profile))}.values())

    def own(self, profile: str) -> list[Correction]:
        query = "SELECT url, title, category FROM corrections WHERE profile = ? ORDER BY url"
        return [Correction(*row) for row in self.database.rows(query, profile)]

    def correct(self, profile: str, correction: Correction) -> None:
        self._change("INSERT OR REPLACE INTO corrections VALUES (?, ?, ?, ?)", profile, *correction)

    def undo_correction(self, profile: str, url: str) -> None:
        """The one that is in force."""
        if all(each.url != url for each in self.own(profile)):
            self.common.undo_correction(url)
        self._change("DELETE FROM corrections WHERE profile = ? AND url = ?", profile, url)

    def pruned(self, profile: str) -> tuple[str, ...]:
        rows = self.database.rows("SELECT category FROM pruned WHERE profile = ? ORDER BY category", profile)
        return tuple(category for (category,) in rows)

    def prune(self, profile: str, category: str) -> None:
        self._change("INSERT OR IGNORE INTO pruned VALUES (?, ?)", profile, category)

    def restore(self, profile: str, category: str) -> None:
        self._change("DELETE FROM pruned WHERE profile = ? AND category = ?", profile, category)

    def _change(self, statement: str, profile: str, *values: str) -> None:
        with self.database.writing(profile) as database:
            database.execute(statement, (profile, *values))
            revise(database, profile)
        self.database.stirred.set()
