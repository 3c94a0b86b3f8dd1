"""A pandas DataFrame."""

import pandas as pd
from duckdb import DuckDBPyConnection

from clickscape.pipeline.sources.table import Table

NAME = "The DataFrame"


def open_frame(frame: pd.DataFrame, database: DuckDBPyConnection) -> Table:
    if any(name is not None for name in frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    if len(frame.columns):
        # DuckDB types an object column from a sample, and would round a later 1.5 among integers.
        database.execute(f"SET pandas_analyze_sample = {len(frame) + 1}")
        database.register("frame", frame.set_axis([f"c{i}" for i in range(frame.shape[1])], axis="columns"))
    return Table(NAME, [str(name) for name in frame.columns], "frame")
