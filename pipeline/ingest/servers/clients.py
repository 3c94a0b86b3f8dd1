"""What a server's log tells of its visitors besides their events: who they are, and what else they asked for."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from clickscape.pipeline.ingest.log.batches import BatchedLog
from clickscape.pipeline.ingest.log.events import SECOND
from clickscape.pipeline.ingest.servers.addresses import proxy_notices

# The requests that are counted for each visitor, by SQL over the columns of `requests.REQUESTS`.
COUNTS = {
    "styles": "file = 'style'",
    "scripts": "file = 'script'",
    "images": "file = 'image' AND NOT is_icon",
    "fonts": "file = 'font'",
    "favicons": "is_icon",
    "robots_txt": "path = '/robots.txt'",
    "files_referred": "file IS NOT NULL AND referrer <> ''",  # a browser names the page that needs the file
    "files_cached": "file IS NOT NULL AND status = '304'",
    "files_failed": "file IS NOT NULL AND status >= '400'",
    "malformed": "NOT is_http",
    "http_1_0": "protocol = 'HTTP/1.0'",  # which no browser speaks, though some proxies do
}
MINUTE = 60 * SECOND
PROXY = "proxy"  # the kind of notice


def key_of(visitors: pd.Series) -> np.ndarray:
    """Return the ids of a server's visitors as the numbers that they spell, which take less room."""
    return np.frombuffer(bytes.fromhex("".join(visitors.tolist())), ">u8").astype(np.uint64)


def has_hashed_ids(log: BatchedLog) -> bool:
    """Whether any id is a hash of an address and an agent. A dataset of format 1 or 2 has such ids, but no clients."""
    return len(log.clients) > 0 or ("crawler" in log.attributes and log.visitors.str.fullmatch("[0-9a-f]{16}").any())


def by_minute(fetches: pd.DataFrame) -> pd.DataFrame:
    """Sum rows of `BatchedLog.fetches` that have no request in common, to one for each visitor and minute.

    If they have a column `file`, it is kept, and the files' rows stay apart.
    """
    how = {"first": "min", "last": "max"} | dict.fromkeys(COUNTS, "sum")
    minute = (fetches["first"] // MINUTE).rename("minute")
    keys = [name for name in ("file", "key") if name in fetches]
    return fetches.groupby([*keys, minute]).agg(how).reset_index(keys).reset_index(drop=True)


def of_files(fetches: pd.DataFrame) -> pd.DataFrame:
    """`BatchedLog.fetches` from rows that each name their `file`."""
    rows = by_minute(fetches)
    return _without_overlap(rows.drop(columns="file")) if rows["file"].nunique() > 1 else rows.drop(columns="file")


def with_clients(log: BatchedLog, parts: Sequence[Mapping[str, pd.DataFrame]]) -> BatchedLog:
    """Give a log the `clients` and `fetches` of the files or logs that it was made of, and its notices on proxies."""
    parts = [part for part in parts if len(part.get("clients", ()))]
    if not parts:
        return log
    tables = [part["fetches"] for part in parts if len(part["fetches"])] or [parts[0]["fetches"]]
    fetches = _without_overlap(pd.concat(tables)) if len(tables) > 1 else tables[0]
    clients = pd.concat([part["clients"][["visitor", "address", "agent", "crawler"]] for part in parts])
    clients = clients.drop_duplicates("visitor")
    clients = clients[pd.Index(log.visitors).get_indexer(clients["visitor"]) >= 0].reset_index(drop=True)
    totals = fetches.reindex(columns=["key", *COUNTS]).groupby("key").sum()
    counts = totals.reindex(key_of(clients["visitor"]), fill_value=0).astype(np.int64).reset_index(drop=True)
    notices = pd.DataFrame({"kind": PROXY, "text": proxy_notices(clients)}, dtype="str")
    others = log.notices[log.notices["kind"] != PROXY]
    return log.having(
        clients=clients.join(counts), fetches=fetches, notices=pd.concat([others, notices], ignore_index=True)
    )


def _without_overlap(fetches: pd.DataFrame) -> pd.DataFrame:
    """Where two files have a visitor's requests over the same seconds, the higher counts stand. The rest add up."""
    rows = fetches.sort_values(["key", "first"], ignore_index=True)
    reached = rows.groupby("key")["last"].cummax().shift(fill_value=0)
    apart = (rows["key"] != rows["key"].shift(fill_value=0)) | (rows["first"] > reached)
    how = {"key": "first", "first": "min", "last": "max"} | dict.fromkeys(COUNTS, "max")
    return by_minute(rows.groupby(apart.cumsum()).agg(how))
