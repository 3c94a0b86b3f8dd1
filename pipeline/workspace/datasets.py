"""Stored logs. Each is a folder with `dataset.json`, and a subfolder of Parquet files for each kept version."""

import json
import os
import re
import shutil
import tempfile
from collections.abc import Iterable
from contextlib import closing, suppress
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from pathlib import Path

import pandas as pd
from filelock import BaseFileLock, FileLock

from clickscape.pipeline.engine.prefetch import prefetched
from clickscape.pipeline.engine.scratch import needing_room, remove_abandoned
from clickscape.pipeline.errors import InputError
from clickscape.pipeline.ingest.choices import Choices
from clickscape.pipeline.ingest.log.batches import SIDE_TABLES, Batch, BatchedLog
from clickscape.pipeline.ingest.log.former_ids import succeeding
from clickscape.pipeline.ingest.log.stored import Stored, intact, store
from clickscape.pipeline.ingest.read import READER_VERSION
from clickscape.pipeline.privacy.scrubber import SCRUBBER_VERSION
from clickscape.pipeline.workspace.fingerprints import digest

ABOUT = "dataset.json"
DRAFT = "draft-"
DELETED = "deleted-"  # before an id: the file that shows that a delete has begun and not ended
BATCHES = "batches"  # a version's folder of them, named 0, 1 ...
JOINED_IDS = "joined_ids.parquet"  # one of a version's side tables
COUNT = "count"  # the file beside the batches that says how many they are


@dataclass(frozen=True)
class Addition:
    name: str  # of the files
    events: int  # that the dataset did not have


@dataclass(frozen=True)
class Dataset:
    name: str
    simulated: bool
    imports: tuple[str, ...]  # the fingerprints of what it was made from, and of what was added
    choices: tuple[Choices | None, ...] = (None,)  # how each import was read; None where that was not recorded
    reader: int = READER_VERSION  # the version that read its first import
    scrubber: int = SCRUBBER_VERSION  # likewise
    scrubbed: int = SCRUBBER_VERSION  # the latest scrubber that has been applied to its events
    revision: int = 0  # how often its events have been scrubbed or read again
    identifier: str = ""  # its id, where that is not the fingerprint of its first import
    addition: Addition | None = None  # the last import, if it was added and the version before it was kept
    renamed: bool = False  # whether a user gave it its name, which is otherwise that of its files

    @property
    def public_name(self) -> str:
        """Its name, if others may see it. That of a file may tell of a customer, or of why it was exported."""
        return self.name if self.renamed or self.simulated else ""

    @property
    def id(self) -> str:
        return self.identifier or self.imports[0]

    @property
    def version(self) -> str:
        """It changes whenever the events do. It names their folder, and is part of cache keys."""
        if self.imports == (self.id,) and not self.revision:
            return self.id
        return digest("".join((self.identifier, *self.imports, str(self.revision or ""))).encode())

    @property
    def before_addition(self) -> "Dataset":
        """The dataset without its `addition`, or as it is if it has none."""
        if not self.addition:
            return self
        return replace(self, imports=self.imports[:-1], choices=self.choices[:-1], addition=None)

    @property
    def outdated(self) -> bool:
        """Whether an older reader made it, so that reading its files again may give other events."""
        return self.reader < READER_VERSION

    def is_renewed_by(self, fingerprint: str) -> bool:
        """Whether an older reader or scrubber made it, from this import alone: reading that again loses nothing."""
        return self.imports == (fingerprint,) and (self.outdated or self.scrubber < SCRUBBER_VERSION)


class Datasets:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    @cached_property
    def writing(self) -> BaseFileLock:
        """The lock to hold from reading a dataset to saving its change."""
        return FileLock(self._folder / "lock")

    def __contains__(self, identifier: str) -> bool:
        return bool(re.fullmatch("[0-9a-f]{16}", identifier)) and (self._folder / identifier / ABOUT).is_file()

    def __getitem__(self, identifier: str) -> Dataset:
        if identifier not in self:
            raise InputError("This link is to a dataset that is not in this workspace.")
        file = self._folder / identifier / ABOUT
        with intact(file.parent):
            about = json.loads(file.read_text(encoding="utf-8"))
        choices = tuple(each and _choices(each) for each in about["choices"])
        addition = Addition(**about["addition"]) if about.get("addition") else None
        dataset = Dataset(**about | {"imports": tuple(about["imports"]), "choices": choices, "addition": addition})
        kept = (file.parent / dataset.before_addition.version).is_dir()  # scrubbing again does not keep it
        return dataset if kept else replace(dataset, addition=None)

    def all(self) -> list[Dataset]:
        """By name. One whose `dataset.json` is damaged is left out."""
        found = []
        for folder in self._folder.iterdir():
            with suppress(InputError):
                found.append(self[folder.name])
        return sorted(found, key=lambda dataset: dataset.name)

    def made_from(self, fingerprint: str) -> Dataset | None:
        """The dataset that holds this import and nothing else."""
        found = [dataset for dataset in self.all() if dataset.imports == (fingerprint,)]
        return min(found, key=lambda dataset: dataset.id != fingerprint, default=None)

    def free_id(self, fingerprint: str) -> str:
        """An id for a new dataset: the fingerprint, unless a dataset that now holds other files still has it."""
        return self.free_id(digest(fingerprint.encode())) if fingerprint in self else fingerprint

    def save(self, dataset: Dataset, log: BatchedLog | None = None) -> None:
        """Atomic: nothing changes until `dataset.json` is replaced. Without a `log`, the events stay."""
        home = self._folder / dataset.id
        with needing_room(self._folder), self.writing:
            self.sweep()
            with tempfile.TemporaryDirectory(prefix=DRAFT, dir=self._folder) as scratch:
                Path(scratch, ABOUT).write_text(json.dumps(asdict(dataset)), encoding="utf-8")
                if log:
                    _write(log, Path(scratch, dataset.version))
                flush(Path(scratch))
                if log:
                    home.mkdir(exist_ok=True)
                    Path(scratch, dataset.version).rename(home / dataset.version)
                Path(scratch, ABOUT).replace(home / ABOUT)
            self.sweep()

    def begin_delete(self, identifier: str) -> None:
        """One rename, which needs no room, removes the dataset and lists it as `half_deleted`."""
        (self._folder / self[identifier].id / ABOUT).replace(self._folder / f"{DELETED}{identifier}")

    def half_deleted(self) -> list[str]:
        """The ids of datasets that are gone, but of which something may be left in the workspace."""
        return [file.name.removeprefix(DELETED) for file in self._folder.glob(f"{DELETED}*")]

    def end_delete(self, identifier: str) -> None:
        (self._folder / f"{DELETED}{identifier}").unlink()

    def read(self, identifier: str, version: str = "") -> BatchedLog:
        """The latest version, unless one is named. The events stay on disk until their batch is loaded."""
        dataset = self[identifier]
        if dataset.scrubbed < SCRUBBER_VERSION:
            raise InputError(f"The events of {dataset.name} are missing or damaged. Import its files again.")
        return self.stored(identifier, version or dataset.version)

    def stored(self, identifier: str, version: str) -> BatchedLog:
        """As `read`, but also for events that the current scrubber has not seen."""
        folder = (self._folder / identifier / version).absolute()
        with intact(folder):
            count = int((folder / BATCHES / COUNT).read_text(encoding="utf-8"))
            files = [file for file in folder.glob("*.parquet") if file.stem in SIDE_TABLES]
            tables = {file.stem: pd.read_parquet(file) for file in files}
        return BatchedLog.over([Stored(folder / BATCHES / str(i)) for i in range(count)]).having(**tables)

    def joined_ids(self, identifier: str, ids: pd.Index | None = None) -> pd.DataFrame:
        """A dataset's `joined_ids`, or their rows for some ids. There are none if it is not in the workspace."""
        if identifier in self and (ids is None or len(ids)):
            file = self._folder / identifier / self[identifier].version / JOINED_IDS
            if file.is_file():
                with intact(file.parent):
                    return pd.read_parquet(file, filters=None if ids is None else [("id", "in", ids.tolist())])
        return pd.DataFrame(columns=["id", "visitor"], dtype="str")

    def keep_ids(self, dataset: Dataset) -> None:
        """Let the ids of a dataset as it is now find their visitors in `dataset`, an earlier version of it."""
        if len(joined := self.joined_ids(dataset.id)):
            earlier = self.stored(dataset.id, dataset.version)
            file = self._folder / dataset.id / dataset.version / JOINED_IDS
            with needing_room(self._folder):
                succeeding(joined, earlier.visitors, earlier.joined_ids).to_parquet(draft := file.with_suffix(".new"))
                flush(draft)
                draft.replace(file)

    def sweep(self) -> None:
        """Removes deleted events, earlier versions and drafts. The caller holds `writing`, so no draft is in use."""
        for dataset in self.all():
            for version in (self._folder / dataset.id).iterdir():
                if version.is_dir() and version.name not in (dataset.version, dataset.before_addition.version):
                    shutil.rmtree(version, ignore_errors=True)  # Windows keeps a file that is being read
        remove_abandoned(self._folder)  # a cluster's workers read into it
        for folder in [folder for folder in self._folder.iterdir() if folder.is_dir()]:
            if folder.name not in self and re.fullmatch(f"{DRAFT}.*|[0-9a-f]{{16}}", folder.name):
                shutil.rmtree(folder)


def flush(path: Path) -> None:
    """Force a file, or every file in a folder, onto the disk."""
    for file in filter(Path.is_file, [path, *path.rglob("*")]):
        with file.open("r+b") as stream:
            os.fsync(stream.fileno())


def _choices(stored: dict) -> Choices:
    attributes = stored["attributes"]
    return replace(Choices(**stored), attributes=None if attributes is None else tuple(attributes))


def write_batches(batches: Iterable[Batch], folder: Path) -> None:
    with closing(prefetched(lambda each: store(each[1], folder / str(each[0])), enumerate(batches))) as written:
        (folder / COUNT).write_text(str(len(list(written))), encoding="utf-8")


def _write(log: BatchedLog, folder: Path) -> None:
    write_batches(log.batches, folder / BATCHES)
    for name in SIDE_TABLES:
        if len(table := getattr(log, name)):
            table.to_parquet(folder / f"{name}.parquet", index=False)
