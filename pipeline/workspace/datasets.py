"""Logs that have been read. Each is a folder with `dataset.json`, which names the version whose Parquet files count."""

import json
import re
import shutil
import tempfile
from collections.abc import Iterable
from contextlib import AbstractContextManager, closing
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path

import pandas as pd
from filelock import FileLock

from clickscape.pipeline.engine.prefetch import prefetched
from clickscape.pipeline.engine.scratch import needing_room
from clickscape.pipeline.errors import InputError
from clickscape.pipeline.ingest.log.batches import Batch, BatchedLog
from clickscape.pipeline.ingest.log.stored import Stored, intact
from clickscape.pipeline.workspace.fingerprints import digest

ABOUT = "dataset.json"
DRAFT = "draft-"
BATCHES = "batches"  # a version's folder of them, named 0, 1 ...
COUNT = "count"  # the file beside them that says how many they are


@dataclass(frozen=True)
class Dataset:
    name: str
    simulated: bool
    imports: tuple[str, ...]  # the fingerprints of what it was made from, and of what was added

    @property
    def id(self) -> str:
        return self.imports[0]

    @property
    def version(self) -> str:
        return digest("".join(self.imports).encode()) if len(self.imports) > 1 else self.id


class Datasets:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    @cached_property
    def writing(self) -> AbstractContextManager[object]:
        """The lock to hold from reading a dataset to saving its change."""
        return FileLock(self._folder / "lock")

    def __contains__(self, identifier: str) -> bool:
        return bool(re.fullmatch("[0-9a-f]{16}", identifier)) and (self._folder / identifier / ABOUT).is_file()

    def __getitem__(self, identifier: str) -> Dataset:
        if identifier not in self:
            raise InputError("This link is to a dataset that is not in this workspace.")
        about = json.loads((self._folder / identifier / ABOUT).read_text(encoding="utf-8"))
        return Dataset(about["name"], about["simulated"], tuple(about["imports"]))

    def all(self) -> list[Dataset]:
        found = [self[folder.name] for folder in self._folder.iterdir() if folder.name in self]
        return sorted(found, key=lambda dataset: dataset.name)

    def save(self, dataset: Dataset, log: BatchedLog | None = None) -> None:
        """All or nothing: replacing `dataset.json` is what makes it count. Without a `log`, the events stay."""
        home = self._folder / dataset.id
        with needing_room(self._folder), self.writing:
            self._sweep()
            with tempfile.TemporaryDirectory(prefix=DRAFT, dir=self._folder) as scratch:
                Path(scratch, ABOUT).write_text(json.dumps(asdict(dataset)), encoding="utf-8")
                if log:
                    _write(log, Path(scratch, dataset.version))
                    home.mkdir(exist_ok=True)
                    Path(scratch, dataset.version).rename(home / dataset.version)
                Path(scratch, ABOUT).replace(home / ABOUT)
            self._sweep()

    def delete(self, identifier: str) -> None:
        with self.writing:
            (self._folder / self[identifier].id / ABOUT).unlink()
            self._sweep()

    def read(self, identifier: str, version: str = "") -> BatchedLog:
        """The latest version, unless one is named. The events stay on disk until their batch is loaded."""
        folder = (self._folder / identifier / (version or self[identifier].version)).absolute()
        with intact(folder):
            count = int((folder / BATCHES / COUNT).read_text(encoding="utf-8"))
            skips = [pd.read_parquet(folder / f"{name}.parquet") for name in ("skipped", "skipped_rows")]
        return BatchedLog.over([Stored(folder / BATCHES / str(i)) for i in range(count)]).with_skips(*skips)

    def _sweep(self) -> None:
        """Removes earlier versions, and what a killed import left behind."""
        for folder in [folder for folder in self._folder.iterdir() if folder.is_dir()]:
            if folder.name in self:
                for version in folder.iterdir():
                    if version.is_dir() and version.name != self[folder.name].version:
                        shutil.rmtree(version, ignore_errors=True)  # Windows keeps a file that is being read
            elif re.fullmatch(f"{DRAFT}.*|[0-9a-f]{{16}}", folder.name):
                shutil.rmtree(folder)


def write_batches(batches: Iterable[Batch], folder: Path) -> None:
    with closing(
        prefetched(lambda each: Stored.write(each[1].load(), folder / str(each[0])), enumerate(batches))
    ) as written:
        (folder / COUNT).write_text(str(len(list(written))), encoding="utf-8")


def _write(log: BatchedLog, folder: Path) -> None:
    write_batches(log.batches, folder / BATCHES)
    log.skipped.to_parquet(folder / "skipped.parquet", index=False)
    log.skipped_rows.to_parquet(folder / "skipped_rows.parquet", index=False)
