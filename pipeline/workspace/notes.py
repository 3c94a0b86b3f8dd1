"""What users write: marks on visitors, edits to events and pages, goals, segments, and what to hide."""

import json
import secrets
import sqlite3
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

import pandas as pd

from clickscape.pipeline.behaviour.inputs import Goals
from clickscape.pipeline.engine.sqlite import transaction
from clickscape.pipeline.ingest.log.former_ids import current_ids, own_first
from clickscape.pipeline.workspace import journal, snapshots
from clickscape.pipeline.workspace.journal import Change

Mark = Literal["verdict", "excluded", "label"]
SCHEMA = """
CREATE TABLE IF NOT EXISTS marks (
    dataset TEXT NOT NULL, kind TEXT NOT NULL, visitor TEXT NOT NULL, value TEXT NOT NULL,
    PRIMARY KEY (dataset, kind, visitor)
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS event_edits (
    dataset TEXT NOT NULL, event TEXT NOT NULL, name TEXT NOT NULL,
    ignored INTEGER NOT NULL,  -- 1 if it is, -1 if it counts although it is a tracker's own, and otherwise 0
    PRIMARY KEY (dataset, event)
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS page_edits (
    dataset TEXT NOT NULL, template TEXT NOT NULL, becomes TEXT NOT NULL, PRIMARY KEY (dataset, template)
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS goals (
    dataset TEXT NOT NULL, goal TEXT NOT NULL, chosen INTEGER NOT NULL,
    steps TEXT NOT NULL,  -- a JSON list of those before it, or empty to have them found
    PRIMARY KEY (dataset, goal)
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS segments (
    dataset TEXT NOT NULL, id TEXT NOT NULL, name TEXT NOT NULL, definition TEXT NOT NULL, PRIMARY KEY (dataset, id)
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS hidden (  -- the user's word on what reports and presenting hide
    dataset TEXT NOT NULL, key TEXT NOT NULL, hide INTEGER NOT NULL, PRIMARY KEY (dataset, key)
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS sealed (  -- the texts that tokens stand for in a presenting tab's address
    dataset TEXT NOT NULL, token TEXT NOT NULL, text TEXT NOT NULL, PRIMARY KEY (dataset, token), UNIQUE (dataset, text)
) WITHOUT ROWID;
"""


@dataclass(frozen=True)
class Notes:
    """One dataset's part of the database. Each change is one transaction, on disk when it returns."""

    file: Path
    dataset: str
    # The rows of the dataset's `joined_ids` for some ids. Marks stay under the ids that they were written for, so that
    # they go back to their own visitors if a join is undone.
    joined: Callable[[pd.Index], pd.DataFrame] = field(
        default=lambda ids: pd.DataFrame(columns=["id", "visitor"]), compare=False
    )

    def marks(self, kind: Mark) -> pd.Series:
        """Each marked visitor's value, by id. That under their own id counts before one under a former id."""
        written = self._written(kind)
        return own_first(written, self.joined(written.index))

    def overruled(self, kind: Mark, visitor: str) -> pd.Series:
        """The marks under a visitor's former ids that differ from the one that counts, by those ids."""
        written = self._written(kind)
        theirs = written[current_ids(written.index, self.joined(written.index)) == visitor]
        return theirs[theirs != self.marks(kind).get(visitor)]

    def values(self, kind: Mark) -> list[str]:
        """The distinct values of a mark, in order."""
        return sorted(self.marks(kind).unique())

    def mark(self, kind: Mark, visitors: Iterable[str], value: str) -> Change:
        """An empty value removes the mark."""
        return self.mark_each({(kind, visitor): value for visitor in visitors})

    def mark_each(self, values: Mapping[tuple[Mark, str], str]) -> Change:
        """Set marks of any kinds, each by its kind and its visitor, as one change."""
        cells: dict[tuple[str, ...], str | int] = {}
        for kind in {kind for kind, _ in values}:
            given = pd.Series({visitor: value for (of, visitor), value in values.items() if of == kind}, dtype="str")
            written = self._written(kind).index
            joined = self.joined(written.union(given.index))
            given, owners = own_first(given, joined), current_ids(written, joined)
            counting = own_first(written.to_series(), joined)  # the id under which each visitor's mark is kept
            places = counting.reindex(given.index).fillna(given.index.to_series())
            cells |= {(kind, place, "value"): value for place, value in zip(places, given, strict=True)}
            cells |= {(kind, place, "value"): "" for place in written[owners.isin(given.index[given == ""])]}
        return self.change("marks", cells)

    def event_edits(self) -> tuple[tuple[tuple[str, str], ...], tuple[str, ...]]:
        """The keys of the events that have a new name, each with it, and those that are ignored."""
        with self._open() as database:
            query = "SELECT event, name, ignored FROM event_edits WHERE dataset = ? ORDER BY event"
            rows = database.execute(query, (self.dataset,)).fetchall()
        renamed = tuple((event, name) for event, name, _ in rows if name)
        return renamed, tuple(event for event, _, ignored in rows if ignored > 0)

    def counted_events(self) -> tuple[str, ...]:
        """The keys of the tracker's own events that the user wants counted."""
        with self._open() as database:
            query = "SELECT event FROM event_edits WHERE dataset = ? AND ignored < 0 ORDER BY event"
            return tuple(event for (event,) in database.execute(query, (self.dataset,)))

    def page_edits(self) -> tuple[tuple[str, str], ...]:
        """The templates that the user has split or merged, each with what it becomes."""
        with self._open() as database:
            query = "SELECT template, becomes FROM page_edits WHERE dataset = ? ORDER BY template"
            return tuple(database.execute(query, (self.dataset,)))

    def edit_pages(self, changes: Mapping[str, str]) -> Change:
        """An empty text removes a template's edit."""
        return self.change("page_edits", {(template, "becomes"): becomes for template, becomes in changes.items()})

    def edit_events(
        self,
        keys: Iterable[str],
        name: str | None = None,
        ignored: bool | None = None,
        replacing: Iterable[str] = (),
        ignored_by_default: bool = False,
    ) -> Change:
        """Write only the fields that are given, and blank the same fields of the keys in `replacing`."""
        cells: dict[tuple[str, ...], str | int] = {}
        for key, kept in (dict.fromkeys(replacing, False) | dict.fromkeys(keys, True)).items():
            if name is not None:
                cells[key, "name"] = name if kept else ""
            if ignored is not None:
                cells[key, "ignored"] = kept * (int(ignored) - int(ignored_by_default))
        return self.change("event_edits", cells)

    def goals(self) -> Goals:
        with self._open() as database:
            query = "SELECT goal, chosen, steps FROM goals WHERE dataset = ? ORDER BY goal"
            rows = database.execute(query, (self.dataset,)).fetchall()
        funnels = tuple((goal, tuple(json.loads(steps))) for goal, _, steps in rows if steps)
        return Goals(next((goal for goal, chosen, _ in rows if chosen), ""), funnels)

    def choose_goal(self, goal: str) -> Change:
        """An empty one leaves it to the log. A goal keeps its steps while another is chosen."""
        chosen = {self.goals().chosen: 0, goal: 1}
        return self.change("goals", {(each, "chosen"): value for each, value in chosen.items() if each})

    def edit_funnel(self, goal: str, steps: Sequence[str] | None) -> Change:
        """None has the steps found again."""
        return self.change("goals", {(goal, "steps"): "" if steps is None else json.dumps(list(steps))})

    def segments(self) -> list[tuple[str, str, str]]:
        """The id, the name and the definition of each saved segment, by name."""
        with self._open() as database:
            query = "SELECT id, name, definition FROM segments WHERE dataset = ? AND definition != '' ORDER BY name"
            return database.execute(query, (self.dataset,)).fetchall()

    def keep_segment(self, identifier: str, name: str, definition: str) -> Change:
        """With an empty name and definition, it is deleted."""
        return self.change("segments", {(identifier, "name"): name, (identifier, "definition"): definition})

    def hidden_choices(self) -> dict[str, bool]:
        """For each page or event that the user has decided on, whether it is hidden from others."""
        with self._open() as database:
            rows = database.execute("SELECT key, hide FROM hidden WHERE dataset = ? ORDER BY key", (self.dataset,))
            return {key: bool(hide) for key, hide in rows}

    def choose_hidden(self, choices: Mapping[str, bool]) -> None:
        with self._open() as database:
            rows = ((self.dataset, key, hide) for key, hide in choices.items())
            database.executemany("INSERT OR REPLACE INTO hidden VALUES (?, ?, ?)", rows)

    def seal(self, text: str) -> str:
        """A random token that stands for a text, and is the same each time."""
        with self._open() as database:
            database.execute(
                "INSERT OR IGNORE INTO sealed VALUES (?, ?, ?)", (self.dataset, secrets.token_hex(6), text)
            )
            query = "SELECT token FROM sealed WHERE dataset = ? AND text = ?"
            return database.execute(query, (self.dataset, text)).fetchone()[0]

    def unseal(self, token: str) -> str | None:
        with self._open() as database:
            query = "SELECT text FROM sealed WHERE dataset = ? AND token = ?"
            return next((text for (text,) in database.execute(query, (self.dataset, token))), None)

    def change(self, table: str, cells: journal.Cells) -> Change:
        """Write some cells of a table in a way that `undo` can take back."""
        with self._open() as database:
            return journal.record(database, self.dataset, table, cells)

    def undo(self, change: str) -> int:
        with self._open() as database:
            return journal.undo(database, self.dataset, change)

    def erase(self) -> None:
        with self._open() as database:
            tables = "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%'"
            for (table,) in database.execute(tables).fetchall():
                database.execute(f"DELETE FROM {table} WHERE dataset = ?", (self.dataset,))

    def erase_clusters(self, keys: Collection[str]) -> None:
        """Remove the names and notes of a saved model's clusters, from every dataset."""
        with transaction(self.file, snapshots.SCHEMA + journal.SCHEMA) as database:
            journal.erase_rows(database, snapshots.NAMES, keys)

    def _written(self, kind: Mark) -> pd.Series:
        with self._open() as database:
            query = "SELECT visitor, value FROM marks WHERE dataset = ? AND kind = ?"
            marks = dict(database.execute(query, (self.dataset, kind)))
        return pd.Series(list(marks.values()), pd.Index(list(marks), dtype="str"), dtype="str")

    def _open(self) -> AbstractContextManager[sqlite3.Connection]:
        return transaction(self.file, SCHEMA + journal.SCHEMA)
