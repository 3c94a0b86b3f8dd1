"""Turn requests into events, whichever format they came in."""

import hashlib
from collections.abc import Callable, Iterable
from functools import cache, lru_cache
from pathlib import Path
from urllib.parse import unquote

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from crawlerdetect import CrawlerDetect
from duckdb import DuckDBPyConnection

from clickscape.pipeline.ingest.columns import times
from clickscape.pipeline.ingest.duck import beside
from clickscape.pipeline.ingest.servers import hosts
from clickscape.pipeline.ingest.servers.addresses import chain_of, unknown_hops
from clickscape.pipeline.ingest.servers.clients import key_of
from clickscape.pipeline.ingest.servers.fetches import BITS, fetches_among, of_files
from clickscape.pipeline.ingest.servers.fields import NAMES
from clickscape.pipeline.ingest.table import File, Members, Skip, Table
from clickscape.pipeline.privacy.scrubber import scrub_text

FILES = {
    "style": "css",
    "script": "js mjs map wasm webmanifest",
    "image": "png jpg jpeg gif svg ico webp avif bmp",
    "font": "woff woff2 ttf otf eot",
}
ROLES = ("visitor", "time", "event", "url", "value", "method", "status", "referrer")
COLUMNS = (*ROLES, "crawler")
HASH_BYTES = 8  # ten million visitors then collide once in 400,000 logs
LONGEST_AGENT = 500  # characters that are kept, and searched for a crawler's name; real ones have under 300
CACHED_AGENTS = 2**16  # more than a busy site sees in a day

_KINDS = " ".join(f"WHEN suffix IN {tuple(suffixes.split())} THEN '{kind}'" for kind, suffixes in FILES.items())
# From the table `targets`, which has the distinct values of the fields that say what was asked for.
TARGETS = rf"""
    WITH lines AS (SELECT *, regexp_extract(request, ' HTTP/[\d.]+$') AS ending, instr(request, ' ') AS gap
        FROM targets),
    parts AS (SELECT host, if(method = '', if(request = '', 'GET', request[:gap - 1]), upper(method)) AS method,
        if(protocol = '', ending[2:], protocol) AS protocol,
        CASE WHEN request <> '' THEN if(gap > 0, request[gap + 1:len(request) - len(ending)], '')
            WHEN query = '' OR contains(url, '?') THEN url ELSE url || '?' || ltrim(query, '?') END AS target
        FROM lines),
    -- A load balancer writes the host and its port into the target.
    balanced AS (SELECT *, regexp_extract(target, '^https?://([^/]*:\d+)(/.*)', ['host', 'rest']) AS whole FROM parts),
    hosted AS (SELECT * REPLACE (if(target ^@ '/', host, whole.host) AS host,
        if(whole.host = '', target, whole.rest) AS target) FROM balanced),
    paths AS (SELECT * REPLACE ({hosts.NAME} AS host),
        lower(regexp_replace(split_part(target, '?', 1), '^https?://[^/]*', '')) AS path FROM hosted),
    suffixes AS (SELECT *, if(contains(path, '.'), split_part(path, '.', -1), '') AS suffix FROM paths)
    SELECT method, protocol, path, target <> '' AND regexp_full_match(method, '[A-Z]+') AS is_http,
        CASE {_KINDS} END AS file, regexp_matches(path, '/(favicon|apple-touch-icon)[^/]*\.(ico|png|svg)$') AS is_icon,
        host, if(host <> '', 'https://' || host || target, target) AS url
    FROM suffixes"""
# From the table `batch`. A time is a number of microseconds, unless it is spelled in a way that takes a Clock.
REQUESTS = rf"""
    WITH spelled AS (SELECT * REPLACE (
            trim(concat_ws(' ', nullif(if(time LIKE '__:%', date, ''), ''), time, nullif(zone, '')), '[]') AS time,
            if(regexp_full_match(status, '\d{{3}}(\.0)?'), status[:3], '') AS status,
            split_part(split_part(referrer, '?', 1), '#', 1) AS referrer) FROM batch),
    timed AS (SELECT *, if(time LIKE '__/___/____:%', epoch_us(try_strptime(time, '%d/%b/%Y:%H:%M:%S %z')),
        {times.quick("time", "VARCHAR", "time")}) AS moment FROM spelled)
    SELECT row, key, moment, visitor, coalesce(if(moment >= 1e14, moment::VARCHAR, NULL), time) AS time,
        CASE WHEN status >= '400' THEN 'error' WHEN method <> 'GET' THEN method
            WHEN status IN ('301', '302', '303', '307', '308') THEN 'redirect' ELSE 'page_view' END AS event,
        url, if(status >= '400', 'HTTP ' || status, '') AS value, method, status, referrer, crawler,
        CASE WHEN fault <> '' THEN fault WHEN NOT is_http THEN 'no HTTP request'
            WHEN file IS NOT NULL THEN 'static file' END AS skipped,
        host, path, {BITS} AS counts
    FROM timed"""
ASKED = ("request", "method", "url", "query", "protocol", "host")


def as_events(source: Table, batches: Iterable[pa.Table], database: DuckDBPyConnection, scratch: Path) -> Table:
    """Write the events among some requests to a file in `scratch`, and open that.

    A batch has `row`, which is one of `source`, any of the fields in `fields.NAMES` as text, and perhaps `fault`, the
    reason why a row could not be read.
    """
    copy, visitors, fetches, served = File(source.name, scratch / "requests", scratch), Visitors(), [], []
    members, skips = source.members, dict[tuple[int, str], Skip]()
    starts = np.zeros_like(members.starts)
    schema = pa.schema([*((column, pa.string()) for column in COLUMNS), ("row", pa.int64())])
    with (
        beside(database) as own,
        pq.ParquetWriter(copy.path, schema, write_statistics=False, use_dictionary=False) as writer,
    ):
        clock = times.Clock(own)
        for batch in filter(len, batches):
            requests = _requests(batch, visitors, own)
            requests = requests.append_column("file", [members.file_of(requests["row"].to_numpy())])
            writer.write(events := requests.filter(requests["skipped"].is_null()).select(schema.names))
            starts += events["row"].to_numpy().searchsorted(members.starts)
            fetches.append(fetches_among(requests, clock))
            served.append(hosts.evidence_in(requests, own))
            counts = requests.group_by(["file", "skipped"]).aggregate([("row", "count"), ("row", "min")])
            for found in counts.drop_null().to_pylist():
                key = found["file"], found["skipped"]
                skip = skips.get(key) or source.skip(found["skipped"], 0, found["row_min"])
                skips[key] = skip._replace(rows=skip.rows + found["row_count"])
    sides = {"clients": visitors.clients(), "fetches": of_files(fetches), **hosts.together(served)} if fetches else {}
    return Table(
        source.name,
        COLUMNS,
        "(SELECT * EXCLUDE row FROM read_parquet($path, hive_partitioning = false))",
        {"path": copy.pattern},
        place=_place(copy.path, source),
        rejects=lambda: [skips[key] for key in sorted(skips)],
        roles={role: role for role in ROLES},
        sides=sides,
        bundle=source.bundle and Members(members.names, starts),
    )


class Visitors:
    """The visitors of one file. A visitor is a hash of an address and a user agent."""

    def __init__(self) -> None:
        self._hops: int | None = None
        self._seen: list[pd.DataFrame] = []

    def of(self, peers: list[str], forwarded: list[str], agents: list[str]) -> pa.Table:
        """Return the visitor, their key and `crawler` for each. An agent is "-" if none was sent, "" if not logged."""
        chains = list(map(chain_of, peers, forwarded))
        if self._hops is None:
            self._hops = unknown_hops([chain for chain in chains if chain != ("-",)])
        addresses = [chain[min(self._hops, len(chain) - 1)] for chain in chains]
        ids = [
            hashlib.blake2s(f"{address} {agent or '-'}".encode(), digest_size=HASH_BYTES).hexdigest()
            for address, agent in zip(addresses, agents, strict=True)
        ]
        seen = pd.DataFrame({"visitor": ids, "address": addresses, "agent": agents}, dtype="str")
        crawlers = list(map(_crawler, agents))
        self._seen.append(seen.assign(crawler=np.array(crawlers) == "yes"))
        return pa.table({"visitor": ids, "key": key_of(seen["visitor"]), "crawler": crawlers})

    def clients(self) -> pd.DataFrame:
        """visitor, address, agent, and whether that is a `crawler`'s."""
        clients = pd.concat(self._seen).drop_duplicates("visitor", ignore_index=True)
        return clients.assign(agent=scrub_text(clients["agent"].str[:LONGEST_AGENT]))


def _requests(batch: pa.Table, visitors: Visitors, database: DuckDBPyConnection) -> pa.Table:
    """The columns of `REQUESTS`. Who asked and what for are worked out once for each distinct value."""
    empty = pa.repeat("", len(batch))
    raw = {name: batch[name].fill_null("") if name in batch.column_names else empty for name in [*NAMES, "fault"]}
    given = [name for name in batch.column_names if name in (*ASKED, "referrer")]
    fields = raw | {name: pc.if_else(pc.equal(raw[name], "-"), "", raw[name]) for name in given}
    who, client = _distinct({name: raw[name] for name in ("peer", "forwarded", "agent", "encoded_agent")})
    peers, forwarded, plain, encoded = (column.to_pylist() for column in who.columns)
    agents = [agent or _decoded(other) for agent, other in zip(plain, encoded, strict=True)]
    targets, target = _distinct({name: fields[name] for name in ASKED})
    database.register("targets", targets)
    parts = [visitors.of(peers, forwarded, agents).take(client), database.sql(TARGETS).to_arrow_table().take(target)]
    columns = {name: part[name] for part in parts for name in part.column_names}
    rest = {name: fields[name] for name in ("time", "date", "zone", "status", "referrer", "fault")}
    database.register("batch", pa.table({"row": batch["row"], **columns, **rest}))
    return database.sql(REQUESTS).to_arrow_table()


def _distinct(columns: dict[str, pa.Array]) -> tuple[pa.Table, np.ndarray]:
    """The distinct rows of some columns, and each row's number among them."""
    table = pa.table(columns)
    number = pc.binary_join_element_wise(*table.columns, "\n").combine_chunks().dictionary_encode().indices.to_numpy()
    return table.take(np.unique(number, return_index=True)[1]), number


def _place(path: Path, source: Table) -> Callable[[int], str]:
    rows = cache(lambda: pq.read_table(path, columns=["row"])["row"])
    return lambda event: source.place(rows()[event].as_py())


def _decoded(agent: str) -> str:
    """The W3C format allows no space in a value: IIS writes +, and CloudFront %20 or %2520."""
    if "%20" in agent or "%2520" in agent:
        return unquote(unquote(agent))
    return agent.strip('"') if " " in agent else agent.replace("+", " ")


@lru_cache(CACHED_AGENTS)
def _crawler(agent: str) -> str:
    return "yes" if agent not in ("", "-") and CrawlerDetect().is_crawler(agent[:LONGEST_AGENT]) else "no"
