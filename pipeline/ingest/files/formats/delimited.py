"""CSV, TSV and their kin.

DuckDB's sniffer is not used: it gives up on a small file with a bad row, or takes the rows above it for a title.
"""

import csv
import secrets
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
from duckdb import DuckDBPyConnection

from clickscape.pipeline.errors import InputError
from clickscape.pipeline.ingest.files.limits import LONGEST_ROW
from clickscape.pipeline.ingest.files.text import first_lines, not_a_table, whole_lines
from clickscape.pipeline.ingest.files.unpack import CHUNK, head
from clickscape.pipeline.ingest.table import File, IsKnown, Members, Skip, Table, by_number

DELIMITERS = ",;\t|"
TITLE_LINES = 50  # the header is sought this far down; reports put a dozen lines above it at most
LOCATED_ROWS = 100_000  # finding a row's line takes a second parse, which is instant only this far
# Bytes that a thread reads at a time. Large buffers take less work, and small ones share a small file among threads.
# With a size that is no multiple of 16, DuckDB drops a row between two buffers without a word.
BUFFERS = (4_000_000, 8_000_000, 16_000_000, 32_000_000)
BUFFERS_IN_FILE = 16  # at least, if the file is large enough
SOURCE = f"""read_csv($path, columns = $columns, delim = $delimiter, skip = $skip, header = false, auto_detect = false,
    quote = $quote, escape = $quote, compression = 'none', hive_partitioning = false, buffer_size = $buffer,
    max_line_size = {LONGEST_ROW}, store_rejects = true)"""
LAST_REJECTS = "(FROM reject_errors WHERE scan_id = (SELECT max(scan_id) FROM reject_scans))"
UNMATCHED = "unmatched quote or overlong row"
REASONS = {
    "MISSING COLUMNS": "wrong number of fields",
    "TOO MANY COLUMNS": "wrong number of fields",
    "UNQUOTED VALUE": UNMATCHED,
    "LINE SIZE OVER MAXIMUM": UNMATCHED,
}


class Header(NamedTuple):
    names: list[str]
    delimiter: str
    rows: int  # up to and including the header
    quote: str = '"'  # or "" where a quotation mark is only text


def claims(head: bytes) -> bool:
    return True


def open_table(file: File, database: DuckDBPyConnection, is_known: IsKnown) -> Table:
    return table_below(file, _header(file, is_known), database)


def layout(file: File, is_known: IsKnown) -> bytes:
    return head(file).partition(b"\n")[0]


def open_together(files: Sequence[File], copy: File, database: DuckDBPyConnection, is_known: IsKnown) -> Table:
    if (header := _header(files[0], is_known)).rows > 1:
        raise InputError(f"The header of {copy.name} is not its first line, so those of the other files may differ.")
    return tables_below(files, copy, header, database)


def tables_below(files: Sequence[File], copy: File, header: Header, database: DuckDBPyConnection) -> Table:
    """Copy the files end to end, each below a marker row in place of its header, and see where DuckDB finds those."""
    marker = secrets.token_hex()
    row = (marker + header.delimiter * (len(header.names) - 1) + "\n").encode()
    with copy.path.open("wb") as stream:
        ends = np.cumsum([stream.write(row + whole_lines(file).split(b"\n", header.rows)[-1]) for file in files])
    table = table_below(copy, header._replace(rows=0), database)
    is_marker = f"c0 IS NOT DISTINCT FROM '{marker}'"
    found = database.execute(table.select(f"{is_marker} AS found"), table.parameters).fetchnumpy()["found"]
    if len(starts := np.flatnonzero(found)) != len(files) or _overlong(copy.path):
        raise InputError(f"{copy.name} or a file after it has an {UNMATCHED}.")
    rejected = database.execute(f"SELECT line_byte_position AS byte FROM {LAST_REJECTS}").fetchnumpy()["byte"]
    # DuckDB counts bytes from 1, and may start a row at the line break before it.
    faulty = np.unique(ends.searchsorted(np.asarray(rejected, np.int64) - 1, "right").clip(max=len(files) - 1))
    skips = [skip for number in faulty for skip in _rejects_alone(files[number], header, database)]
    members = Members([file.name for file in files], starts - np.arange(len(files)))
    return replace(
        table,
        source=f"(FROM {table.source} WHERE NOT {is_marker})",
        place=members.by_file(lambda file, row: _place(files[file].path, header, row)),
        rejects=lambda: skips,
        bundle=members,
    )


def _rejects_alone(file: File, header: Header, database: DuckDBPyConnection) -> list[Skip]:
    table = table_below(file, header, database)
    database.execute(table.select("count(c0)"), table.parameters).fetchall()
    return [skip._replace(file=file.name) for skip in table.rejects()]


def _header(file: File, is_known: IsKnown) -> Header:
    header = find_header(file, is_known)
    if header is None or (len(header.names) < 2 and not is_known(header.names[0])):
        raise not_a_table(file)
    return header


def table_below(file: File, header: Header, database: DuckDBPyConnection) -> Table:
    parameters = {
        "path": file.pattern,
        "columns": {f"c{i}": "VARCHAR" for i in range(len(header.names))},
        "delimiter": header.delimiter,
        "quote": header.quote,
        "skip": header.rows,
        "buffer": _buffer(file.path.stat().st_size),
    }
    place, rejects = partial(_place, file.path, header), partial(_rejects, file.path, header, parameters, database)
    return Table(file.name, header.names, SOURCE, parameters, place, rejects)


def _buffer(file_size: int) -> int:
    return max((size for size in BUFFERS if size * BUFFERS_IN_FILE <= file_size), default=BUFFERS[0])


def find_header(file: File, is_known: IsKnown) -> Header | None:
    """Return the early row and the delimiter that give the most known column names, and then the most columns."""
    return max(_candidates(file), key=lambda row: (sum(map(is_known, row.names)), len(row.names)), default=None)


def _candidates(file: File) -> Iterator[Header]:
    """Each of the first rows, split at each delimiter."""
    lines = "\n".join(first_lines(file)[:TITLE_LINES])[: csv.field_size_limit()].split("\n")
    for delimiter in DELIMITERS:
        for number, row in enumerate(csv.reader(lines, delimiter=delimiter, skipinitialspace=True), 1):
            if any(names := [name.strip() for name in row]):
                yield Header(names, delimiter, number)


def _place(path: Path, header: Header, row: int) -> str:
    """Say on which line a row starts. Empty lines, rejected rows and quoted line breaks all shift it."""
    line = next(islice(_starts(path, header), row, None), None) if row < LOCATED_ROWS else None
    return f"line {line}" if line else by_number(row)


def _starts(path: Path, header: Header) -> Iterator[int]:
    """The first line of each row that DuckDB accepts, as far as the quoting is sound."""
    width = len(header.names)
    with path.open(encoding="utf-8") as stream:
        reader = csv.reader(stream, delimiter=header.delimiter, quotechar=header.quote or None, strict=True)
        line = 1
        try:
            for number, fields in enumerate(reader):
                if number >= header.rows and len(fields) >= width and not any(fields[width:]):
                    yield line
                line = reader.line_num + 1
        except csv.Error:
            return


def _rejects(path: Path, header: Header, parameters: dict, database: DuckDBPyConnection) -> list[Skip]:
    """Count the rows that DuckDB rejected, by reason. Lines of only spaces and delimiters do not count."""
    found = database.execute(
        rf"""SELECT kind, count(*), min(line) AS first, min(byte)
        FROM (SELECT line, max(error_type)::VARCHAR AS kind, min(line_byte_position) AS byte FROM {LAST_REJECTS}
            WHERE error_type NOT IN ('MISSING COLUMNS', 'TOO MANY COLUMNS') OR regexp_matches(csv_line, '[^\s,;|]')
            GROUP BY line)
        GROUP BY kind ORDER BY first"""
    ).fetchall()
    skips = [
        Skip(REASONS.get(kind, "malformed row"), rows, f"line {max(line, _line_at(path, byte))}")
        for kind, rows, line, byte in found
    ]
    if unmatched := next((skip for skip in skips if skip.reason == UNMATCHED), None) or _overlong(path):
        skips = [skip for skip in skips if skip.reason != UNMATCHED]
        lost = _lines_not_read(path, header, parameters, database) - sum(skip.rows for skip in skips)
        skips.append(unmatched._replace(rows=max(lost, unmatched.rows)))
    return [skip for skip in skips if skip.rows]


def _overlong(path: Path) -> Skip | None:
    """Find a line that may be too long. DuckDB silently drops one that outruns its buffer."""
    step = LONGEST_ROW // 2
    with path.open("rb") as stream:
        for byte in range(0, path.stat().st_size, step):
            stream.seek(byte)
            if len(stream.readline(step)) == step:
                return Skip(UNMATCHED, 0, f"line {_line_at(path, byte)}")
    return None


def _lines_not_read(path: Path, header: Header, parameters: dict, database: DuckDBPyConnection) -> int:
    """Count the lines that were lost. An open quote swallows those after it, which DuckDB reports as one row."""
    query = (
        rf"""SELECT coalesce(sum(len(regexp_extract_all(concat('"', *COLUMNS(*), '"'), '\S.*'))), 0) FROM {SOURCE}"""
    )
    [(read,)] = database.execute(query, parameters).fetchall()
    with path.open("rb") as stream:
        return sum(not line.isspace() for line in islice(stream, header.rows, None)) - read


def _line_at(path: Path, byte: int) -> int:
    with path.open("rb") as stream:
        before = sum(stream.read(min(CHUNK, byte - start)).count(b"\n") for start in range(0, byte, CHUNK))
        after = stream.read(CHUNK)
    return 1 + before + len(after) - len(after.lstrip(b"\n"))  # DuckDB starts a row at the empty lines above it
