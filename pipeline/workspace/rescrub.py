"""Apply the current scrubber to everything that a workspace has stored. Any part can be interrupted and run again."""

import shutil
import sqlite3
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from clickscape.pipeline.engine.memo import Memo
from clickscape.pipeline.engine.sqlite import transaction
from clickscape.pipeline.engine.texts import Texts, row_numbers
from clickscape.pipeline.errors import InputError
from clickscape.pipeline.ingest.log.batches import Batch, BatchedLog, Held, Outline
from clickscape.pipeline.ingest.log.events import EventLog
from clickscape.pipeline.ingest.pages.learning import learn_templates
from clickscape.pipeline.ingest.pages.templates import Templates
from clickscape.pipeline.interests.live.database import Database
from clickscape.pipeline.interests.live.rescrub import rescrub_live
from clickscape.pipeline.interests.profiles.edits import Moves, scrub_corrections
from clickscape.pipeline.interests.profiles.stages import viewed_pages
from clickscape.pipeline.interests.profiles.store import ProfileStore
from clickscape.pipeline.privacy.scrubber import SCRUBBER_VERSION, scrub_events, scrub_text
from clickscape.pipeline.workspace import journal
from clickscape.pipeline.workspace.datasets import Dataset, Datasets
from clickscape.pipeline.workspace.event_edits import catalog_keys, move_event_edits, with_old_pages
from clickscape.pipeline.workspace.notes import Notes

# Edits and events are in different files, which no one transaction covers. Edits move first, and this table records
# for which versions of datasets they have, so that they do not move twice after a crash.
MOVED = "CREATE TABLE IF NOT EXISTS moved (version TEXT PRIMARY KEY)"
Naming = Callable[[Templates, EventLog], np.ndarray]  # a text for each row of a batch's catalog, or "" for none


@dataclass(frozen=True, eq=False)
class Scrubbed:
    """A stored batch that is scrubbed as it is loaded."""

    batch: Batch

    def load(self) -> EventLog:
        log = self.batch.load()
        events = scrub_events({name: Texts.of(column) for name, column in log.catalog.items()})
        row, example = row_numbers(events.values())  # events that differed only in a secret are now one
        catalog = pd.DataFrame({name: column.take(example).expand() for name, column in events.items()})
        attributes = {name: Texts.of(column).map(scrub_text).expand() for name, column in log.attributes.items()}
        table = pd.DataFrame(attributes, log.attributes.index)
        return replace(log, catalog=catalog, code=row[log.code], attributes=table, derived=Memo())

    def outline(self) -> Outline:
        return Held(self.load()).outline()


def rescrub(folder: Path, datasets: Datasets) -> None:
    """The caller holds `datasets.writing`, and has not opened the cache."""
    notes, profiles, live = (folder / "notes" / f"{name}.sqlite" for name in ("notes", "profiles", "live"))
    notes.parent.mkdir(mode=0o700, exist_ok=True)
    store, kept = ProfileStore(profiles), datasets.all()
    for dataset in kept:
        if dataset.scrubbed < SCRUBBER_VERSION:
            _rescrub_dataset(datasets, dataset, Notes(notes, dataset.id), store)
    datasets.sweep()
    store.rescrub(but={dataset.id for dataset in kept})
    if live.exists():
        rescrub_live(Database(live))
    with transaction(notes, journal.SCHEMA) as database:
        database.execute("DELETE FROM changes WHERE target = 'event_edits'")  # they quote the old keys
    for file in (notes, profiles):
        with transaction(file, "DROP TABLE IF EXISTS moved") as database:
            database.execute("VACUUM")  # free pages may hold the old text
    for entry in folder.glob("cache/*"):
        shutil.rmtree(entry) if entry.is_dir() else entry.unlink()


def _rescrub_dataset(datasets: Datasets, dataset: Dataset, notes: Notes, store: ProfileStore) -> None:
    log = readable_log(datasets, dataset)
    renamed, ignored = notes.event_edits()
    if edited := [*dict(renamed), *ignored]:
        moves = _event_moves(log, edited)
        with _once(notes.file, dataset) as database:
            if database:
                move_event_edits(database, dataset.id, moves)
    if store.own(dataset.id):
        with _once(store.file, dataset) as database:
            if database:
                scrub_corrections(database, dataset.id, _page_moves(log, dataset) if log else {})
    if log:
        scrubbed = replace(dataset, scrubbed=SCRUBBER_VERSION, revision=dataset.revision + 1)
        datasets.save(scrubbed, replace(log, batches=tuple(map(Scrubbed, log.batches))))


def readable_log(datasets: Datasets, dataset: Dataset) -> BatchedLog | None:
    """The stored events, or None if they are damaged. Such a dataset must not keep the workspace from opening."""
    try:
        log = datasets.stored(dataset.id, dataset.version)
        for batch in log.batches:
            batch.load()
    except InputError:
        return None
    return log


@contextmanager
def _once(file: Path, dataset: Dataset) -> Iterator[sqlite3.Connection | None]:
    """A transaction in which to move the dataset's edits, or None if they have been moved."""
    with transaction(file, MOVED) as database:
        first = database.execute("INSERT OR IGNORE INTO moved VALUES (?)", (dataset.version,)).rowcount
        yield database if first else None


def _event_moves(log: BatchedLog | None, edited: list[str]) -> Moves:
    """What the key of each edited event becomes. One that the log does not have is scrubbed as any text is."""
    scrubbed = scrub_text(pd.Series(edited, dtype="str"))
    moves = {key: {text} for key, text in zip(edited, scrubbed, strict=True)}
    return {**moves, **_moves(log, _event_keys, _event_keys)} if log else moves


def _event_keys(templates: Templates, batch: EventLog) -> np.ndarray:
    return catalog_keys(templates, batch).to_numpy()


def _page_moves(log: BatchedLog, dataset: Dataset) -> Moves:
    """What the first scrubber stored dates from before format 3, and so do the templates that its corrections hold."""
    if dataset.scrubbed > 1:
        return _moves(log, _page_urls, _page_urls)
    return _moves(log, lambda templates, batch: _page_urls(templates, with_old_pages(batch)), _page_urls)


def _page_urls(templates: Templates, batch: EventLog) -> np.ndarray:
    pages = viewed_pages(templates, batch)
    return np.append(pages.table["url"].to_numpy(), "")[pages.row]


def _moves(log: BatchedLog, before: Naming, after: Naming) -> Moves:
    """What each text becomes, found by naming the same events before and after they are scrubbed."""
    moves, sample = defaultdict[str, set[str]](set), log.batches[0]
    were, are = (learn_templates(each.load()) for each in (sample, Scrubbed(sample)))
    for batch in log.batches:
        old, new = batch.load(), Scrubbed(batch).load()
        rows, first = np.unique(old.code, return_index=True)
        for source, target in zip(before(were, old)[rows], after(are, new)[new.code[first]], strict=True):
            if source and target:
                moves[source].add(target)
    return moves
