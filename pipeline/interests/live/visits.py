"""Scrub incoming visits, queue them on disk, and store them once they are classified."""

import re
import sqlite3
import time
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import NamedTuple
from urllib.parse import urlsplit

import pandas as pd

from clickscape.pipeline.interests.live.database import Database, one_line, revise, storable
from clickscape.pipeline.privacy.scrubber import scrub_visits

LONGEST_URL, LONGEST_TITLE, LONGEST_EXCERPT = 2000, 300, 3000  # characters; the classifier reads no longer excerpt
MARGIN = 300  # more characters are scrubbed than are kept, as the scrubber would not recognise half an address
QUERY = re.compile(r"[?#].*", re.DOTALL)  # with the fragment
QUEUED = ["number", "profile", "url", "title", "text"]
ENQUEUE = """
INSERT OR IGNORE INTO queue SELECT NULL, :profile, :id, :url, :title, :excerpt, :time, :title = '' AND :excerpt = ''
WHERE NOT EXISTS (SELECT 1 FROM visits WHERE profile = :profile AND id = :id)
"""
# A page keeps its surest reading, and stays sensitive once any reading was.
KEEP_PAGE = """
INSERT INTO pages SELECT NULL, profile, url, :title, :category, :score, :terms, :sensitive, NULL, NULL, :revision
FROM queue WHERE number = :number
ON CONFLICT (profile, url, title) DO UPDATE SET
    category = iif(:score > score, :category, category), terms = iif(:score > score, :terms, terms),
    score = max(score, :score), sensitive = max(sensitive, :sensitive), revision = :revision
WHERE :score > score OR :sensitive > sensitive
"""
KEEP_VISIT = """
INSERT INTO visits SELECT NULL, queue.profile, queue.id, pages.number, queue.time
FROM queue JOIN pages ON (pages.profile, pages.url, pages.title) = (queue.profile, queue.url, :title)
WHERE queue.number = :number
"""
DROP_UNVISITED = """
DELETE FROM pages WHERE number = :page AND NOT EXISTS (SELECT 1 FROM visits WHERE profile = :profile AND page = :page)
"""


class Visit(NamedTuple):
    id: str  # the sender's own, unique within the profile
    url: str
    title: str | None = None
    excerpt: str | None = None
    time: datetime | None = None  # UTC unless it names a zone


class Receipt(NamedTuple):
    accepted: int
    duplicates: int
    skipped: int  # not web pages


@dataclass(frozen=True)
class Visits:
    database: Database

    def add(self, profile: str, visits: Sequence[Visit]) -> Receipt:
        """On disk when it returns. Raises Missing if there is no such profile."""
        rows = _rows(profile, visits)
        with self.database.writing(profile) as database:
            accepted = database.executemany(ENQUEUE, rows).rowcount if rows else 0
        self.database.stirred.set()
        return Receipt(accepted, len(rows) - accepted, len(visits) - len(rows))

    def remove(self, profile: str, visit: str) -> None:
        """Delete a visit if there is one, queued or classified, and its page unless another visit has it too."""
        key, theirs = (profile, storable(visit)), "WHERE profile = ? AND id = ?"
        with self.database.writing(profile) as database:
            database.execute(f"DELETE FROM queue {theirs}", key)
            for (page,) in database.execute(f"SELECT page FROM visits {theirs}", key).fetchall():
                database.execute(f"DELETE FROM visits {theirs}", key)
                database.execute(DROP_UNVISITED, {"profile": profile, "page": page})
                revise(database, profile)
        self.database.scrub()

    def counts(self, profile: str) -> tuple[int, int]:
        """How many are classified, and how many queued."""
        query = "SELECT (SELECT count(*) FROM visits WHERE profile = :1), count(*) FROM queue WHERE profile = :1"
        with self.database.reading() as database:
            return database.execute(query, {"1": profile}).fetchone()

    def waiting(self, bare: bool, most: int) -> pd.DataFrame:
        """The oldest queued visits that have only a URL, or that have more. The columns are `QUEUED`."""
        query = "SELECT number, profile, url, title, excerpt FROM queue WHERE bare = ? ORDER BY number LIMIT ?"
        return pd.DataFrame(self.database.rows(query, bare, most), columns=QUEUED)

    def settle(self, classified: pd.DataFrame) -> None:
        """Store classified visits and delete their excerpts, in one transaction. Any no longer queued are skipped.

        Columns: number, profile, title, category, score, terms and sensitive.
        """
        with self.database.writing() as database:
            people = {profile for (profile,) in database.execute("SELECT id FROM people")}
            for profile in people.intersection(classified["profile"]):
                _settle(database, profile, classified[classified["profile"] == profile])


def web_address(url: str) -> str | None:
    """Without its user, password, parameters, query and fragment. None unless it is that of a web page."""
    try:
        parts = urlsplit(storable(url).strip().replace("\\", "/"))  # as a browser reads it
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
            return None
    except ValueError:
        return None
    address = f"{parts.scheme}://{parts.netloc.rpartition('@')[2].lower()}{parts.path.partition(';')[0] or '/'}"
    return address[: LONGEST_URL + MARGIN] if address.isprintable() else None


def _rows(profile: str, visits: Sequence[Visit]) -> list[dict[str, object]]:
    """The parameters of `ENQUEUE` for each visit to a web page."""
    now, pages = time.time(), [(visit, url) for visit in visits if (url := web_address(visit.url))]
    texts = pd.DataFrame([_texts(*page) for page in pages], columns=["url", "title", "excerpt"], dtype="str")
    return [
        {
            "profile": profile,
            "id": storable(visit.id),
            "url": QUERY.sub("", url)[:LONGEST_URL],
            "title": title[:LONGEST_TITLE],
            "excerpt": excerpt[:LONGEST_EXCERPT],
            "time": _seconds(visit.time, now),
        }
        for (visit, _), (url, title, excerpt) in zip(pages, scrub_visits(texts).to_numpy(), strict=True)
    ]


def _texts(visit: Visit, address: str) -> tuple[str, str, str]:
    """What the scrubber gets. The query is still there, as it tells a page of search results from any other."""
    query = one_line("".join(QUERY.findall(visit.url)), LONGEST_URL)
    title, excerpt = one_line(visit.title, LONGEST_TITLE + MARGIN), one_line(visit.excerpt, LONGEST_EXCERPT + MARGIN)
    return address + query, title, excerpt


def _seconds(when: datetime | None, now: float) -> float:
    seconds = when.replace(tzinfo=when.tzinfo or UTC).timestamp() if when else now
    return seconds if 0 <= seconds <= now else now  # a wrong clock would move the short term for good


def _settle(database: sqlite3.Connection, profile: str, classified: pd.DataFrame) -> None:
    rows = classified.assign(revision=revise(database, profile)).to_dict("records")
    for statement in (KEEP_PAGE, KEEP_VISIT, "DELETE FROM queue WHERE number = :number"):
        database.executemany(statement, rows)
