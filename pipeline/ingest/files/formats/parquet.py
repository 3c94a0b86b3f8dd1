"""Parquet."""

from duckdb import DuckDBPyConnection

from clickscape.pipeline.ingest.table import File, IsKnown, Table


def claims(head: bytes) -> bool:
    return head.startswith(b"PAR1")


def open_table(file: File, database: DuckDBPyConnection, is_known: IsKnown) -> Table:
    source = "read_parquet($path, hive_partitioning = false, binary_as_string = true)"
    parameters = {"path": file.pattern}
    described = database.execute(f"DESCRIBE FROM {source}", parameters).fetchall()
    return Table(file.name, [name for name, *_ in described], source, parameters)
