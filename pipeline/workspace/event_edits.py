"""Moving the stored edits to events, when what an event is known by changes."""

import sqlite3
from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import replace

import pandas as pd

from clickscape.pipeline.behaviour.lexicon.build import Shares, build_lexicon, extended
from clickscape.pipeline.behaviour.lexicon.edits import keyed_events
from clickscape.pipeline.behaviour.sequences.keys import AT, event_keys
from clickscape.pipeline.behaviour.sequences.schemes import recommended
from clickscape.pipeline.engine.memo import Memo
from clickscape.pipeline.ingest.log.batches import BatchedLog
from clickscape.pipeline.ingest.log.events import EventLog
from clickscape.pipeline.ingest.pages.languages import possible_languages
from clickscape.pipeline.ingest.pages.learning import learn_templates
from clickscape.pipeline.ingest.pages.templates import Templates
from clickscape.pipeline.ingest.pages.urls import split_up
from clickscape.pipeline.workspace.notes import Notes

# How events were worded before format 3: fixed patterns made the templates, and a name had to fit only most events.
OLD_SHARES = Shares(page=0.8, title=0.4, namesakes=False)
OLD_LANGUAGES = (
    "ar bg ca cs cz da de el en es et fa fi fr he hi hu it ja jp ko lt lv nb nl no pl pt ro ru sk sl sr sv th tr uk "
    "vi zh"
)


def catalog_keys(templates: Templates, batch: EventLog) -> pd.Series:
    """The key of each row of a batch's catalog."""
    identity = recommended(templates.applied(batch))
    return event_keys(identity.table).take(identity.row).reset_index(drop=True)


def keys_by_text(log: BatchedLog) -> dict[str, set[str]]:
    """Today's keys of the events that read as each text before format 3."""
    first, found = log.batches[0].load(), defaultdict[str, set[str]](set)
    whole, templates = build_lexicon(with_old_pages(first), OLD_SHARES), learn_templates(first)
    for batch in log.batches:
        old = with_old_pages(loaded := batch.load())
        events, row = keyed_events(extended(whole, old), old)
        for text, key in zip(events["text"].take(row), catalog_keys(templates, loaded), strict=True):
            found[text].add(key)
    return dict(found)


def with_old_pages(log: EventLog) -> EventLog:
    """A batch under the templates that it had before format 3."""
    urls, codes = log.catalog["url"], OLD_LANGUAGES.split()
    marks = pd.concat(possible_languages(split_up(urls))).drop_duplicates()
    regional = marks[marks.str.contains("[-_]")]
    languages = pd.Index([*regional, *(f"/{code}" for code in codes), *(f"{code}." for code in codes)], "str")
    return replace(log, catalog=log.catalog.assign(page=Templates(languages=languages).of(urls)), derived=Memo())


def has_page_edits(notes: Notes) -> bool:
    """Whether any event is edited whose key holds a template."""
    renamed, ignored = notes.event_edits()
    return any(key.startswith("url:") or AT in key for key in (*dict(renamed), *ignored))


def carry_event_edits(notes: Notes, log: BatchedLog, before: Templates, after: Templates) -> None:
    """Copy edits to the keys that their events have under other templates, as when `/node/230` proves to be a page.

    A key gets the edit that all its events had, unless it has one. Nothing is removed, so going back loses nothing.
    """
    renamed, ignored = notes.event_edits()
    names, loaded = dict(renamed), (batch.load() for batch in log.batches)
    pairs = (pd.DataFrame({"old": catalog_keys(before, each), "new": catalog_keys(after, each)}) for each in loaded)
    moves = pd.concat(each.drop_duplicates() for each in pairs).drop_duplicates()
    name = moves["old"].map(names).astype("str").fillna("")
    moves = moves.assign(name=name, ignored=moves["old"].isin(ignored).astype(int))
    edits = moves[~moves["new"].isin([*names, *ignored])].drop_duplicates(["new", "name", "ignored"])
    edits = edits.drop_duplicates("new", keep=False).query("name != '' or ignored > 0")
    rows = edits.to_dict("records")
    notes.change("event_edits", {(row["new"], field): row[field] for row in rows for field in ("name", "ignored")})


def follow_pages(notes: Notes, old: BatchedLog, new: BatchedLog) -> None:
    """`carry_event_edits`, where a dataset's events change and so may what is learned of its pages."""
    before, after = (replace(learn_templates(log.batches[0].load()), edits=notes.page_edits()) for log in (old, new))
    carry_event_edits(notes, new, before, after)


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
        row = dataset, key, " / ".join(dict.fromkeys(filter(None, names))), max(flags, key=abs)
        database.execute("INSERT INTO event_edits VALUES (?, ?, ?, ?)", row)
