"""A browser's SQLite file, which the browser may have open and locked."""

import shutil
import sqlite3
from contextlib import closing, suppress

import pandas as pd

from clickscape.pipeline.ingest.columns.times import LATEST, UNREADABLE
from clickscape.pipeline.ingest.table import File
from clickscape.pipeline.interests.histories.rows import Rows

MAGIC = b"SQLite format 3\0"
COMPANIONS = ("-wal", "-journal")  # the latest visits, and the means to undo a write that is half done


class Database:
    """A copy of the file, so that the original is neither waited for nor changed."""

    def __init__(self, file: File) -> None:
        self._copy = file.scratch / "history.sqlite"
        original = file.path.resolve()
        shutil.copyfile(original, self._copy)
        for suffix in COMPANIONS:
            with suppress(FileNotFoundError):
                shutil.copyfile(f"{original}{suffix}", f"{self._copy}{suffix}")

    def has(self, *tables: str) -> bool:
        return set(tables) <= set(self._query("SELECT name FROM sqlite_master WHERE type = 'table'")["name"])

    def visits(self, query: str) -> Rows:
        """`query` gives every visit's time, url and title, and whether it `is_page` that someone saw."""
        found = self._query(
            f"""SELECT CAST(iif(time BETWEEN 1 AND {LATEST}, time, {UNREADABLE}) AS INTEGER) AS time,
            CAST(url AS TEXT) AS url, CAST(title AS TEXT) AS title, is_page IS TRUE AS is_page FROM ({query})"""
        )
        is_page = found.pop("is_page") == 1
        return Rows(found[is_page], int((~is_page).sum()))

    def _query(self, query: str) -> pd.DataFrame:
        with closing(sqlite3.connect(self._copy)) as connection:
            connection.text_factory = _text
            cursor = connection.execute(query)
            return pd.DataFrame(cursor.fetchall(), columns=[name for name, *_ in cursor.description])


def _text(saved: bytes) -> str | None:
    """A browser writes UTF-8, so anything else is damage: a title is then unknown, and a URL's visit is skipped."""
    try:
        return saved.decode()
    except UnicodeDecodeError:
        return None
