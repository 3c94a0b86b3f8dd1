"""Batches as folders of Parquet files."""

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from clickscape.pipeline.engine.memo import Memo
from clickscape.pipeline.engine.scratch import Scratch
from clickscape.pipeline.errors import InputError
from clickscape.pipeline.ingest.log.batches import Batch, BatchedLog, Held, Outline
from clickscape.pipeline.ingest.log.events import DETAILS, EventLog

TABLES = ("visitors", "attributes", "catalog", "events")
HELD_BYTES = 10**9  # this much of a new log stays in memory: some 15 million events
LOADED_BATCHES = 2  # stay in memory after a load, so that a small dataset is loaded once
REMEMBERED_BATCHES = 1024  # keep their `derived`: a billion events' worth


@dataclass(frozen=True, eq=False)
class Stored:
    """A batch on disk. It pickles as its path alone."""

    folder: Path  # absolute
    scratch: Scratch | None = None  # the temporary folder that holds it, kept alive as long as this batch

    @classmethod
    def write(cls, log: EventLog, folder: Path) -> "Stored":
        folder.mkdir(parents=True)
        visitors = pa.table({"visitor": log.visitors, "events": log.lengths})
        period = json.dumps(Held(log).outline().period)
        pq.write_table(visitors.replace_schema_metadata({"period": period}), folder / "visitors.parquet")
        log.catalog.to_parquet(folder / "catalog.parquet", index=False, write_statistics=False)
        events = pa.table({"code": log.code, "time": log.time, "opens_session": log.opens_session})
        steps = {"time": "DELTA_BINARY_PACKED"}
        pq.write_table(events, folder / "events.parquet", use_dictionary=False, column_encoding=steps)
        return cls(folder.absolute()).having(log.attributes)

    def having(self, attributes: pd.DataFrame) -> "Stored":
        """Overwrite the batch's attributes on disk, and return the batch."""
        attributes.to_parquet(self.folder / "attributes.parquet", index=False)
        return self

    def outline(self) -> Outline:
        with intact(self.folder):
            table, visitors, attributes = _visitors(self.folder)
            first, last = json.loads(table.schema.metadata[b"period"])
        return Outline(visitors, attributes, table["events"].to_numpy(), (first, last))

    def load(self) -> EventLog:
        with intact(self.folder):
            written = (self.folder / "catalog.parquet").stat().st_mtime_ns  # a deleted dataset's path may be used again
            return _loaded(self.folder, written)

    def __reduce__(self) -> tuple[type["Stored"], tuple[Path]]:
        return Stored, (self.folder,)


class LogBuilder:
    """Takes the batches of a new log: into memory while they fit, and then into a scratch folder `within` another."""

    def __init__(self, within: Path | None = None) -> None:
        self._batches: list[Held | Stored] = []
        self._bytes = 0
        self._within = within
        self._scratch: Scratch | None = None

    def __enter__(self) -> "LogBuilder":
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        if failure and self._scratch:
            self._scratch.close()

    @property
    def folder(self) -> Path:
        """The scratch folder, which lasts as long as any batch in it."""
        self._scratch = self._scratch or Scratch(self._within)
        return self._scratch.folder

    def add(self, log: EventLog | Stored) -> Held | Stored:
        """Take a batch, which another process may have written to `folder` already."""
        if isinstance(log, EventLog):
            self._bytes += int(log.catalog.memory_usage().sum()) + log.code.nbytes + log.time.nbytes + len(log.code)
            if self._bytes <= HELD_BYTES:
                self._batches.append(Held(log))
                return self._batches[-1]
            log = Stored.write(log, self.folder / str(len(self._batches)))
        self._batches.append(replace(log, scratch=self._scratch))
        return self._batches[-1]

    def batched(self, attributes: list[pd.DataFrame] | None = None) -> BatchedLog:
        """Return the finished log. `attributes`, a table for each batch, replace the batches' own."""
        if attributes is None:
            return BatchedLog.over(self._batches)
        return BatchedLog.over([batch.having(own) for batch, own in zip(self._batches, attributes, strict=True)])


def store(batch: Batch, folder: Path) -> None:
    """Write a batch to a new folder. One that was just written to a scratch folder is only copied."""
    if isinstance(batch, Stored) and batch.scratch:
        folder.mkdir(parents=True)
        for file in batch.folder.iterdir():
            shutil.copyfile(file, folder / file.name)
    else:
        Stored.write(batch.load(), folder)


def read_log(folder: Path) -> EventLog:
    """Read one batch from its folder, without caching."""
    table, visitors, attributes = _visitors(folder)
    events, catalog = _table(folder, "events"), _table(folder, "catalog").to_pandas(use_threads=False)
    return EventLog(
        visitors=visitors,
        attributes=attributes,
        catalog=catalog.assign(**{name: "" for name in DETAILS if name not in catalog}),
        offsets=np.concatenate([[0], np.cumsum(table["events"].to_numpy())]),
        code=events["code"].to_numpy(),
        time=events["time"].to_numpy(),
        opens_session=events["opens_session"].to_numpy(),
    )


@lru_cache(LOADED_BATCHES)
def _loaded(folder: Path, written: int) -> EventLog:
    return replace(read_log(folder), derived=_derived(folder, written))


@lru_cache(REMEMBERED_BATCHES)
def _derived(folder: Path, written: int) -> Memo:
    return Memo()


def _visitors(folder: Path) -> tuple[pa.Table, pd.Series, pd.DataFrame]:
    table = _table(folder, "visitors")
    visitors = table["visitor"].to_pandas().rename(None)
    # Parquet keeps no rows without a column.
    return table, visitors, _table(folder, "attributes").to_pandas(use_threads=False).reindex(visitors.index)


def _table(folder: Path, name: str) -> pa.Table:
    with pq.ParquetFile(folder / f"{name}.parquet") as file:
        return file.read()


@contextmanager
def intact(folder: Path) -> Iterator[None]:
    """Turn a failure to read a batch's files into an InputError."""
    try:
        yield
    except (OSError, ValueError) as error:
        raise InputError(
            f"The events in {folder} are missing or damaged. If the dataset has just changed, try again. "
            "Otherwise import its files again."
        ) from error
