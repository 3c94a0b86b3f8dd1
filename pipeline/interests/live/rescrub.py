"""Apply the current scrubber to the live profiles that are already stored."""

import sqlite3

import pandas as pd

from clickscape.pipeline.interests.live.database import Database, revise
from clickscape.pipeline.interests.profiles.edits import scrub_corrections
from clickscape.pipeline.privacy.scrubber import scrub_visits

REQUEUE = """UPDATE queue SET url = :url, title = :title, excerpt = :excerpt, bare = (:title = '' AND :excerpt = '')
WHERE number = :number"""
# The deciding words go, as they may come from the removed text. Pages that become one keep the surest category.
MOVE_PAGE = """
INSERT INTO pages SELECT NULL, profile, :url, :title, category, score, '', sensitive, leaning, leaning_score, revision
FROM pages WHERE number = :number
ON CONFLICT (profile, url, title) DO UPDATE SET
    category = iif(excluded.score > score, excluded.category, category), terms = '',
    score = max(score, excluded.score), sensitive = max(sensitive, excluded.sensitive)
RETURNING number
"""


def rescrub_live(file: Database) -> None:
    """One transaction for each profile. The file is then rebuilt, so that it keeps no copy of the old text."""
    for (profile,) in file.rows("SELECT id FROM people"):
        with file.writing(profile) as database:
            database.executemany(REQUEUE, _changed(database, "queue", ["url", "title", "excerpt"], profile))
            _scrub_pages(database, profile)
            scrub_corrections(database, profile, {})
            revise(database, profile)
    file.rebuild()


def _scrub_pages(database: sqlite3.Connection, profile: str) -> None:
    changed = _changed(database, "pages", ["url", "title"], profile)
    moved = {page["number"]: database.execute(MOVE_PAGE, page).fetchall()[0][0] for page in changed}
    visits = database.execute("SELECT number, page FROM visits WHERE profile = ?", (profile,)).fetchall()
    repointed = [(moved[page], number) for number, page in visits if page in moved]
    database.executemany("UPDATE visits SET page = ? WHERE number = ?", repointed)
    database.executemany("DELETE FROM pages WHERE number = ?", [(old,) for old in moved.keys() - moved.values()])


def _changed(database: sqlite3.Connection, table: str, texts: list[str], profile: str) -> list[dict]:
    """The profile's rows that the scrubber changes: each one's number and its scrubbed texts."""
    rows = database.execute(f"SELECT number, {', '.join(texts)} FROM {table} WHERE profile = ?", (profile,)).fetchall()
    old = pd.DataFrame(rows, columns=["number", *texts]).astype(dict.fromkeys(texts, "str"))
    new = scrub_visits(old)
    return new[(new != old).any(axis="columns")].to_dict("records")
