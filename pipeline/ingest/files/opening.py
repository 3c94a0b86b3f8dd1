"""Find the files in folders, and open a file as a table in whichever format its content shows."""

import re
from collections.abc import Iterator, Sequence
from importlib import import_module  # noqa: TID251 (only modules of `formats`, some of which are slow to load)
from itertools import islice
from pathlib import Path
from types import ModuleType

from duckdb import DuckDBPyConnection

from clickscape.pipeline.errors import InputError, NoEvents, UnreadableText
from clickscape.pipeline.ingest.columns.exports import flattened
from clickscape.pipeline.ingest.files.archives import contents, is_clutter
from clickscape.pipeline.ingest.files.text import as_text, not_a_table
from clickscape.pipeline.ingest.files.unpack import head
from clickscape.pipeline.ingest.table import File, IsKnown, Table

# Modules of `formats`. The first that `claims` a file gets it, for its `open_table`.
# Small files of an equal `layout`, unless that is None, go to its `open_together`.
BINARY_FORMATS = ("parquet",)
TEXT_FORMATS = ("snowplow", "json_records", "access_log", "delimited")
NO_ROWS = "no rows"
TELLING_BYTES = 4096  # at the start of a file: a title and a header fit


def listed(paths: Sequence[Path]) -> list[Path]:
    """Return the paths, with each folder replaced by the files in it at any depth, in order of name."""
    return [file for path in paths for file in (_files_in(path) if path.is_dir() else [path])]


def _files_in(folder: Path) -> list[Path]:
    paths = (path for path in folder.rglob("*") if not is_clutter(path.relative_to(folder)))
    files = sorted(path for path in paths if path.is_file())
    if not files:
        raise InputError(f"The folder {folder} has no event files. Check the path.")
    return files


def parts(file: File) -> Iterator[File]:
    """Yield the file unpacked, or each file or sheet in it. A copy lasts until the next is asked for."""
    if not file.path.exists():
        raise InputError(f"{file.name} does not exist. Check the path.")
    if not file.path.is_file():
        raise InputError(f"{file.name} is a folder or a pipe, not a file. Name the files themselves.")
    found = False
    for part in contents(file):
        found = True
        yield part
    if not found:
        raise NoEvents(f"{file.name} holds no {file.holds}. Export them again.", file.name, NO_ROWS)


def open_file(file: File, database: DuckDBPyConnection, is_known: IsKnown) -> Table:
    """Open the one table that a file is meant to hold."""
    return open_part(main_part(file, database, is_known), database, is_known)


def main_part(file: File, database: DuckDBPyConnection, is_known: IsKnown) -> File:
    """Return the only one of a file's `parts`, or the one with the most known columns, as notes have fewer."""
    if len(list(islice(parts(file), 2))) == 1:
        return next(parts(file))
    known = [_known_columns(part, database, is_known) for part in parts(file)]
    if max(known) < 0:
        raise not_a_table(file)
    if known.count(max(known)) > 1:
        raise InputError(f"{file.name} holds several files or sheets. Save the {file.holds} as one.")
    return next(islice(parts(file), known.index(max(known)), None))


def _known_columns(file: File, database: DuckDBPyConnection, is_known: IsKnown) -> int:
    try:
        return sum(map(is_known, open_part(file, database, is_known).columns))
    except NoEvents:
        return -1


def open_part(file: File, database: DuckDBPyConnection, is_known: IsKnown) -> Table:
    """Open one of a file's `parts` as a flat table."""
    kind, file = claimed(file, is_known)
    return flattened(kind.open_table(file, database, is_known), database)


def claimed(file: File, is_known: IsKnown) -> tuple[ModuleType, File]:
    """Return the first format that claims one of a file's `parts`, and the part as that format takes it."""
    if chosen := next((kind for kind in map(_format, BINARY_FORMATS) if kind.claims(head(file))), None):
        return chosen, file
    file = _as_table_text(file, is_known)
    if not (start := head(file)).strip():
        raise NoEvents(f"{file.name} is empty. Export the {file.holds} again.", file.name, NO_ROWS)
    claiming = (kind for kind in map(_format, TEXT_FORMATS) if kind.claims(start))
    return _format("access_log") if file.log_format else next(claiming), file


def _as_table_text(file: File, is_known: IsKnown) -> File:
    """A table whose text cannot be read stops the reading. A picture or a note beside the tables does not."""
    try:
        return as_text(file)
    except UnreadableText as error:
        if not file.encoding and _format("access_log").is_by_line(head(file)):
            return file
        letters = head(file).translate(None, bytes([0, *range(128, 256)]))  # the same in nearly every encoding
        names = re.split(r'[,;|\t\r\n"]', letters[:TELLING_BYTES].decode())
        is_table = any(_format(name).claims(letters) for name in TEXT_FORMATS[:-1])
        if is_table or any(is_known(name) for name in names if len(name) > 2 and name.isprintable()):
            raise
        if b"\0" in head(file):
            raise not_a_table(file) from error
        raise NoEvents(str(error), file.name, "its text cannot be read, and no column is recognised") from error


def _format(name: str) -> ModuleType:
    return import_module(f"{__package__}.formats.{name}")
