"""The workspace's format, and the way to it from format 1, which kept all of a dataset's events in one table."""

import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from clickscape.pipeline.engine.arrays import hashes
from clickscape.pipeline.errors import InputError
from clickscape.pipeline.ingest.log.batches import Batch, Held, spans_for
from clickscape.pipeline.ingest.log.events import EventLog
from clickscape.pipeline.ingest.log.stored import TABLES, read_log
from clickscape.pipeline.workspace.datasets import BATCHES, DRAFT, Datasets, write_batches

FORMAT = "2"
UPGRADING = "1 to 2"  # which an older Clickscape refuses, and this one takes up again


def bring_up_to_date(folder: Path) -> None:
    """Raises InputError, and touches nothing, if the format is unknown."""
    marker = folder / "format"
    found = marker.exists() and marker.read_text(encoding="utf-8").strip()
    if not found:
        marker.write_text(FORMAT, encoding="utf-8")
    elif found in ("1", UPGRADING):
        (folder / "datasets").mkdir(mode=0o700, exist_ok=True)
        with Datasets(folder / "datasets").writing:
            _mark(marker, UPGRADING)
            for events in sorted(folder.glob(f"datasets/{'[0-9a-f]' * 16}/*/{TABLES[-1]}.parquet")):
                _upgrade(events.parent)
            _mark(marker, FORMAT)
    elif found != FORMAT:
        raise InputError(
            f"The workspace {folder} has format {found}, and this Clickscape reads format {FORMAT}. "
            "Upgrade Clickscape, or name another workspace with --workspace."
        )


def _mark(marker: Path, text: str) -> None:
    draft = marker.with_suffix(".new")
    draft.write_text(text, encoding="utf-8")
    _flush(draft)
    draft.replace(marker)


def _upgrade(version: Path) -> None:
    """The old tables go only once the batches are whole and on disk."""
    if not (version / BATCHES).exists():
        try:
            log = read_log(version)
        except (FileNotFoundError, ValueError):
            return  # damaged: it stays as it is, and does not keep the other datasets from opening
        draft = version / f"{DRAFT}{BATCHES}"
        shutil.rmtree(draft, ignore_errors=True)
        write_batches(_split(log), draft)
        for file in filter(Path.is_file, draft.rglob("*")):
            _flush(file)
        draft.rename(version / BATCHES)
    for name in TABLES:
        (version / f"{name}.parquet").unlink(missing_ok=True)


def _split(log: EventLog) -> Iterator[Batch]:
    keys = hashes(log.visitors)
    for span in spans_for(len(log.code)):
        if len(rows := span.rows(keys)):
            yield Held(log.of(rows).compact())


def _flush(file: Path) -> None:
    with file.open("r+b") as stream:
        os.fsync(stream.fileno())
