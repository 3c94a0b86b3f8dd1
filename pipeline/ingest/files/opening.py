"""Find the files in folders, and open a file as a table in whichever format its content shows."""

from collections.abc import Iterator, Sequence
from importlib import import_module  # noqa: TID251 (only modules of `formats`, some of which are slow to load)
from itertools import islice
from pathlib import Path
from types import ModuleType

from duckdb import DuckDBPyConnection

from clickscape.pipeline.errors import InputError
from clickscape.pipeline.ingest.columns.exports import flattened
from clickscape.pipeline.ingest.files.archives import contents, is_clutter
from clickscape.pipeline.ingest.files.unpack import as_text, head
from clickscape.pipeline.ingest.table import File, IsKnown, Table

# Modules of `formats`. The first to claim a file gets it.
BINARY_FORMATS = ("parquet",)
TEXT_FORMATS = ("json_records", "access_log", "delimited")


def listed(paths: Sequence[Path]) -> list[Path]:
    """Return the paths, with each folder replaced by the files in it at any depth, in order of name."""
    return [file for path in paths for file in (_files_in(path) if path.is_dir() else [path])]


def _files_in(folder: Path) -> list[Path]:
    paths = (path for path in folder.rglob("*") if not is_clutter(path.relative_to(folder)))
    files = sorted(path for path in paths if path.is_file() and path.stat().st_size)
    if not files:
        raise InputError(f"The folder {folder} has no event files. Check the path.")
    return files


def parts(file: File, is_known: IsKnown) -> Iterator[File]:
    """Yield the file unpacked, or each file or sheet in it. A copy lasts until the next is asked for."""
    if not file.path.exists():
        raise InputError(f"{file.name} does not exist. Check the path.")
    if not file.path.is_file():
        raise InputError(f"{file.name} is a folder or a pipe, not a file. Name the files themselves.")
    found = False
    for part in contents(file, is_known):
        found = True
        yield part
    if not found:
        raise InputError(f"{file.name} holds no {file.holds}. Export them again.")


def open_file(file: File, database: DuckDBPyConnection, is_known: IsKnown) -> Table:
    """Open a file that must hold exactly one table."""
    if len(list(islice(parts(file, is_known), 2))) > 1:
        raise InputError(f"{file.name} holds several files or sheets. Save the {file.holds} as one.")
    return open_part(next(parts(file, is_known)), database, is_known)


def open_part(file: File, database: DuckDBPyConnection, is_known: IsKnown) -> Table:
    """Open one of a file's `parts` as a flat table, in the first format that claims it."""
    chosen = next((kind for kind in map(_format, BINARY_FORMATS) if kind.claims(head(file))), None)
    if chosen is None:
        file = as_text(file)
        if not head(file).strip():
            raise InputError(f"{file.name} is empty. Export the {file.holds} again.")
        chosen = next(kind for kind in map(_format, TEXT_FORMATS) if kind.claims(head(file)))
    return flattened(chosen.open_table(file, database, is_known), database)


def _format(name: str) -> ModuleType:
    return import_module(f"{__package__}.formats.{name}")
