"""URLs with no header: one on each line, perhaps with a title and a time."""

import csv
import re
from dataclasses import replace
from itertools import islice

from clickscape.pipeline.interests.histories.addresses import BARE_HOST
from clickscape.pipeline.sources.formats.delimited import DELIMITERS, TITLE_LINES
from clickscape.pipeline.sources.table import File
from clickscape.pipeline.sources.unpack import head

URL = re.compile(rf"[a-z-]+://|about:|{BARE_HOST}", re.IGNORECASE)
TIME = re.compile(r"\d{9,}(\.\d+)?$|\d{1,4}[-/.]\d\d?[-/.]\d{1,4}($|[T ,]+\d\d?:)")
FULL_SHARE = 0.8  # of lines that must split alike, as a comma here and there is part of a URL


def with_header(file: File) -> File:
    """A text file as it is, or a copy with a header if its first line is already a visit."""
    sample = list(islice(filter(_is_content, head(file).decode(errors="replace").split("\n")), TITLE_LINES))
    if not sample or sample[0].lstrip().startswith(("{", "[")):
        return file
    delimiter, names = _layout(sample)
    if "url" not in names:
        return file
    copy = file.scratch / "list.csv"
    with (
        file.path.open(encoding="utf-8", errors="replace") as text,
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
        rows = list(csv.reader(sample, delimiter=delimiter))
        if len(rows[0]) > 1 and sum(len(row) == len(rows[0]) for row in rows) >= FULL_SHARE * len(rows):
            return delimiter, [_role(field.strip()) for field in rows[0]]
    return "", [_role(_url_and_title(sample[0])[0]), "title"]


def _role(field: str) -> str:
    return "time" if TIME.match(field) else "url" if URL.match(field) else "title"


def _url_and_title(line: str) -> list[str]:
    url, *title = line.strip().split(maxsplit=1)
    return [url.strip('"'), *title]


def _is_content(line: str) -> bool:
    return bool(line.strip()) and not line.startswith("#")
