"""Simulated events as files, written a cohort at a time so that any size fits in memory."""

import gzip
import json
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import Any, TextIO

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet

from clickscape.sample_data.simulator import DEMO_SITE, DEMO_VISITORS, Simulation, simulate_cohorts

GZIP_LEVEL = 3  # the default of 9 takes longer than simulating
JSON_BATCH = 20_000  # events held as Python objects at once


def write_simulation(path: Path, visitors: int = DEMO_VISITORS, seed: int = 0, site: str = DEMO_SITE) -> Path:
    """Write the events of `simulate` in the format that the suffix names.

    Returns the path of the truth, which for `demo.parquet` is `demo.truth.csv`.
    """
    suffix = next((suffix for suffix in WRITERS if path.name.endswith(suffix)), None)
    if suffix is None:
        raise ValueError(f"The name {path.name!r} must end in one of: {', '.join(WRITERS)}.")
    truth = path.with_name(f"{path.name.removesuffix(suffix)}.truth.csv")
    WRITERS[suffix](path, _events_after_truth(simulate_cohorts(visitors, seed, site), truth))
    return truth


def _events_after_truth(cohorts: Iterator[Simulation], truth: Path) -> Iterator[pd.DataFrame]:
    """Each cohort's events, once its truth is written."""
    with truth.open("w", encoding="utf-8", newline="") as file:
        for index, cohort in enumerate(cohorts):
            cohort.truth.to_csv(file, header=index == 0, index=False)
            yield cohort.events


def _write_parquet(path: Path, cohorts: Iterator[pd.DataFrame]) -> None:
    tables = (pa.Table.from_pandas(events) for events in cohorts)
    first = next(tables)
    with pyarrow.parquet.ParquetWriter(path, first.schema) as writer:
        writer.write_table(first)
        for table in tables:
            writer.write_table(table)


def _write_csv(path: Path, cohorts: Iterator[pd.DataFrame]) -> None:
    with path.open("wb") as file:
        for index, events in enumerate(cohorts):
            pyarrow.csv.write_csv(_with_iso_times(events), file, pyarrow.csv.WriteOptions(include_header=index == 0))


def _write_jsonl(path: Path, cohorts: Iterator[pd.DataFrame]) -> None:
    with path.open("w", encoding="utf-8") as file:
        _write_raw_events(file, cohorts)


def _write_gzipped_jsonl(path: Path, cohorts: Iterator[pd.DataFrame]) -> None:
    with gzip.open(path, "wt", GZIP_LEVEL, encoding="utf-8") as file:
        _write_raw_events(file, cohorts)


def _write_raw_events(file: TextIO, cohorts: Iterator[pd.DataFrame]) -> None:
    for events in cohorts:
        for batch in _with_iso_times(events).to_batches(JSON_BATCH):
            file.writelines(json.dumps(_raw_event(row)) + "\n" for row in batch.to_pylist())


def _with_iso_times(events: pd.DataFrame) -> pa.Table:
    times = np.datetime_as_string(events["timeCreate"].to_numpy("datetime64[ms]"), timezone="UTC")
    return pa.Table.from_pandas(events.assign(timeCreate=times))


def _raw_event(row: dict[str, Any]) -> dict[str, Any]:
    """The event of the paper's appendix A, with the visitor's attributes as further fields."""
    title = {"type": "internal", "name": "pageTitle", "value": row.pop("pageTitle")}
    elements = _elements(row["selector"]) if row["selector"] else []
    return {"type": "event", "sourceType": "website", "pid": "simulated", **row, "props": [title], "elements": elements}


@cache
def _elements(selector: str) -> list[dict[str, Any]]:
    """The target and then its ancestors. Simulated pages have no siblings to count."""
    parts = [part.split(".") for part in reversed(selector.split())]
    return [
        {"classes": classes, "tagName": tag.partition("#")[0], "nthOfType": 1, "nthChild": 1} for tag, *classes in parts
    ]


WRITERS: dict[str, Callable[[Path, Iterator[pd.DataFrame]], None]] = {
    ".parquet": _write_parquet,
    ".csv": _write_csv,
    ".jsonl": _write_jsonl,
    ".jsonl.gz": _write_gzipped_jsonl,
}
