"""The logs that web servers, proxies and CDNs write as lines of text."""

import re
from collections.abc import Sequence
from dataclasses import replace

from duckdb import DuckDBPyConnection

from clickscape.pipeline.errors import NoEvents
from clickscape.pipeline.ingest.columns.roles import NEEDED
from clickscape.pipeline.ingest.files.text import whole_lines
from clickscape.pipeline.ingest.files.unpack import head
from clickscape.pipeline.ingest.servers.fields import field_of, is_enough
from clickscape.pipeline.ingest.servers.format_strings import layout_of
from clickscape.pipeline.ingest.servers.lines import BROKEN, read_lines
from clickscape.pipeline.ingest.servers.requests import as_events
from clickscape.pipeline.ingest.servers.shapes import METHOD
from clickscape.pipeline.ingest.table import File, IsKnown, Members, Table

CLAIMED_LINES = 5  # a log that was cut in two starts with part of a line
REQUEST = re.compile(rf'\b(?:{METHOD})"?[ \t|,;]+(?:\w+=)?"?(?:/|https?://)| HTTP/\d')
TIME_OR_ADDRESS = re.compile(r"\d:\d\d|\d{10}|\d\.\d+\.\d+\.\d")
TABLE_HEADER = re.compile(r'[^\W\d][\w ().-]{0,99}+"?[,;\t|]"?[^\W\d]')


def claims(head: bytes) -> bool:
    """Recognise a W3C header, or requests in the first lines with no table's header above them."""
    lines = head.decode("latin-1").lstrip().split("\n")[:CLAIMED_LINES]
    if any(line.startswith("#Fields:") for line in lines):
        return True
    for line in lines:
        if not TIME_OR_ADDRESS.search(line):
            if TABLE_HEADER.search(line):
                return False
        elif REQUEST.search(line):
            return True
    return False


def is_by_line(head: bytes) -> bool:
    """Whether this is a server's log with a request on each line, as text or as JSON.

    Scanners send raw bytes, which some servers write as they came. They cost such a log only the lines that have them.
    """
    keys = re.findall(r'"([^"]+)": ?', head.decode("latin-1").partition("\n")[0]) if head.startswith(b"{") else []
    fields = set(map(field_of, keys))
    return claims(head) or (is_enough(fields) and "status" in fields)


def open_table(file: File, database: DuckDBPyConnection, is_known: IsKnown) -> Table:
    return _opened(file, None, database)


def layout(file: File, is_known: IsKnown) -> bool:
    """Whether a W3C header says what the lines hold. Otherwise they show it themselves, and may differ in one file."""
    return b"#Fields:" in head(file)


def open_together(files: Sequence[File], copy: File, database: DuckDBPyConnection, is_known: IsKnown) -> Table:
    lengths = []
    with copy.path.open("wb") as stream:
        for text in map(whole_lines, files):
            stream.write(text)
            lengths.append(text.count(b"\n"))
    return _opened(replace(copy, log_format=files[0].log_format), Members.of(files, lengths), database)


def _opened(file: File, bundle: Members | None, database: DuckDBPyConnection) -> Table:
    stated = layout_of(file.log_format) if file.log_format else None
    lines = Table(file.name, [], "", bundle=bundle)
    lines = replace(lines, place=lines.members.counted("line"))
    table = as_events(lines, read_lines(file.path, stated), database, file.scratch)
    has_events = database.execute(f"{table.select('1')} LIMIT 1", table.parameters).fetchall()
    if not has_events and [skip.reason for skip in table.rejects()] == [BROKEN]:
        cause = "No line of {} fits the log format." if stated else "{} looks like a server's log of an unknown layout."
        fix = "Give the server's log_format (nginx) or LogFormat (Apache) with --log-format."
        raise NoEvents(f"{cause.format(file.name)} {fix}", file.name, "no line is read as a request", len(NEEDED))
    return table
