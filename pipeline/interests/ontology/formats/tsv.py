"""A table with the header `url, title, description, category`, and a line for each entry."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from clickscape.pipeline.errors import InputError, UnreadableText
from clickscape.pipeline.ingest.columns.roles import fold
from clickscape.pipeline.ingest.files.formats.delimited import TITLE_LINES
from clickscape.pipeline.ingest.files.text import as_text
from clickscape.pipeline.ingest.files.unpack import head
from clickscape.pipeline.ingest.table import File
from clickscape.pipeline.interests.ontology.entries import COLUMNS, Row
from clickscape.pipeline.interests.ontology.formats.lines import lines_of
from clickscape.pipeline.progress import Progress

CREDIT = ""
QUOTED = re.compile(r'"((?>(?:[^"]|"")*))"')


def claims(head: bytes) -> bool:
    return True


def rows(file: File, progress: Progress) -> Iterator[Row]:
    try:
        path = as_text(file).path
    except UnreadableText as error:
        if b"category" in head(file).replace(b"\0", b"").lower():
            raise
        raise _unknown(file.name) from error
    with path.open("rb") as stream:
        yield from parse(lines_of(stream, path.stat().st_size, progress), file.name)


def parse(text: Iterable[str], name: str) -> Iterator[Row]:
    """Yield a row for each line. A CSV reader would fail on a description that opens a quote and never closes it."""
    lines = iter(text)
    names = _header(lines, name)
    url, title, description, category = (names.index(column) if column in names else -1 for column in COLUMNS)
    for line in lines:
        fields = _fields(line)
        if not any(fields):
            continue
        if len(fields) < len(names) or any(fields[len(names) :]):
            yield "wrong number of fields"
        elif fields[category].lower() != "category":  # the header again, where files were joined
            fields.append("")  # stands for a column that the file lacks
            yield fields[url], fields[title], fields[description], fields[category]


def _header(lines: Iterator[str], name: str) -> list[str]:
    for line in islice(lines, TITLE_LINES):
        names = [fold(field) for field in _fields(line.rstrip())]
        if "category" in names and len(set(names) & set(COLUMNS)) > 1:
            return names
    raise _unknown(name)


def _fields(line: str) -> list[str]:
    fields = list(map(str.strip, line.split("\t")))
    return list(map(_unquoted, fields)) if '"' in line else fields


def _unquoted(field: str) -> str:
    """A spreadsheet wraps a field that holds a quotation mark, and doubles the mark."""
    return quoted[1].replace('""', '"') if (quoted := QUOTED.fullmatch(field)) else field


def _unknown(name: str) -> InputError:
    return InputError(
        f"{name} is not an ontology. Give a DMOZ content dump, Curlie's .tar.gz, a folder tree of documents, "
        f"or a tab-separated file with the header {', '.join(COLUMNS)}."
    )
