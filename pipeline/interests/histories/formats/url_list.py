"""URLs with no header: one on each line, perhaps with a title and a time."""

import csv
import re
from dataclasses import replace
from itertools import islice

from clickscape.pipeline.ingest.columns.roles import fold
from clickscape.pipeline.ingest.files.formats.delimited import DELIMITERS, TITLE_LINES
from clickscape.pipeline.ingest.files.text import first_lines
from clickscape.pipeline.ingest.table import File
from clickscape.pipeline.interests.histories.formats.table import NAMES
from clickscape.pipeline.interests.histories.rows import BARE_HOST

URL = re.compile(rf"[a-z-]+://|about:|{BARE_HOST}", re.IGNORECASE)
TIME = re.compile(r"\d{9,}(\.\d+)?$|\d{1,4}[-/.]\d\d?[-/.]\d{1,4}($|[T ,]+\d\d?:)")
FULL_SHARE = 0.8  # of lines that must split alike, as a comma here and there is part of a URL


def with_header(file: File) -> File:
    """A text file as it is, or a copy with a header if its first line is already a visit."""
    sample = list(islice(filter(_is_content, first_lines(file)), TITLE_LINES))
    if not sample or sample[0].lstrip().startswith(("{", "[")) or any(map(_is_header, sample)):
        return file
    delimiter, names = _layout(sample)
    if "url" not in names:
        return file
    copy = file.scratch / "list.csv"
    with (
        file.path.open(encoding="utf-8") as text,
        copy.open("w", encoding="utf-8", newline="") as out,
    ):
        lines = filter(_is_content, text)
        rows = csv.reader(lines, delimiter=delimiter) if delimiter else map(_url_and_title, lines)
        writer = csv.writer(out, lineterminator="\n")
        writer.writerow(names)
        writer.writerows(row + [""] * (len(names) - len(row)) for row in rows)
    return replace(file, path=copy)


def _layout(sample: list[str]) -> tuple[str, list[str]]:
    """The delimiter, or none for a plain list, and the columns' names as the first line shows them."""
    for delimiter in DELIMITERS:
        first, *_ = rows = list(csv.reader(sample, delimiter=delimiter))
        alike = sum(len(row) == len(first) for row in rows) >= FULL_SHARE * len(rows)
        if alike and len(first) > 1 and not _is_one_url(first, delimiter):
            return delimiter, _names(first)
    return "", _names([_url_and_title(sample[0])[0], ""])


def _is_one_url(fields: list[str], delimiter: str) -> bool:
    """Whether the pieces are those of one URL, as in a map's `/@50.1,14.4,12z`."""
    return delimiter != "\t" and all(re.match(r"-?\d\S*$", field) and not TIME.match(field) for field in fields[1:])


def _names(fields: list[str]) -> list[str]:
    """Of two addresses, the one with a scheme is the URL: a title may be a site's name."""
    names = ["time" if TIME.match(field.strip()) else "title" for field in fields]
    if urls := [at for at, field in enumerate(fields) if URL.match(field.strip())]:
        names[max(urls, key=lambda at: "://" in fields[at])] = "url"
    return names


def _url_and_title(line: str) -> list[str]:
    url, *title = line.strip().split(maxsplit=1)
    return [url.strip('"'), *title]


def _is_header(line: str) -> bool:
    fields = [field.strip('" ') for field in re.split(f"[{DELIMITERS}]", line)]
    return any(fold(field) in NAMES["url"] for field in fields) and not any(map(URL.match, fields))


def _is_content(line: str) -> bool:
    return bool(line.strip()) and not line.startswith("#")
