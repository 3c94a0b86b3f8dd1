"""Reading ten times the rows should take about ten times as long, in each format."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from timeit import repeat

import pandas as pd

from benchmarks.bench import Bench
from clickscape.pipeline.ingest.read import read_events
from clickscape.sample_data.simulator import DEMO_SITE

FEW, MANY = 30_000, 300_000
WRITERS: dict[str, Callable[[pd.DataFrame, Path], object]] = {
    "CSV": lambda events, path: events.to_csv(path, index=False),
    "CSV.gz": lambda events, path: events.to_csv(path, index=False, compression={"method": "gzip", "compresslevel": 1}),
    "JSON": lambda events, path: events.to_json(path, orient="records"),
    "JSON Lines": lambda events, path: events.to_json(path, orient="records", lines=True),
    "Parquet": lambda events, path: events.to_parquet(path),
}


def measure(bench: Bench) -> dict[str, pd.DataFrame]:
    events = _events(bench)
    rows = []
    for name, write in WRITERS.items():
        few, many = (_seconds(bench, partial(write, events.head(count))) for count in (FEW, MANY))
        rows.append((name, f"{few:.2f}", f"{many:.2f}", f"{many / few:.1f}"))
    table = pd.DataFrame(rows, columns=["Format", f"{FEW:,} rows", f"{MANY:,} rows", "Times as long"])
    return {f"Reading: seconds, best of {bench.repeats}": table}


def _events(bench: Bench) -> pd.DataFrame:
    """A simulated log, repeated under new visitor ids until it is long enough."""
    events = pd.read_csv(bench.simulated(DEMO_SITE, seed=0)[0], dtype=str, nrows=MANY)
    copies = [events.assign(vid=events["vid"] + f"-{copy}") for copy in range(MANY // len(events) + 1)]
    return pd.concat(copies, ignore_index=True)


def _seconds(bench: Bench, write: Callable[[Path], object]) -> float:
    path = bench.scratch / "events"
    write(path)
    return min(repeat(lambda: read_events([path]), number=1, repeat=bench.repeats))
