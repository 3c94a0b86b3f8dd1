"""Which events a filter on URLs matches: a regular expression on the logged URL, or a text as it is shown."""

import re
from urllib.parse import unquote

import numpy as np
import pandas as pd

from clickscape.pipeline.behaviour.sequences.schemes import recommended
from clickscape.pipeline.engine.arrays import on_distinct
from clickscape.pipeline.ingest.log.events import EventLog
from clickscape.pipeline.ingest.pages.templates import Templates

SCHEME = "://"


def matching(log: EventLog, pattern: str) -> np.ndarray:
    """(catalog,) whether a regular expression is found in the URL as it was logged."""
    search = re.compile(pattern).search
    return on_distinct(log.catalog["url"], lambda urls: urls.map(lambda url: bool(search(url)))).to_numpy(bool)


def containing(templates: Templates, log: EventLog, text: str) -> np.ndarray:
    """(catalog,) whether the URL or its template holds a text, whatever its letter case and its escapes.

    `|` parts several texts, of which any may match, except inside one whole URL.
    """
    one_url = text.count(SCHEME) == 1 and SCHEME in text.partition("|")[0]
    parts = [part.strip().removeprefix("…") for part in ([text] if one_url else text.split("|"))]
    wanted = _plain(pd.Series([*parts, *_pages(parts, templates)], dtype="str"))

    def holds(addresses: pd.Series) -> pd.Series:
        plain, found = _plain(addresses), pd.Series(False, addresses.index)
        for part in wanted[wanted != ""]:
            found |= plain.str.contains(part, regex=False)
        return found

    identity = recommended(log)
    by_page = on_distinct(identity.table["page"], holds).to_numpy(bool)[identity.row]
    return by_page | on_distinct(log.catalog["url"], holds).to_numpy(bool)


def _pages(parts: list[str], templates: Templates) -> list[str]:
    """The templates of the whole URLs among some texts. One with an id stands for itself, and not for every id."""
    urls = [part for part in parts if SCHEME in part]
    pages = templates.of(pd.Series(urls, dtype="str")) if urls else []
    return [page for page in pages if ":id" not in page and page != "/"]


def _plain(addresses: pd.Series) -> pd.Series:
    escaped = addresses.str.contains("%", regex=False)
    unescaped = addresses.mask(escaped, addresses[escaped].map(unquote).astype("str"))
    return unescaped.str.lower().str.replace(" ", "+", regex=False)
