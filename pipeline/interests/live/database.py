"""The SQLite file that holds everything about live profiles. No other file holds anything of them."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from clickscape.pipeline.errors import InputError
from clickscape.pipeline.interests.profiles.edits import EDIT_TABLES

PATIENCE_SECONDS = 30
SCRUB_MILLISECONDS = 100  # new visits wait while a scrub does
PRAGMAS = "PRAGMA synchronous = FULL; PRAGMA secure_delete = ON; PRAGMA temp_store = MEMORY"
GONE = "There is no such live profile. It may have been erased, or be someone else’s."
# Times are seconds since 1970. Every table but `people` has the column `profile`.
TABLES = {
    "people": """id TEXT PRIMARY KEY, name TEXT NOT NULL, created REAL NOT NULL,
        revision INTEGER NOT NULL DEFAULT 0,  -- rises whenever the profile changes
        lessons TEXT NOT NULL DEFAULT '',  -- a digest of the corrections that were applied to its pages
        taught INTEGER NOT NULL DEFAULT 0  -- the last page that they were applied to
    """,
    "credentials": """id INTEGER PRIMARY KEY AUTOINCREMENT, hash TEXT NOT NULL UNIQUE, kind TEXT NOT NULL,
        profile TEXT, label TEXT NOT NULL, created REAL NOT NULL, expires REAL""",
    "apps": """id INTEGER PRIMARY KEY,  -- that of its token
        profile TEXT NOT NULL, name TEXT NOT NULL, purpose TEXT NOT NULL, asked REAL NOT NULL, state TEXT NOT NULL,
        depth INTEGER, categories TEXT NOT NULL DEFAULT 'null'""",
    "reads": "profile TEXT NOT NULL, app TEXT NOT NULL, action TEXT NOT NULL, time REAL NOT NULL",
    "queue": """number INTEGER PRIMARY KEY AUTOINCREMENT, profile TEXT NOT NULL, id TEXT NOT NULL, url TEXT NOT NULL,
        title TEXT NOT NULL, excerpt TEXT NOT NULL, time REAL NOT NULL, bare INTEGER NOT NULL, UNIQUE (profile, id)""",
    "pages": """number INTEGER PRIMARY KEY AUTOINCREMENT, profile TEXT NOT NULL, url TEXT NOT NULL, title TEXT NOT NULL,
        category TEXT NOT NULL, score REAL NOT NULL, terms TEXT NOT NULL, sensitive INTEGER NOT NULL,
        leaning TEXT, leaning_score REAL,  -- where corrections of similar pages have drawn it
        revision INTEGER NOT NULL, UNIQUE (profile, url, title)""",
    "visits": """number INTEGER PRIMARY KEY AUTOINCREMENT, profile TEXT NOT NULL, id TEXT NOT NULL,
        page INTEGER NOT NULL, time REAL NOT NULL, UNIQUE (profile, id)""",
    **EDIT_TABLES,
}
INDEXES = {
    "reads_of": "reads (profile)",
    "visits_of": "visits (profile)",
    "pages_of": "pages (profile)",
    "pages_changed": "pages (profile, revision)",
    "queue_lanes": "queue (bare)",
}


class Missing(InputError):
    """A profile, a visit or a request that does not exist, or no longer does."""


class Unavailable(InputError):
    """The file cannot be read or written for now, as on a full disk. Nothing was changed."""


class Database:
    def __init__(self, file: Path) -> None:
        self._file, self._ready = file, False
        self._writer = threading.RLock()  # SQLite's own waiting is by sleeping, which starves a writer under load
        self.stirred = threading.Event()  # set when there may be work for the classifier

    def rows(self, query: str, *values: object) -> list[tuple]:
        with self.reading() as database:
            return database.execute(query, values).fetchall()

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """All its queries see one moment."""
        with self._connected() as database:
            database.execute("BEGIN")
            yield database

    @contextmanager
    def writing(self, profile: str | None = None) -> Iterator[sqlite3.Connection]:
        """One transaction, on disk when it ends. Raises Missing if it is about a `profile` that has been erased."""
        with self._writer, self._connected() as database, database:
            database.execute("BEGIN IMMEDIATE")
            if profile is not None:
                revision(database, profile)
            yield database

    def scrub(self) -> bool:
        """Empty the write-ahead log, which has copies of deleted excerpts. Returns False if a reader prevents it."""
        with self._writer, self._connected() as database:
            if not database.execute("SELECT 1 FROM queue LIMIT 1").fetchall():
                database.execute("DELETE FROM queue")  # without a condition, this wipes the table's last page
            database.execute(f"PRAGMA busy_timeout = {SCRUB_MILLISECONDS}")
            return _empty_log(database)

    def rebuild(self) -> None:
        """Drop every copy of a deleted row, also those left behind when rows were moved between pages."""
        with self._writer, self._connected() as database:
            database.execute("VACUUM")
            if not _empty_log(database):
                raise InputError(
                    f"Another program is reading {self._file}. Deleted rows stay in its log until it ends."
                )

    @contextmanager
    def _connected(self) -> Iterator[sqlite3.Connection]:
        try:
            with closing(sqlite3.connect(self._file, timeout=PATIENCE_SECONDS, isolation_level=None)) as database:
                if not self._ready:
                    self._create(database)
                database.executescript(PRAGMAS)
                yield database
        except sqlite3.DatabaseError as error:
            raise Unavailable(f"The server cannot use its live profiles: {error}. Its disk may be full.") from error

    def _create(self, database: sqlite3.Connection) -> None:
        tables = (f"CREATE TABLE IF NOT EXISTS {name} ({columns});" for name, columns in TABLES.items())
        indexes = (f"CREATE INDEX IF NOT EXISTS {name} ON {columns};" for name, columns in INDEXES.items())
        with self._writer:
            database.execute("PRAGMA journal_mode = WAL")
            database.executescript(f"BEGIN IMMEDIATE; {''.join((*tables, *indexes))} COMMIT")
        self._ready = True


def _empty_log(database: sqlite3.Connection) -> bool:
    return not database.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]


def revision(database: sqlite3.Connection, profile: str) -> int:
    for (found,) in database.execute("SELECT revision FROM people WHERE id = ?", (storable(profile),)).fetchall():
        return found
    raise Missing(GONE)


def revise(database: sqlite3.Connection, profile: str) -> int:
    """Note that the profile has changed. Returns its new revision."""
    database.execute("UPDATE people SET revision = revision + 1 WHERE id = ?", (profile,))
    return revision(database, profile)


def storable(text: str) -> str:
    """The text with lone surrogates escaped: JSON can carry them, but UTF-8 cannot."""
    return text.encode(errors="backslashreplace").decode()


def one_line(text: str | None, longest: int) -> str:
    return storable(" ".join((text or "").replace("\0", " ").split()))[:longest]
