"""Everything that is held about a person."""

import json
import sqlite3
from collections.abc import Callable
from typing import Any

from clickscape.pipeline.interests.live.database import Database, revision


def _iso(column: str) -> str:
    return f"strftime('%Y-%m-%dT%H:%M:%fZ', {column}, 'unixepoch') AS {column}"


PARTS = {
    "visits": f"""SELECT id, {_iso("time")}, url, title, category, score, terms, sensitive, leaning, leaning_score
        FROM visits JOIN pages ON pages.number = page WHERE visits.profile = ? ORDER BY visits.number""",
    "queued": f"SELECT id, {_iso('time')}, url, title, excerpt FROM queue WHERE profile = ? ORDER BY number",
    "corrections": "SELECT url, title, category FROM corrections WHERE profile = ?",
    "pruned": "SELECT category FROM pruned WHERE profile = ?",
    "credentials": f"SELECT kind, label, {_iso('created')}, {_iso('expires')} FROM credentials WHERE profile = ?",
    "apps": f"SELECT name, purpose, {_iso('asked')}, state, depth, categories FROM apps WHERE profile = ?",
    "reads": f"SELECT app, action, {_iso('time')} FROM reads WHERE profile = ? ORDER BY rowid",
}
DECODED: dict[str, Callable[[Any], Any]] = {"sensitive": bool, "categories": json.loads}


def everything(file: Database, profile: str) -> dict[str, Any]:
    """Ready for JSON: `profile`, and a list for each of `PARTS`. The hashes of secrets are left out."""
    with file.reading() as database:
        revision(database, profile)
        (person,) = _records(database, f"SELECT id, name, {_iso('created')} FROM people WHERE id = ?", profile)
        return {"profile": person} | {name: _records(database, query, profile) for name, query in PARTS.items()}


def _records(database: sqlite3.Connection, query: str, profile: str) -> list[dict[str, Any]]:
    rows = database.execute(query, (profile,))
    names = [column[0] for column in rows.description]
    records = [dict(zip(names, row, strict=True)) for row in rows]
    for name in DECODED.keys() & names:
        for record in records:
            record[name] = DECODED[name](record[name])
    return records
