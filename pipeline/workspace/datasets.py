"""Logs that have been read. Each is a folder with `dataset.json`, which names the version whose Parquet files count."""

import hashlib
import json
import re
import shutil
import tempfile
from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from clickscape.pipeline.errors import InputError
from clickscape.pipeline.sources.batches import BatchedLog, Reading
from clickscape.pipeline.sources.choices import Choices
from clickscape.pipeline.sources.files import listed
from clickscape.pipeline.sources.log import EventLog

ABOUT = "dataset.json"
DRAFT = "draft-"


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
        return _digest("".join(self.imports).encode()) if len(self.imports) > 1 else self.id


def fingerprint(files: Sequence[Path], choices: Choices) -> str:
    """The same contents read in the same way are the same dataset, wherever the files lie."""
    parts = [json.dumps(asdict(choices), sort_keys=True).encode()]
    for file in listed(files):
        try:
            with file.open("rb") as stream:
                parts.append(hashlib.file_digest(stream, "sha256").digest())
        except OSError as error:
            raise InputError(f"{file} cannot be read: {error.strerror}.") from error
    return _digest(b"".join(parts))


class Datasets:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    @cached_property
    def writing(self) -> AbstractContextManager[object]:
        """The lock to hold from reading a dataset to saving its change."""
        from filelock import FileLock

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

    def save(self, dataset: Dataset, reading: Reading | None = None) -> None:
        """All or nothing: replacing `dataset.json` is what makes it count. Without a `reading`, the events stay."""
        home = self._folder / dataset.id
        with self.writing:
            self._sweep()
            with tempfile.TemporaryDirectory(prefix=DRAFT, dir=self._folder) as scratch:
                Path(scratch, ABOUT).write_text(json.dumps(asdict(dataset)), encoding="utf-8")
                if reading:
                    _write(reading, Path(scratch, dataset.version))
                    home.mkdir(exist_ok=True)
                    Path(scratch, dataset.version).rename(home / dataset.version)
                Path(scratch, ABOUT).replace(home / ABOUT)
            self._sweep()

    def delete(self, identifier: str) -> None:
        with self.writing:
            (self._folder / self[identifier].id / ABOUT).unlink()
            self._sweep()

    def read(self, identifier: str) -> Reading:
        folder = self._folder / identifier / self[identifier].version
        visitors, attributes, catalog, events, skipped, skipped_rows = (
            pd.read_parquet(folder / f"{name}.parquet")
            for name in ("visitors", "attributes", "catalog", "events", "skipped", "skipped_rows")
        )
        log = EventLog(
            visitors=visitors["visitor"],
            attributes=attributes.reindex(visitors.index),  # Parquet keeps no rows without a column
            catalog=catalog,
            offsets=np.concatenate([[0], np.cumsum(visitors["events"])]),
            code=events["code"].to_numpy(),
            time=events["time"].to_numpy(),
            opens_session=events["opens_session"].to_numpy(),
        )
        return Reading(BatchedLog.holding([log]), skipped, skipped_rows)

    def _sweep(self) -> None:
        """Removes earlier versions, and what a killed import left behind."""
        for folder in [folder for folder in self._folder.iterdir() if folder.is_dir()]:
            if folder.name in self:
                for version in folder.iterdir():
                    if version.is_dir() and version.name != self[folder.name].version:
                        shutil.rmtree(version)
            elif re.fullmatch(f"{DRAFT}.*|[0-9a-f]{{16}}", folder.name):
                shutil.rmtree(folder)


def _write(reading: Reading, folder: Path) -> None:
    log = reading.log
    tables = {
        "visitors": pd.DataFrame({"visitor": log.visitors, "events": log.lengths}),
        "attributes": log.attributes,
        "catalog": log.catalog,
        "events": pd.DataFrame({"code": log.code, "time": log.time, "opens_session": log.opens_session}),
        "skipped": reading.skipped,
        "skipped_rows": reading.skipped_rows,
    }
    folder.mkdir()
    for name, table in tables.items():
        table.to_parquet(folder / f"{name}.parquet", index=False)


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]
