"""Moving the stored edits to events, when what an event is known by changes."""

import sqlite3
from collections import defaultdict
from collections.abc import Collection, Mapping

from clickscape.pipeline.behaviour.lexicon.build import build_lexicon, extended
from clickscape.pipeline.behaviour.lexicon.edits import keyed_events
from clickscape.pipeline.ingest.log.batches import BatchedLog


def keys_by_text(log: BatchedLog) -> dict[str, set[str]]:
    """The keys of the events that read as each text."""
    whole, found = build_lexicon(log.batches[0].load()), defaultdict[str, set[str]](set)
    for batch in log.batches:
        loaded = batch.load()
        events = keyed_events(extended(whole, loaded), loaded)[0]
        for text, key in zip(events["text"], events["key"], strict=True):
            found[text].add(key)
    return dict(found)


def move_event_edits(database: sqlite3.Connection, dataset: str, moves: Mapping[str, Collection[str]]) -> None:
    """Where several events become one, it is ignored if any of them was, and has all their names.

    An edit that has no move stays as it is.
    """
    query = "SELECT event, name, ignored FROM event_edits WHERE dataset = ? ORDER BY event"
    merged = defaultdict[str, list[tuple[str, int]]](list)
    for event, name, ignored in database.execute(query, (dataset,)).fetchall():
        for key in moves.get(event, [event]):
            merged[key].append((name, ignored))
    database.execute("DELETE FROM event_edits WHERE dataset = ?", (dataset,))
    for key, own in merged.items():
        names, flags = zip(*own, strict=True)
        row = dataset, key, " / ".join(dict.fromkeys(filter(None, names))), any(flags)
        database.execute("INSERT INTO event_edits VALUES (?, ?, ?, ?)", row)
