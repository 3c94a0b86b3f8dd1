"""The access logs of nginx and Apache, in the common and the combined format."""

import csv
import hashlib
import re
from array import array
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from crawlerdetect import CrawlerDetect
from duckdb import DuckDBPyConnection

from clickscape.pipeline.ingest.files.formats import delimited
from clickscape.pipeline.ingest.files.limits import LONGEST_ROW
from clickscape.pipeline.ingest.table import File, IsKnown, Skip, Table

QUOTED = r'[^"\\]*+(?:\\.[^"\\]*+)*+'
# A virtual host may come first and further fields last, but a quote left open means that the line was cut short.
LINE = re.compile(
    r'(?:[^\s"]++ )??(?P<address>[\w.:%-]++) \S++ \S++ \[(?P<time>\d\d/\w{3}/\d{4}:[^\]]{8,20})\] '
    rf'"(?P<request>{QUOTED})" (?P<status>\d{{3}}) \S++(?: "{QUOTED}" "(?P<agent>{QUOTED})"|\s*+$| [^"])'
)
REQUEST = re.compile(r"([A-Z]+) (.+?)(?: HTTP/[\d.]+)?")
STATIC_SUFFIXES = tuple(
    f".{suffix}"
    for kind in ("css js mjs map wasm webmanifest", "png jpg jpeg gif svg ico webp avif bmp", "woff woff2 ttf otf eot")
    for suffix in kind.split()
)
REDIRECTS = ("301", "302", "303", "307", "308")
COLUMNS = ("visitor", "time", "event", "url", "value", "crawler")
CLAIMED_LINES = 5  # a log that was cut in two starts with part of a line
HASH_BYTES = 8  # ten million visitors then collide once in 400,000 logs
LONGEST_AGENT = 500  # characters searched for a crawler's name; real ones have under 300
CACHED_AGENTS = 2**16  # more than a busy site sees in a day


def claims(head: bytes) -> bool:
    return any(map(LINE.match, head.decode(errors="replace").split("\n")[:CLAIMED_LINES]))


def open_table(file: File, database: DuckDBPyConnection, is_known: IsKnown) -> Table:
    """Rewrite the log as a CSV file with COLUMNS, and open that. A visitor is a hash of IP address and user agent."""
    copy = replace(file, path=file.scratch / "requests")
    numbers, skips = array("q"), dict[str, Skip]()
    with copy.path.open("w", encoding="utf-8", newline="") as stream:
        writer = csv.writer(stream, lineterminator="\n")
        writer.writerow(COLUMNS)
        for number, line in _lines(file.path):
            if isinstance(row := _row(line), str):
                skip = skips.get(row) or Skip(row, 0, f"line {number}")
                skips[row] = skip._replace(rows=skip.rows + 1)
            else:
                writer.writerow(row)
                numbers.append(number)
    table = delimited.open_table(copy, database, is_known)
    return replace(table, place=lambda row: f"line {numbers[row]}", rejects=lambda: [*skips.values(), *table.rejects()])


def _lines(path: Path) -> Iterator[tuple[int, str]]:
    """Each line that is not blank, with its number. An overlong one is never held whole, and comes out empty."""
    with path.open(encoding="utf-8", errors="replace") as stream:
        for number, line in enumerate(iter(lambda: stream.readline(LONGEST_ROW), ""), 1):
            rest = line
            while len(rest) == LONGEST_ROW and not rest.endswith("\n"):
                line, rest = "", stream.readline(LONGEST_ROW)
            if not line.isspace():
                yield number, line


def _row(line: str) -> tuple[str, ...] | str:
    """A line's values for COLUMNS, or the reason to skip it."""
    if not (found := LINE.match(line)):
        return "broken or overlong log line"
    if not (request := REQUEST.fullmatch(found["request"])):
        return "no HTTP request"
    method, url = request.groups()
    if url.partition("?")[0].lower().endswith(STATIC_SUFFIXES):
        return "static file"
    agent, status = found["agent"] or "-", found["status"]
    visitor = hashlib.blake2s(f"{found['address']} {agent}".encode(), digest_size=HASH_BYTES).hexdigest()
    event = _event(method, status)
    return visitor, found["time"], event, url, f"HTTP {status}" if event == "error" else "", _crawler(agent)


def _event(method: str, status: str) -> str:
    if status >= "400":
        return "error"
    if method != "GET":
        return method
    return "redirect" if status in REDIRECTS else "page_view"


@lru_cache(CACHED_AGENTS)
def _crawler(agent: str) -> str:
    return "yes" if agent != "-" and CrawlerDetect().is_crawler(agent[:LONGEST_AGENT]) else "no"
