"""Reclassifies a live profile's stored pages when corrections to similar pages change their category."""

import hashlib
from collections.abc import Sequence
from itertools import compress

import pandas as pd

from clickscape.pipeline.interests.live.database import revise, revision
from clickscape.pipeline.interests.live.store import Live
from clickscape.pipeline.interests.profiles.branches import is_sensitive
from clickscape.pipeline.interests.profiles.browsing import Correction, classified
from clickscape.pipeline.interests.profiles.sensitive import sensitive_pages

BATCH = 1000  # pages, between which new visits get their turn
COLUMNS = ["number", "url", "title", "text", "category"]
UNTAUGHT = (
    "SELECT number, url, title, terms, category FROM pages WHERE profile = ? AND number > ? ORDER BY number LIMIT ?"
)
NO_LEANING: dict[str, object] = {"leaning": None, "score": None}
LEAN = """UPDATE pages SET leaning = :leaning, leaning_score = :score, revision = :revision
WHERE number = :number AND (leaning IS NOT :leaning OR leaning_score IS NOT :score)"""


def teach(live: Live, profile: str) -> bool:
    """Apply the corrections to the next batch of pages. Returns whether more may be left."""
    corrections = live.edits.corrections(profile)
    digest = hashlib.sha256(repr(corrections).encode()).hexdigest() if corrections else ""
    known = live.database.rows("SELECT taught FROM people WHERE id = ? AND lessons = ?", profile, digest)
    if not corrections:
        if not known:
            _unlearn(live, profile)
        return False
    pages = pd.DataFrame(live.database.rows(UNTAUGHT, profile, known[0][0] if known else 0, BATCH), columns=COLUMNS)
    if pages.empty:
        return False
    drawn = _drawn(live, pages, corrections)
    with live.database.writing(profile) as database:
        next_revision = revision(database, profile) + 1
        rows = (
            {"number": number, "revision": next_revision} | drawn.get(number, NO_LEANING) for number in pages["number"]
        )
        if database.executemany(LEAN, rows).rowcount or not known:
            revise(database, profile)
        last = int(pages["number"].max())
        database.execute("UPDATE people SET lessons = ?, taught = ? WHERE id = ?", (digest, last, profile))
    return len(pages) == BATCH


def _drawn(live: Live, pages: pd.DataFrame, corrections: Sequence[Correction]) -> dict[int, dict[str, object]]:
    """The new category and score of each page that the corrections move, by its number.

    The excerpts are gone, so a page is classified by its title and terms, with the corrections and without.
    """

    def read(some: pd.DataFrame, lessons: Sequence[Correction]) -> pd.DataFrame:
        some = some.reset_index(drop=True)
        return classified(some[["number", "url", "title"]], some, live.ontology, lessons)

    taught = read(pages, _discreet(corrections))
    moved = (taught["category"] != pages["category"]) & ~pages["url"].isin([each.url for each in corrections])
    if not moved.any():
        return {}
    taught = taught[moved][taught["category"][moved].to_numpy() != read(pages[moved], ())["category"].to_numpy()]
    return {page.number: {"leaning": page.category, "score": page.score} for page in taught.itertuples()}


def _discreet(corrections: Sequence[Correction]) -> list[Correction]:
    """The corrections to learn from. A sensitive page must not move others into a category that an app can see."""
    table = pd.DataFrame(corrections, dtype="str").assign(score=1.0, terms="")
    return list(compress(corrections, is_sensitive(table["category"]) | ~sensitive_pages(table)))


def _unlearn(live: Live, profile: str) -> None:
    with live.database.writing(profile) as database:
        database.execute(
            "UPDATE pages SET (leaning, leaning_score, revision) = (NULL, NULL, ?) WHERE profile = ? AND leaning > ''",
            (revise(database, profile), profile),
        )
        database.execute("UPDATE people SET lessons = '', taught = 0 WHERE id = ?", (profile,))
