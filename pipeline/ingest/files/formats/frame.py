"""A pandas DataFrame."""

import pandas as pd
from duckdb import DuckDBPyConnection

from clickscape.pipeline.ingest.table import Table

NAME = "The DataFrame"
FOREIGN_TYPES = ("complex", "period", "interval", "Sparse")  # DuckDB refuses a frame that has one


def open_frame(frame: pd.DataFrame, database: DuckDBPyConnection) -> Table:
    """Register a DataFrame with DuckDB as a table. A named index becomes columns."""
    if any(name is not None for name in frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    names = [str(name) for name in frame.columns]
    frame = frame.set_axis([f"c{i}" for i in range(len(names))], axis="columns")
    foreign = [name for name, kind in frame.dtypes.items() if str(kind).startswith(FOREIGN_TYPES)]
    if names:
        # DuckDB types an object column from a sample, and would round a later 1.5 among integers.
        database.execute(f"SET pandas_analyze_sample = {len(frame) + 1}")
        database.register("frame", frame.astype(dict.fromkeys(foreign, "str")))
    return Table(NAME, names, "frame")
