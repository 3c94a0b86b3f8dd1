"""Copy the events of an Elasticsearch or OpenSearch index into a temporary JSON Lines file."""

import json
import re
import sqlite3
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from typing import TYPE_CHECKING, Any

from clickscape.pipeline.engine.scratch import Scratch
from clickscape.pipeline.errors import InputError
from clickscape.pipeline.ingest.columns.roles import FOLDED, fold
from clickscape.pipeline.progress import Report, silent

if TYPE_CHECKING:
    from clickscape.pipeline.ingest.search.search_server import SearchServer

FETCHING = "Fetching events"
PAGE_SIZE = 5_000  # half of what a server allows by default, and a few megabytes
KEEP_ALIVE = "10m"  # longer than all the retries of one page
PASSES = 3  # a server that loses a page in each of them is better tried later
WHOLE_VALUE_TYPES = {"keyword", "constant_keyword", "wildcard"}  # the others split a URL into words


@dataclass(frozen=True)
class UrlFilter:
    """A wildcard pattern for the URL in `field`. The server can match whole URLs in `searchable`, if that is set."""

    pattern: str = ""
    field: str = ""
    searchable: str = ""

    @property
    def query(self) -> dict[str, Any]:
        """The server's query. It lets through URLs too long to be indexed, so `keeps` must check each hit."""
        if not self.searchable:
            return {"match_all": {}}
        matching = {"wildcard": {self.searchable: self.pattern.replace("\\", "\\\\")}}
        unindexed = {"bool": {"must_not": {"exists": {"field": self.searchable}}}}
        return {"bool": {"should": [matching, unindexed]}}

    def keeps(self, event: dict[str, Any]) -> bool:
        if not self.pattern:
            return True
        url = _value(event, self.field)
        return isinstance(url, str) and fnmatchcase(url, self.pattern.replace("[", "[[]"))


@contextmanager
def fetched(address: str, url_filter: str = "", report: Report = silent, *, url_field: str = "") -> Iterator[Path]:
    """Download the events at `http(s)://HOST:PORT/INDEX`, and yield a private file that is removed afterwards.

    `url_filter` must match the whole URL, with `*` for any text and `?` for one character. `url_field` names a URL
    field that is not recognised. Credentials come from the environment. Raises InputError for what the user can fix.
    """
    from clickscape.pipeline.ingest.search.search_server import SearchServer

    server = SearchServer(address)
    with Scratch() as scratch:
        path = Path(scratch, re.sub(r"[^\w.-]", "_", server.index)[:100] + ".jsonl")
        report(FETCHING, 0)
        with server.pool:
            wanted = _url_filter(server, url_filter, url_field) if url_filter else UrlFilter()
            _download(server, wanted, path, report)
        if not path.stat().st_size:
            matching = f" whose URL matches {url_filter}. The pattern must cover the whole URL, as in *example.com/*"
            raise InputError(f"The index {server.index} has no events{matching if url_filter else ''}.")
        yield path


def _url_filter(server: "SearchServer", pattern: str, chosen: str) -> UrlFilter:
    types = server.request(f"{server.index_path}/_field_caps?fields=*&allow_no_indices=false", "fields")["fields"]
    leaves = sorted(field for field in types if "object" not in types[field])
    names = [fold(chosen)] if chosen else FOLDED["url"]
    field = next((field for name in names for field in leaves if fold(field) == name), None)
    if field is None:
        raise InputError(f"The index {server.index} has no {chosen or 'URL'} field. Name it with --column url=NAME.")
    whole = (
        name
        for name in (field, f"{field}.keyword")
        if name in types and all(kind in WHOLE_VALUE_TYPES and can["searchable"] for kind, can in types[name].items())
    )
    return UrlFilter(pattern, field, next(whole, ""))


def _download(server: "SearchServer", wanted: UrlFilter, path: Path, report: Report) -> None:
    """Write the events in their order of indexing, which unlike a scroll's order survives merges and replicas."""
    store = path.with_suffix(".sqlite")
    try:
        with closing(sqlite3.connect(store)) as database, path.open("w", encoding="ascii", newline="") as file:
            database.execute("CREATE TABLE hits (source, sequence, id, line, UNIQUE (source, sequence, id))")
            if not any(_stored_all(server, wanted, database, report) for _ in range(PASSES)):
                raise InputError(f"{server.root} keeps losing pages of {server.index}. Try again later.")
            lines = database.execute("SELECT line FROM hits WHERE line NOT NULL ORDER BY source, sequence, id")
            file.writelines(f"{line}\n" for (line,) in lines)
    except (OSError, sqlite3.OperationalError) as error:
        raise InputError(f"The events cannot be saved ({error}). Set TMPDIR to a folder with room.") from error
    store.unlink()


def _stored_all(server: "SearchServer", wanted: UrlFilter, database: sqlite3.Connection, report: Report) -> bool:
    """Scroll through the index once, and return whether every hit was stored.

    A scroll moves on even when its answer is lost, so only the count shows that no page is missing.
    """
    database.execute("DELETE FROM hits")
    stored = total = 0
    with closing(_pages(server, wanted.query)) as pages:
        for page in pages:
            total = total or page["total"]["value"]
            rows = (_row(hit, wanted) for hit in page["hits"])
            stored += database.executemany("INSERT OR IGNORE INTO hits VALUES (?, ?, ?, ?)", rows).rowcount
            report(FETCHING, stored / max(total, 1))
    return stored == total


def _pages(server: "SearchServer", query: dict[str, Any]) -> Generator[dict[str, Any], None, None]:
    """The `hits` of each answer, up to and including the first that is empty."""
    search = {"query": query, "size": PAGE_SIZE, "sort": ["_doc"], "seq_no_primary_term": True}
    answer = server.request(f"{server.index_path}/_search?scroll={KEEP_ALIVE}&allow_no_indices=false", "hits", search)
    scroll = ""
    try:
        while True:
            scroll = answer.get("_scroll_id", scroll)
            shards = answer["_shards"]
            if answer["timed_out"] or shards["failed"] or shards["successful"] < shards["total"]:
                raise InputError(f"Only some shards of {server.index} answered. Check the cluster's health.")
            yield answer["hits"]
            if not answer["hits"]["hits"]:
                return
            answer = server.request("_search/scroll", "hits", {"scroll": KEEP_ALIVE, "scroll_id": scroll})
    finally:
        if scroll:
            server.clear_scroll(scroll)


def _row(hit: dict[str, Any], wanted: UrlFilter) -> tuple[str, int, str, str | None]:
    event = hit.get("_source", {})
    return hit["_index"], hit.get("_seq_no", 0), hit["_id"], json.dumps(event) if wanted.keeps(event) else None


def _value(event: Any, field: str) -> Any:
    """The field `page.url` is a key of that name, or the key `url` inside `page`."""
    if not isinstance(event, dict):
        return None
    outer, _, inner = field.partition(".")
    return event[field] if field in event else _value(event.get(outer), inner)
