"""The requests that are counted for each visitor, such as those for styles, kept so that none is counted twice.

A table of fetches has a row for each: the visitor's `key`, a hash of the `request`, and `counts`, with a bit for each
of the `COUNTS` that it adds to. A request has the same hash in every file that has it.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow as pa

from clickscape.pipeline.ingest.columns import times
from clickscape.pipeline.ingest.log.events import SECOND

# By SQL over the columns of `requests.REQUESTS`.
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
BITS = " + ".join(f"if(fault = '' AND {sql}, {1 << bit}, 0)" for bit, sql in enumerate(COUNTS.values()))
NO_FETCHES = pd.DataFrame(columns=["key", "counts", "request"], dtype=np.uint64)


def fetches_among(requests: pa.Table, clock: times.Clock) -> pd.DataFrame:
    """Return the fetches in a batch of requests, each with its `file`. Repeats within a second still share a hash."""
    counted = requests.filter(requests["counts"].to_numpy() > 0)
    time, waiting = counted["moment"].fill_null(times.UNREADABLE).to_numpy().copy(), counted["moment"].is_null()
    clock.complete(time, waiting.to_numpy(), counted["time"].filter(waiting).combine_chunks())
    asked = counted.select(["key", "path", "status"]).to_pandas().assign(second=time // SECOND)
    found = counted.select(["file", "key", "counts"]).to_pandas().astype({"file": np.int32, "counts": np.uint16})
    return found.assign(request=pd.util.hash_pandas_object(asked, index=False))


def of_files(batches: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """Join what `fetches_among` gave for one table. As with events, repeats within one file all count."""
    rows = pd.concat(batches).sort_values("request", kind="stable", ignore_index=True)
    at, same = np.arange(len(rows)), rows[["request", "file"]].to_numpy(np.uint64)
    is_repeat = np.append(False, (same[1:] == same[:-1]).all(axis=1))[: len(rows)]
    rows["request"] += (at - np.maximum.accumulate(np.where(is_repeat, 0, at))).astype(np.uint64)
    return without_copies([rows.drop(columns="file")])


def without_copies(tables: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """Join tables of fetches, and keep one of each request that several have. An empty one may lack the columns."""
    rows = pd.concat([table for table in tables if len(table)] or [NO_FETCHES], ignore_index=True)
    return rows.take(np.unique(rows["request"], return_index=True)[1]).reset_index(drop=True)


def totals(fetches: pd.DataFrame, keys: np.ndarray) -> pd.DataFrame:
    """Return the `COUNTS` of the visitors with these keys."""
    row, bits = pd.Index(keys).get_indexer(fetches["key"]) + 1, fetches["counts"].to_numpy()
    counted = {name: row[bits & (1 << bit) > 0] for bit, name in enumerate(COUNTS)}
    return pd.DataFrame({name: np.bincount(rows, minlength=len(keys) + 1)[1:] for name, rows in counted.items()})
