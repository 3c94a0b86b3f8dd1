"""Read a browsing history, in whichever format its content shows."""

import csv
import sqlite3
from dataclasses import dataclass
from pathlib import Path

import duckdb
import pandas as pd
import pyarrow as pa

from clickscape.pipeline.engine.scratch import Scratch
from clickscape.pipeline.errors import InputError
from clickscape.pipeline.ingest.columns.times import UNREADABLE
from clickscape.pipeline.ingest.duck import connect
from clickscape.pipeline.ingest.files.formats import parquet
from clickscape.pipeline.ingest.files.opening import main_part, parts
from clickscape.pipeline.ingest.files.text import as_text
from clickscape.pipeline.ingest.files.unpack import head
from clickscape.pipeline.ingest.read import unreadable
from clickscape.pipeline.ingest.table import File
from clickscape.pipeline.interests.histories.browser_file import MAGIC, Database
from clickscape.pipeline.interests.histories.formats import chrome, firefox, table, url_list
from clickscape.pipeline.interests.histories.rows import BARE_HOST, Rows
from clickscape.pipeline.privacy.scrubber import scrub_visits

BROWSERS = (chrome, firefox)
TAKEOUT = b'"Browser History"'  # the list of visits, whose file has another name in each language
WEB = r"(?i)https?://[^\s/?#]"


@dataclass(frozen=True, eq=False)
class History:
    visits: pd.DataFrame  # time (UTC; NaT where the file has none), url, title; oldest first, and the undated last
    skipped: int  # subframes, redirect hops, addresses that are not http(s), and broken rows


def read_history(path: Path, encoding: str | None = None) -> History:
    """Raises InputError for anything that the user can fix."""
    if not path.is_file():
        raise InputError(f"{path} is not a file. Name the history file itself, such as History or places.sqlite.")
    with Scratch() as scratch:
        try:
            found, skipped = _rows(File(path.name, path, scratch, "visits", encoding))
        except (duckdb.Error, sqlite3.Error, csv.Error, pa.ArrowException, OSError) as error:
            raise unreadable(path.name, error) from error
    visits = scrub_visits(_web_pages(_typed(found)))
    if visits.empty:
        raise InputError(f"{path.name} has no visit to a web page.")
    return History(visits.sort_values("time", kind="stable", ignore_index=True), skipped + len(found) - len(visits))


def _rows(file: File) -> Rows:
    with connect(file.scratch) as tables:
        file = next(filter(_is_from_browser, parts(file)), None) or main_part(file, tables, table.is_known)
        if not head(file).startswith(MAGIC):
            return table.read(file if parquet.claims(head(file)) else url_list.with_header(as_text(file)), tables)
    database = Database(file)
    for browser in BROWSERS:
        if database.has(*browser.TABLES):
            return database.visits(browser.QUERY)
    raise InputError(f"{file.name} is a database, but neither Chrome's History nor Firefox's places.sqlite.")


def _is_from_browser(file: File) -> bool:
    """Tell the history from the rest of an archive, such as Takeout's bookmarks and settings."""
    start = head(file)
    return TAKEOUT in start or (start.startswith(MAGIC) and any(Database(file).has(*each.TABLES) for each in BROWSERS))


def _web_pages(visits: pd.DataFrame) -> pd.DataFrame:
    """The visits to http and https URLs. A URL that starts with its host counts as https."""
    url = visits["url"].where(~visits["url"].str.match(BARE_HOST), "https://" + visits["url"])
    return visits.assign(url=url)[url.str.match(WEB)]


def _typed(found: pd.DataFrame) -> pd.DataFrame:
    micros = found["time"].astype("int64")
    time = micros.astype("datetime64[us]").dt.tz_localize("UTC").where(micros != UNREADABLE)
    return pd.DataFrame({"time": time, **{name: found[name].astype("str").fillna("") for name in ("url", "title")}})
