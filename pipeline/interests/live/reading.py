"""A live profile's classified visits, as `Browsing`. After the first read, only what is new comes from the disk."""

import sqlite3
import threading
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from cachetools import LRUCache

from clickscape.pipeline.interests.live.database import Database, revision
from clickscape.pipeline.interests.profiles.browsing import Browsing, Correction
from clickscape.pipeline.interests.profiles.sensitive import judged

REMEMBERED = 16  # profiles
PAGE_TYPES = {"url": "str", "title": "str", "category": "str", "score": float, "terms": "str", "sensitive": bool}
PAGE_COLUMNS = "url, title, coalesce(leaning, category), coalesce(leaning_score, score), terms, sensitive"
VISIT = np.dtype([("number", np.int64), ("page", np.int64), ("time", np.float64)])


class Snapshot(NamedTuple):
    revision: int
    pages: pd.DataFrame  # `PAGE_TYPES` and harmless, indexed by number
    visits: np.ndarray  # of `VISIT`


class Reader:
    def __init__(self, database: Database) -> None:
        self._database, self._lock = database, threading.Lock()
        self._snapshots: LRUCache[str, Snapshot] = LRUCache(REMEMBERED)

    def browsing(self, profile: str, corrections: Sequence[Correction]) -> Browsing:
        with self._lock, self._database.reading() as database:
            known = self._snapshots.get(profile) or Snapshot(-1, _judged_again(page_table([])), np.empty(0, VISIT))
            self._snapshots[profile] = _, pages, visits = _caught_up(database, profile, known)
        time = (visits["time"] * 1e6).round().astype("datetime64[us]")
        return Browsing(
            corrected(pages.reset_index(drop=True), corrections), pages.index.searchsorted(visits["page"]), time
        )

    def forget(self, profile: str) -> None:
        with self._lock:
            self._snapshots.pop(profile, None)


def page_table(rows: list[tuple]) -> pd.DataFrame:
    """From rows of a page's number and its `PAGE_COLUMNS`."""
    return pd.DataFrame(rows, columns=["number", *PAGE_TYPES]).astype({"number": int, **PAGE_TYPES}).set_index("number")


def corrected(pages: pd.DataFrame, corrections: Sequence[Correction]) -> pd.DataFrame:
    """The pages with the column `corrected`. Those that are take the user's category, and are judged by it."""
    told = {each.url: each.category for each in corrections}
    pages = pages.assign(corrected=pages["url"].isin(list(told)))
    if len(settled := pages[pages["corrected"]]):
        settled = settled.assign(category=settled["url"].map(told), score=1.0, terms="")
        pages.loc[settled.index] = judged(settled)
    return pages


def _judged_again(pages: pd.DataFrame) -> pd.DataFrame:
    """Adds `harmless`. A page that was stored as sensitive stays so, as the excerpt that showed it is gone."""
    if pages.empty:
        return pages.assign(harmless=False)
    now = judged(pages)
    return now.assign(sensitive=now["sensitive"] | pages["sensitive"], harmless=now["harmless"] & ~pages["sensitive"])


def _caught_up(database: sqlite3.Connection, profile: str, known: Snapshot) -> Snapshot:
    if (newest := revision(database, profile)) == known.revision:
        return known
    query = f"SELECT number, {PAGE_COLUMNS} FROM pages WHERE profile = ? AND revision > ?"
    changed = page_table(database.execute(query, (profile, known.revision)).fetchall())
    changed = _judged_again(changed)
    pages = pd.concat([known.pages[~known.pages.index.isin(changed.index)], changed]).sort_index()
    query = "SELECT number, page, time FROM visits WHERE profile = ? AND number > ? ORDER BY number"
    added = database.execute(query, (profile, int(known.visits["number"].max(initial=0)))).fetchall()
    return Snapshot(newest, pages, np.concatenate([known.visits, np.array(added, VISIT)]))
