"""Logs that have been read, kept as Parquet in a folder each."""

import hashlib
import json
import re
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from clickscape.pipeline.errors import InputError
from clickscape.pipeline.sources.log import EventLog, Reading


@dataclass(frozen=True)
class Dataset:
    id: str
    name: str
    simulated: bool


def fingerprint(files: Sequence[Path], columns: Mapping[str, str]) -> str:
    """The same contents read in the same way are the same dataset, wherever the files lie."""
    digest = hashlib.sha256(json.dumps(sorted(columns.items())).encode())
    for file in files:
        try:
            with file.open("rb") as stream:
                digest.update(hashlib.file_digest(stream, "sha256").digest())
        except OSError as error:
            raise InputError(f"{file} cannot be read: {error.strerror}.") from error
    return digest.hexdigest()[:16]


class Datasets:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def __contains__(self, identifier: str) -> bool:
        return bool(re.fullmatch("[0-9a-f]{16}", identifier)) and (self._folder / identifier).is_dir()

    def __getitem__(self, identifier: str) -> Dataset:
        if identifier not in self:
            raise InputError("This link is to a dataset that is not in this workspace.")
        about = json.loads((self._folder / identifier / "dataset.json").read_text(encoding="utf-8"))
        return Dataset(identifier, about["name"], about["simulated"])

    def all(self) -> list[Dataset]:
        found = [self[folder.name] for folder in self._folder.iterdir() if folder.name in self]
        return sorted(found, key=lambda dataset: dataset.name)

    def add(self, dataset: Dataset, reading: Reading) -> None:
        """All or nothing: the folder gets its name only once it is whole."""
        log = reading.log
        tables = {
            "visitors": pd.DataFrame({"visitor": log.visitors, "events": log.lengths}),
            "attributes": log.attributes,
            "catalog": log.catalog,
            "events": pd.DataFrame({"code": log.code, "time": log.time, "opens_session": log.opens_session}),
            "skipped": reading.skipped,
        }
        with tempfile.TemporaryDirectory(prefix="adding-", dir=self._folder) as scratch:
            draft = Path(scratch, dataset.id)
            draft.mkdir()
            for name, table in tables.items():
                table.to_parquet(draft / f"{name}.parquet", index=False)
            about = {"name": dataset.name, "simulated": dataset.simulated}
            (draft / "dataset.json").write_text(json.dumps(about), encoding="utf-8")
            try:
                draft.rename(self._folder / dataset.id)
            except OSError:
                if dataset.id not in self:  # or else another process added it first
                    raise

    def read(self, identifier: str) -> Reading:
        def table(name: str) -> pd.DataFrame:
            return pd.read_parquet(self._folder / identifier / f"{name}.parquet")

        visitors, events = table("visitors"), table("events")
        log = EventLog(
            visitors=visitors["visitor"],
            attributes=table("attributes").reindex(visitors.index),  # Parquet keeps no rows without a column
            catalog=table("catalog"),
            offsets=np.concatenate([[0], np.cumsum(visitors["events"])]),
            code=events["code"].to_numpy(),
            time=events["time"].to_numpy(),
            opens_session=events["opens_session"].to_numpy(),
        )
        return Reading(log, table("skipped"))
