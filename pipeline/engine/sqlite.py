"""The SQLite files that hold what users write."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from clickscape.pipeline.errors import InputError


@contextmanager
def transaction(file: Path, schema: str) -> Iterator[sqlite3.Connection]:
    """Open a database, run the script `schema`, and yield a connection that commits unless the block raises."""
    try:
        with closing(sqlite3.connect(file, timeout=30)) as database, database:
            database.execute("PRAGMA secure_delete = ON")  # or what is deleted would stay in the file’s free pages
            database.executescript(f"BEGIN; {schema}; COMMIT")
            yield database
    except sqlite3.DatabaseError as error:
        raise InputError(f"The notes in {file} cannot be used: {error}.") from error
