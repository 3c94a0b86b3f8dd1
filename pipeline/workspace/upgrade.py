"""Bring a workspace to the current format, and its contents to the current scrubber, when it is opened."""

import json
import re
import shutil
from collections.abc import Callable, Iterator
from pathlib import Path

from clickscape.pipeline.engine.arrays import hashes
from clickscape.pipeline.engine.sqlite import transaction
from clickscape.pipeline.errors import InputError
from clickscape.pipeline.ingest.log.batches import Batch, Held, spans_for
from clickscape.pipeline.ingest.log.events import EventLog
from clickscape.pipeline.ingest.log.stored import TABLES, read_log
from clickscape.pipeline.interests.profiles.store import SCHEMA
from clickscape.pipeline.privacy.scrubber import SCRUBBER_VERSION
from clickscape.pipeline.workspace.datasets import ABOUT, BATCHES, DRAFT, Datasets, flush, write_batches
from clickscape.pipeline.workspace.notes import Notes
from clickscape.pipeline.workspace.old_cluster_notes import anchor_cluster_notes

FORMAT = 3
DATASETS = f"datasets/{'[0-9a-f]' * 16}"  # a glob


def bring_up_to_date(folder: Path) -> None:
    """Raises InputError, and touches nothing, if the format is unknown."""
    marker, scrubber = folder / "format", folder / "scrubber"
    if not _read(marker):
        scrubber.write_text(str(SCRUBBER_VERSION), encoding="utf-8")
        marker.write_text(str(FORMAT), encoding="utf-8")
    if _format(marker) == FORMAT and _read(scrubber) == str(SCRUBBER_VERSION):
        return
    (folder / "datasets").mkdir(mode=0o700, exist_ok=True)
    datasets = Datasets(folder / "datasets")
    with datasets.writing:  # another process may have done the work while this one waited, so look again
        if (found := _format(marker)) < FORMAT:
            _replace(marker, f"{found} to {FORMAT}")  # which an older Clickscape refuses
            for reached, step in STEPS:
                if reached > found:
                    step(folder)
            _replace(marker, str(FORMAT))
        if _read(scrubber) != str(SCRUBBER_VERSION):
            from clickscape.pipeline.workspace.rescrub import rescrub  # slow to load, and seldom needed

            rescrub(folder, datasets)
            _replace(scrubber, str(SCRUBBER_VERSION))


def _format(marker: Path) -> int:
    """The workspace's format. An interrupted upgrade leaves `1 to 3`, which counts as 1."""
    text = _read(marker)
    found = re.fullmatch(r"([1-9]\d?)(?: to (\d\d?))?", text)
    if not found or max(map(int, found.groups("0"))) > FORMAT:
        raise InputError(
            f"The workspace {marker.parent} has format {text}, and this Clickscape reads format {FORMAT}. "
            "Upgrade Clickscape, or name another workspace with --workspace."
        )
    return int(found[1])


def _read(file: Path) -> str:
    return file.read_text(encoding="utf-8").strip() if file.exists() else ""


def _replace(file: Path, text: str) -> None:
    draft = file.with_suffix(".new")
    draft.write_text(text, encoding="utf-8")
    flush(draft)
    draft.replace(file)


def _split_into_batches(folder: Path) -> None:
    """Format 1 kept all of a dataset's events in one table."""
    for events in sorted(folder.glob(f"{DATASETS}/*/{TABLES[-1]}.parquet")):
        _split_version(events.parent)


def _split_version(version: Path) -> None:
    """The old tables go only once the batches are whole and on disk."""
    if not (version / BATCHES).exists():
        try:
            log = read_log(version)
        except (FileNotFoundError, ValueError):
            return  # damaged: it stays as it is, and does not keep the other datasets from opening
        draft = version / f"{DRAFT}{BATCHES}"
        shutil.rmtree(draft, ignore_errors=True)
        write_batches(_split(log), draft)
        flush(draft)
        draft.rename(version / BATCHES)
    for name in TABLES:
        (version / f"{name}.parquet").unlink(missing_ok=True)


def _split(log: EventLog) -> Iterator[Batch]:
    keys = hashes(log.visitors)
    for span in spans_for(len(log.code)):
        if len(rows := span.rows(keys)):
            yield Held(log.of(rows).compact())


def _record_provenance(folder: Path) -> None:
    """Before format 3, a dataset did not record its reader and scrubber, both version 1, nor its choices."""
    for file in sorted(folder.glob(f"{DATASETS}/{ABOUT}")):
        try:
            about = json.loads(_read(file))
        except ValueError:
            continue  # damaged
        unrecorded = {"choices": [None] * len(about["imports"]), "reader": 1, "scrubber": 1, "scrubbed": 1}
        _replace(file, json.dumps(unrecorded | about))


def _share_edit_tables(folder: Path) -> None:
    """Before format 3, the corrections and prunes of datasets and histories had other tables than live profiles'."""
    if not (file := folder / "notes" / "profiles.sqlite").exists():
        return
    with transaction(file, "SELECT 1") as database:
        if database.execute("SELECT 1 FROM pragma_table_info('corrections') WHERE name = 'source'").fetchall():
            database.executescript(
                f"""BEGIN;
                ALTER TABLE corrections RENAME TO old_corrections;
                ALTER TABLE pruned RENAME COLUMN source TO profile;
                {SCHEMA}
                INSERT INTO corrections SELECT source, url, title, category FROM old_corrections ORDER BY rowid;
                DROP TABLE old_corrections;
                COMMIT"""
            )


def _key_event_edits(folder: Path) -> None:
    """Before format 3, an edit knew its event by its text. One whose text is not in the log stays under that text."""
    if not (file := folder / "notes" / "notes.sqlite").exists():
        return
    from clickscape.pipeline.workspace.event_edits import keys_by_text, move_event_edits  # slow to load
    from clickscape.pipeline.workspace.rescrub import readable_log

    datasets = Datasets(folder / "datasets")
    for dataset in datasets.all():
        if any(Notes(file, dataset.id).event_edits()) and (log := readable_log(datasets, dataset)):
            moves = keys_by_text(log)
            with transaction(file, "SELECT 1") as database:
                move_event_edits(database, dataset.id, moves)


# In order, each with the format that it leads to. An interrupted upgrade starts again from its first step, so a step
# must change nothing where its work is done. They all run before stored data is scrubbed again.
STEPS: tuple[tuple[int, Callable[[Path], None]], ...] = (
    (2, _split_into_batches),
    (3, _record_provenance),
    (3, _share_edit_tables),
    (3, _key_event_edits),
    (3, anchor_cluster_notes),
)
