"""The pages of a site, without what says nothing of a visitor: its name, and the machinery that every site has."""

import re
from collections import Counter

import pandas as pd

from clickscape.pipeline.engine.arrays import on_distinct
from clickscape.pipeline.ingest.pages.error_pages import TITLE_BREAK
from clickscape.pipeline.interests.profiles.browsing import Pages, distinct_pages
from clickscape.pipeline.interests.profiles.words import split_urls

SHARED = 0.1  # a host or a part of a title on more of the pages than this is the site's own
WRAPPER = 0.5  # a folder has to hold more, as a site's main topic may well name one
FEWEST = 3  # any two pages can have something in common
FOLDER = r"^(/[^/]+)/"
# These are a site's busiest pages, and would make its visitors keen on Home Improvement and Accounting.
MACHINERY_PATHS = (
    r"(?i)/?(?:\?.*)?|/(?:about|accounts?|admin|basket|billing|cart|checkout|contact|dashboards?|enterprise|features"
    r"|help|log-?in|onboarding|pricing|privacy|profile|register|reports|search|settings|sign-?(?:in|up)|support|team"
    r"|terms|welcome)(?:[/.?][^-]*(?:-[^-]*){0,2})?"  # a longer name below one of these is an article's
)
MACHINERY_TITLES = r"(?i)^home$|shopping cart|checkout|my account|payment method|search results|page unavailable"


def pages_of_site(urls: pd.Series, titles: pd.Series, template: pd.Series) -> Pages:
    """URLs with one template are one page, unless their titles differ too."""
    alike = titles.mask(titles == "").groupby(template).transform("nunique") <= 1
    pages = distinct_pages(template.where(alike, urls), titles)
    return Pages(pages.table.assign(title=on_distinct(pages.table["title"], _own_parts)), pages.row)


def topical(pages: pd.DataFrame) -> pd.DataFrame:
    """What the classifier is to read of each url and title. A log of many sites keeps their hosts."""
    paths = pages["url"].mask(on_own_site(pages["url"]), split_urls(pages["url"])[1])
    return pages.assign(url=_unwrapped(paths)).mask(is_machinery(paths, pages["title"]), "", axis=0)


def on_own_site(urls: pd.Series) -> pd.Series:
    """Whether each of a log's distinct URLs is on the site that the log was recorded on."""
    hosts = _hosts(urls)
    return hosts.isin(_own_hosts(hosts))


def is_machinery(paths: pd.Series, titles: pd.Series) -> pd.Series:
    """Whether each page is one that any site has, such as its home page, cart or login."""
    return paths.str.fullmatch(MACHINERY_PATHS) | titles.str.contains(MACHINERY_TITLES)


def folders(urls: pd.Series) -> pd.Series:
    """`https://x.com/Wear/tee?size=m` is in `x.com/wear`, and `https://x.com` in `x.com`."""
    found = [url.partition("?")[0].split("://", 1)[-1].rstrip("/").rsplit("/", 1)[0].lower() for url in urls.tolist()]
    return pd.Series(found, urls.index, dtype="str")


def _hosts(urls: pd.Series) -> pd.Series:
    return split_urls(urls)[0].str.lower()


def _own_hosts(hosts: pd.Series) -> set[str]:
    """Those that many pages share, and the domains above them, with or without www."""
    counts = hosts.value_counts()
    shared = counts.index[counts >= max(FEWEST, SHARED * len(hosts))]
    domains = {host.split(".", depth)[-1] for host in shared for depth in range(host.count(".") + 1)}
    return {host for host in counts.index if host.removeprefix("www.") in domains}


def _unwrapped(urls: pd.Series) -> pd.Series:
    found = urls.str.extract(FOLDER, expand=False).fillna("")
    shared = found.groupby(found.str.lower()).transform("size") >= max(FEWEST, WRAPPER * len(urls))
    return pd.Series(map(str.removeprefix, urls, found.where(shared, "")), urls.index, dtype="str")


def _own_parts(titles: pd.Series) -> pd.Series:
    """Titles without the site's name, which is taken to be their commonest part."""
    parts = [re.split(TITLE_BREAK, title) for title in titles]
    commonest = Counter(part for title in parts for part in dict.fromkeys(title)).most_common(1)
    name = [part for part, count in commonest if count >= max(FEWEST, SHARED * len(titles))]
    return pd.Series([" | ".join(part for part in title if part not in name) for title in parts], dtype="str")
