"""Tell which of the hosts in a server's log are sites, and which are other names for one.

A client may send any Host: the server's IP address, or a name that a scanner made up. The server then answers with one
of its sites. So a host is judged by what was served under it, in all the files that are read together.
"""

from collections.abc import Mapping, Sequence

import pandas as pd
import pyarrow as pa
from duckdb import DuckDBPyConnection

# SQL for the name or address in the column `host`, without its port. It is empty if there is none, as for nginx's `_`.
NAME = r"regexp_extract(lower(host), '^([a-z\d][\w.-]*?|\[[\da-f:]+\])\.?(?::\d+)?$', 1)"
WWW = r"^www\d?\."
UNNAMED = r"|localhost|[\d.]+|\[.*"
FEWEST_READERS = 5  # of a site, in a log that shows no links; fewer may be scanners
READER_SHARE = 0.1  # of the busiest host's readers: more than scanners reach under any one name
# From the table `requests`. A front page and the files for crawlers say nothing, as every site has them.
SERVED = rf"""(SELECT *, regexp_replace(host, '{WWW}', '') AS site, status < '300' OR status = '304' AS served,
        served AND skipped IS NULL AND path NOT IN ('/', '/robots.txt', '/sitemap.xml') AS is_inner
    FROM requests WHERE skipped IS NULL OR skipped = 'static file')"""
PAGES = f"SELECT DISTINCT site, hash(rtrim(path, '/')) AS page FROM {SERVED} WHERE is_inner"
# A visitor is `linked` if a page of the same host led them on, and `led` if an inner page of another host did.
VISITORS = rf"""
    WITH referred AS (SELECT *, regexp_extract(if(host <> '' AND served, lower(referrer), ''),
        '^https?://(?:www\d?\.)?([^/:]+)[^/]*(.*)', ['site', 'path']) AS origin FROM {SERVED})
    SELECT host, site, key, bool_or(served) AS served, bool_or(is_inner) AS reads,
        bool_or(site <> '' AND origin.site = site AND rtrim(origin.path, '/') <> rtrim(path, '/')) AS linked,
        bool_or(origin.site NOT IN ('', site) AND (len(origin.path) > 1 OR skipped IS NOT NULL)) AS led
    FROM referred GROUP BY ALL"""
QUERIES = {"host_pages": PAGES, "host_visitors": VISITORS}

Evidence = Mapping[str, pd.DataFrame]  # the result of each of the `QUERIES`


def evidence_in(requests: pa.Table, database: DuckDBPyConnection) -> Evidence:
    """Return what a batch of requests shows of their hosts. Those without one have the host ""."""
    database.register("requests", requests)
    return {name: database.sql(query).to_arrow_table().to_pandas() for name, query in QUERIES.items()}


def together(parts: Sequence[Evidence]) -> dict[str, pd.DataFrame]:
    return {name: pd.concat([part[name] for part in parts]).drop_duplicates(ignore_index=True) for name in QUERIES}


def aliases(parts: Sequence[Evidence]) -> dict[str, str]:
    """Return the site of each host that is not one itself: that which has most of its pages, or else the busiest.

    A host stays apart all the same if half of its pages are on none of the sites.
    """
    if len({site for part in parts for site in part["host_visitors"]["site"].unique()}) < 2:
        return {}
    pages, visitors = together(parts).values()
    sites = _sites(pages, visitors)
    known, others = (pages[pages["site"].isin(sites) == wanted] for wanted in (True, False))
    shared = others.merge(known.assign(rank=sites.get_indexer(known["site"]))[["page", "rank"]])
    best = shared.groupby(["site", "rank"]).size().groupby("site").idxmax().map(lambda pair: sites[pair[1]])
    hosts = visitors[~visitors["site"].isin([*sites, *_with_own_pages(pages, sites)])].drop_duplicates("host")
    return {host: best.get(site, sites[0]) for host, site in zip(hosts["host"], hosts["site"], strict=True)}


def under_sites(sites: Mapping[str, str], urls: pd.Series) -> pd.Series:
    """Return the URLs with each host that is a key of `sites` replaced. The site "" leaves only the path."""
    host = urls.str.replace(r"(?s)^https?://([^/]*)/.*|^/.*", r"\1", regex=True).where(urls != "")
    origin = host.map({host: site and f"https://{site}" for host, site in sites.items()}).astype("str")
    return (origin + urls.str.replace(r"^https?://[^/]*", "", regex=True)).fillna(urls)


def _sites(pages: pd.DataFrame, visitors: pd.DataFrame) -> pd.Index:
    """The named hosts that people use, the busiest first. The busiest of all is one unless it has their pages."""
    hosts = visitors.groupby(["site", "key"])[["served", "reads", "linked", "led"]].any().groupby("site").sum()
    hosts = hosts.sort_values(["reads", "served"], ascending=False, kind="stable")
    enough = READER_SHARE * hosts["reads"].max()
    enough = enough if hosts["linked"].any() else min(enough, FEWEST_READERS)
    # Where most are led from another host, the field names a machine that serves that one.
    is_read = (hosts["reads"] >= max(enough, 1)) & (2 * hosts["led"] <= hosts["served"])
    sites = hosts.index[~hosts.index.str.fullmatch(UNNAMED) & ((hosts["linked"] > 0) | is_read)]
    if sites.empty or hosts.index[0] in _with_own_pages(pages, sites):
        return sites.insert(0, hosts.index[0])
    return sites


def _with_own_pages(pages: pd.DataFrame, sites: pd.Index) -> pd.Index:
    """The other hosts, if at least half of their pages are on none of the `sites`."""
    shared = pages["page"].isin(pages["page"][pages["site"].isin(sites)]).groupby(pages["site"]).mean()
    return shared.index[shared <= 0.5]
