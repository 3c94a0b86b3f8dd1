"""Parquet."""

from collections.abc import Sequence
from dataclasses import replace

import pyarrow as pa
import pyarrow.parquet as pq
from duckdb import DuckDBPyConnection

from clickscape.pipeline.ingest.table import File, IsKnown, Members, Table


def claims(head: bytes) -> bool:
    return head.startswith(b"PAR1")


def open_table(file: File, database: DuckDBPyConnection, is_known: IsKnown) -> Table:
    source = "read_parquet($path, hive_partitioning = false, binary_as_string = true)"
    parameters = {"path": file.pattern}
    described = database.execute(f"DESCRIBE FROM {source}", parameters).fetchall()
    return Table(file.name, [name for name, *_ in described], source, parameters)


def layout(file: File, is_known: IsKnown) -> pa.Schema | None:
    try:
        return pq.read_schema(file.path).remove_metadata()
    except pa.ArrowException:
        return None


def open_together(files: Sequence[File], copy: File, database: DuckDBPyConnection, is_known: IsKnown) -> Table:
    """DuckDB reads the files themselves, so no copy is made."""
    members = Members.of(files, [pq.read_metadata(file.path).num_rows for file in files])
    parameters = {"path": [file.pattern for file in files]}
    table = open_table(files[0], database, is_known)
    return replace(table, parameters=parameters, place=members.counted("row"), bundle=members)
