"""Tiny logs in, plain rows out."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

import pandas as pd

from clickscape.pipeline.ingest.log import batches
from clickscape.pipeline.ingest.log.batches import BatchedLog
from clickscape.pipeline.ingest.log.events import DETAILS
from clickscape.pipeline.ingest.read import read_events

T0 = 1_710_408_600  # 2024-03-14 09:30:00 UTC


def read(*contents: str | bytes, **columns: str) -> BatchedLog:
    """Read files called a.log, b.log ... with these contents."""
    with TemporaryDirectory() as folder:
        paths = [Path(folder, f"{letter}.log") for letter in "abc"[: len(contents)]]
        for path, content in zip(paths, contents, strict=True):
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_events(paths, columns)


def read_columns(**columns: Any) -> BatchedLog:
    """Read one visitor's page views, a second apart, but for the columns given."""
    frame = pd.DataFrame(columns)
    defaults = {"visitor": "v", "time": T0 + frame.index, "url": "/"}
    return read_events(frame.assign(**{name: value for name, value in defaults.items() if name not in columns}))


def rows(reading: BatchedLog, *names: str) -> list[Any]:
    """Each event's values in these columns, or in all but the details. Times are seconds after T0."""
    log = reading.whole
    frame = pd.concat([log.visitors.rename("visitor"), log.attributes], axis="columns").take(log.owner)
    frame = pd.concat([frame.reset_index(drop=True), log.catalog.take(log.code).reset_index(drop=True)], axis="columns")
    frame = frame.assign(time=(log.time - T0 * 10**6) / 1e6, opens=log.opens_session)
    if len(names) == 1:
        return frame[names[0]].tolist()
    return list(frame[list(names or frame.columns.drop(list(DETAILS)))].itertuples(index=False, name=None))


def contents(reading: BatchedLog) -> list[dict[str, Any]]:
    """The events by visitor, whichever batch they are in. Hashes of typed text are numbered, as the key varies."""
    names = ["visitor", *reading.attributes, *reading.whole.catalog, "time", "opens"]
    frame = pd.DataFrame(rows(reading, *names), columns=names).sort_values("visitor", kind="stable")
    typed = frame["value"].where(frame["type"] == "text")
    return frame.assign(value=frame["value"].mask(typed.notna(), ""), typed=pd.factorize(typed)[0]).to_dict("records")


def in_batches(events: int) -> Any:
    return patch.object(batches, "BATCH_EVENTS", events)


def skipped(reading: BatchedLog) -> list[tuple[str, int, str]]:
    return sorted(reading.skipped.itertuples(index=False, name=None))
