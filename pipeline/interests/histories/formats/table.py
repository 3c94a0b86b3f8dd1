"""A table of visits with named columns: Takeout's JSON, a CSV, and whatever else an event log may be saved as."""

from dataclasses import replace

import numpy as np
from duckdb import DuckDBPyConnection

from clickscape.pipeline.errors import InputError
from clickscape.pipeline.ingest.columns import times
from clickscape.pipeline.ingest.columns.plan import make_plan
from clickscape.pipeline.ingest.columns.roles import FOLDED, find, fold
from clickscape.pipeline.ingest.files.opening import open_part
from clickscape.pipeline.ingest.table import File, Table
from clickscape.pipeline.interests.histories.rows import Rows

# An event log's names, and those of the tools that export a browser's history.
NAMES = {
    "url": [*FOLDED["url"], "urls", "link", "address", "website", "navigatedtourl"],
    "title": [*FOLDED["title"], "name"],
    "time": [*FOLDED["time"], "visitedat", "visitedon", "visited", "visitdate", "lastvisittime", "lastvisited"],
    "event": ["pagetransition", "transition"],
}
BLANK = "blank column"


def is_known(name: str) -> bool:
    return any(fold(name) in names for names in NAMES.values())


def read(file: File, database: DuckDBPyConnection) -> Rows:
    table = open_part(file, database, is_known)
    chosen = _chosen(table)
    padded = replace(table, columns=[*table.columns, BLANK], source=f"(SELECT *, '' FROM {table.source})")
    plan = make_plan(padded, chosen, database)  # which asks for a visitor and a time
    texts = ", ".join(f"trim(coalesce({plan.roles[role]}, '')) AS {role}_text" for role in NAMES)
    query = padded.select(f"{texts}, coalesce({plan.time}, {times.UNREADABLE}) AS micros, {plan.blank} AS blank")
    found = database.sql(query, params=table.parameters).to_arrow_table()
    rejected = sum(skip.rows for skip in table.rejects())
    rows = found.to_pandas()
    time, timed = np.array(rows["micros"], np.int64), (rows["time_text"] != "").to_numpy()
    waiting = timed & (time == times.UNREADABLE)
    clock = times.Clock(database)
    clock.complete(time, waiting, found["time_text"].filter(waiting).combine_chunks())
    clock.check(table.name)
    misdated = timed & (time == times.UNREADABLE)
    if timed.any() and misdated[timed].all():
        raise InputError(f"The times in {table.name} cannot be read. Save them as in 2024-01-31 09:30:00.")
    bad = misdated | rows["event_text"].str.contains("subframe|keyword_generated", case=False)
    spacing = rows["blank"] & (not table.blank_reason)
    visits = rows.assign(time=time, url=rows["url_text"], title=rows["title_text"])[["time", "url", "title"]]
    return Rows(visits[~bad & ~spacing], rejected + int(bad.sum()))


def _chosen(table: Table) -> dict[str, str]:
    found = {
        role: next((name for name in names if find(table, name) is not None), BLANK) for role, names in NAMES.items()
    }
    if found["url"] == BLANK:
        raise InputError(
            f"{table.name} is not a browsing history, or an empty one. Give Chrome's History, Firefox's places.sqlite, "
            "Takeout's JSON, a CSV with a url column, or a list of URLs."
        )
    return found | {"visitor": BLANK}
