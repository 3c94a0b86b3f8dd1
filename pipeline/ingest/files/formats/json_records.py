"""JSON Lines, a JSON array, and a JSON object that is an event or holds a list of them."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path

from duckdb import DuckDBPyConnection, InvalidInputException

from clickscape.pipeline.errors import InputError, NoEvents
from clickscape.pipeline.ingest.columns.decimals import with_decimals_quoted
from clickscape.pipeline.ingest.columns.event_lists import LIST_NAME
from clickscape.pipeline.ingest.files.limits import JSON_CHUNK, LONGEST_RECORD, check_nesting
from clickscape.pipeline.ingest.files.text import whole_lines
from clickscape.pipeline.ingest.files.unpack import head
from clickscape.pipeline.ingest.table import File, IsKnown, Members, Table, by_number

OPTIONS = f"""format = $layout, ignore_errors = $lenient, compression = 'uncompressed', hive_partitioning = false,
    maximum_object_size = {LONGEST_RECORD}"""
SOURCE = f"read_json($path, columns = $columns, records = true, case_insensitive_keys = true, {OPTIONS})"
# Every record is asked for its keys, as a sample would miss one that only rare events have.
KEYS = f"SELECT json_keys(json) AS keys FROM read_json_objects($path, {OPTIONS}) GROUP BY 1 ORDER BY count(*) DESC, 1"
LINES = "newline_delimited"
RECORD_LINE = re.compile(rb'^ ?\{\s*".*\}[ \t]*$', re.MULTILINE)
KEY = re.compile(rb'"([^"]{1,40})" ?:')
COMMENTS = rb"\s*(?:(?:#|//|```).*\n\s*)+"
# An array, or an object over several lines, after other text. In JSON Lines, such text is only a broken line.
AFTER_TEXT = re.compile(COMMENTS + rb"(?:\[\s*\{|\{\n)|[^\s\[{].*\n\[\n")


def claims(head: bytes) -> bool:
    """Recognise JSON, even after comments, or after the end of a line in a file that was cut in two."""
    return bool(re.match(rb'\s*(\{|\[\s*[{\]])|(.*\n|%b)\{".*\}\n' % COMMENTS, head) or AFTER_TEXT.match(head))


def open_table(file: File, database: DuckDBPyConnection, is_known: IsKnown) -> Table:
    file, form = _laid_out(_with_exact_decimals(file), is_known)
    parameters = {"path": file.pattern, "layout": form, "lenient": form == LINES}
    check_nesting(file, by_line=form == LINES)
    names = _keys(file, parameters, database)
    return Table(
        file.name,
        names,
        SOURCE,
        {**parameters, "columns": dict.fromkeys(names, "VARCHAR")},
        place=partial(_place, file.path) if form == LINES else by_number,
        blank_reason="broken JSON line" if form == LINES else "empty record",
    )


def layout(file: File, is_known: IsKnown) -> frozenset[bytes] | None:
    """The known keys at the start of JSON Lines, as two files may have different names for one role."""
    if not _is_by_line(start := head(file).strip()):
        return None
    return frozenset(key for key in set(KEY.findall(start)) if is_known(key.decode(errors="replace")))


def open_together(files: Sequence[File], copy: File, database: DuckDBPyConnection, is_known: IsKnown) -> Table:
    lengths = []
    with copy.path.open("wb") as stream:
        for file in files:
            lines = [line for line in whole_lines(file).splitlines(keepends=True) if not line.isspace()]
            stream.writelines(lines)
            lengths.append(len(lines))
    members = Members.of(files, lengths)
    place = members.by_file(lambda file, row: _place(files[file].path, row))
    return replace(open_table(copy, database, is_known), place=place, bundle=members)


def _is_by_line(start: bytes) -> bool:
    return (
        not start.startswith(b"[")
        and not AFTER_TEXT.match(start)
        and b"\n" in start
        and bool(RECORD_LINE.search(start))
    )


def _keys(file: File, parameters: dict, database: DuckDBPyConnection) -> list[str]:
    try:
        found = database.execute(KEYS, parameters).fetchall()
    except InvalidInputException as error:
        if "maximum_object_size" not in str(error):
            raise
        raise InputError(
            f"{file.name} has a JSON record of more than {LONGEST_RECORD >> 20} MB. Export one event to a line."
        ) from error
    return list({key.lower(): key for (keys,) in found for key in keys or () if key}.values())


def _with_exact_decimals(file: File) -> File:
    """The file, or a copy with the same lines if it has a number that parsing would change."""
    if all(with_decimals_quoted(chunk) == chunk for chunk in _chunks(file)):
        return file
    copy = file.scratch / "exact.json"
    with copy.open("wb") as stream:
        stream.writelines(map(with_decimals_quoted, _chunks(file)))
    return replace(file, path=copy)


def _chunks(file: File) -> Iterator[bytes]:
    """The file in parts that end at a comma, so that no key is parted from its number."""
    rest = b""
    with file.path.open("rb") as stream:
        while chunk := stream.read(JSON_CHUNK):
            end = chunk.rfind(b",") + 1
            if end or len(rest) > JSON_CHUNK:
                yield rest + chunk[:end]
                rest = b""
            rest += chunk[end:]
    yield rest


def _laid_out(file: File, is_known: IsKnown) -> tuple[File, str]:
    """The file, or a copy with only its list of events, and DuckDB's name for its layout."""
    start = head(file).strip()
    if start.startswith(b"["):
        return file, "array"
    if AFTER_TEXT.match(start):
        message = f"{file.name} has other text before its JSON, such as a comment or a code fence."
        raise NoEvents(f"{message} Delete that, and any text after it.", file.name, "other text before its JSON")
    if _is_by_line(start):
        return file, LINES
    try:
        document = json.loads(file.path.read_bytes())
    except (ValueError, RecursionError):
        return file, "unstructured"
    copy = file.scratch / "events.json"
    copy.write_text(json.dumps(_events_in(document, is_known)), "utf-8")
    return replace(file, path=copy), "array"


def _events_in(document: dict, is_known: IsKnown) -> list:
    """The object's list of events, or the object as the one event: whichever has more known keys."""
    if LIST_NAME in document and any(map(is_known, document)):
        return [document]  # a session, whose keys its events need
    lists = [value for value in document.values() if isinstance(value, list) and value and isinstance(value[0], dict)]
    return max([[document], *lists], key=lambda records: sum(map(is_known, records[0])))


def _place(path: Path, row: int) -> str:
    with path.open("rb") as stream:
        lines = (number for number, line in enumerate(stream, 1) if not line.isspace())
        line = next(islice(lines, row, None), None)
    return f"line {line}" if line else by_number(row)
