"""Open a file as a table, in whichever format its content shows."""

from duckdb import DuckDBPyConnection

from clickscape.pipeline.errors import InputError
from clickscape.pipeline.sources.formats import delimited, json_records, parquet
from clickscape.pipeline.sources.table import File, IsKnown, Table
from clickscape.pipeline.sources.unpack import as_text, decompressed, head

# The first format to claim a file gets it.
BINARY_FORMATS = (parquet,)
TEXT_FORMATS = (json_records, delimited)


def open_file(file: File, database: DuckDBPyConnection, is_known: IsKnown) -> Table:
    if not file.path.exists():
        raise InputError(f"{file.name} does not exist. Check the path.")
    if not file.path.is_file():
        raise InputError(f"{file.name} is a folder or a pipe, not a file. Name the event files themselves.")
    file = decompressed(file)
    chosen = next((kind for kind in BINARY_FORMATS if kind.claims(head(file))), None)
    if chosen is None:
        file = as_text(file)
        if not head(file).strip():
            raise InputError(f"{file.name} is empty. Export the {file.holds} again.")
        chosen = next(kind for kind in TEXT_FORMATS if kind.claims(head(file)))
    return chosen.open_table(file, database, is_known)
