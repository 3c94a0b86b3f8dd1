"""A DuckDB connection that stays on this machine."""

from pathlib import Path

import duckdb


def connect(scratch: Path) -> duckdb.DuckDBPyConnection:
    database = duckdb.connect(
        config={
            "autoinstall_known_extensions": False,
            "autoload_known_extensions": False,
            "python_enable_replacements": False,
            "enable_external_file_cache": False,  # each file is read once, so a cache only costs memory
            "read_ahead_depth": 0,  # buffers read in advance add 100 MB and no speed on a local disk
            "temp_directory": str(scratch / "spill"),
        }
    )
    database.execute("SET GLOBAL TimeZone = 'UTC'; SET GLOBAL Calendar = 'gregorian'")
    return _quiet(database)


def beside(database: duckdb.DuckDBPyConnection) -> duckdb.DuckDBPyConnection:
    """Another connection, with temporary tables of its own. It opens in a fraction of the time that `connect` takes."""
    return _quiet(database.cursor())


def _quiet(database: duckdb.DuckDBPyConnection) -> duckdb.DuckDBPyConnection:
    return database.execute("SET enable_progress_bar = false")
