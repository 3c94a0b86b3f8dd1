"""Which events count as the same token: the paper's schemes A to E (6.4), and the recommended one."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from clickscape.pipeline.behaviour.sequences.keys import AT, event_keys
from clickscape.pipeline.behaviour.sequences.selectors import elements, last_parts
from clickscape.pipeline.behaviour.sequences.url_clusters import UrlClusters
from clickscape.pipeline.engine.arrays import first_of_each
from clickscape.pipeline.engine.texts import Texts, row_keys
from clickscape.pipeline.ingest.log.events import EventLog
from clickscape.pipeline.ingest.pages.learning import with_own_pages
from clickscape.pipeline.ingest.pages.urls import is_among
from clickscape.pipeline.settings import RECOMMENDED, Settings

CLUSTERING_URLS = ("B", "D", "E")  # the schemes that need URL clusters


@dataclass(frozen=True, eq=False)
class Identity:
    """The token and the page of each distinct event: row i of the catalog is described by row `row[i]` of `table`.

    Columns: token (missing if the scheme leaves the event out), page (the URL template that it counts for, or empty)
    and, under the recommended scheme, caption.
    """

    table: pd.DataFrame
    row: np.ndarray

    def numbered(self, column: str) -> tuple[np.ndarray, pd.Index]:
        """Factorize a column: return a code for each row of the catalog, or -1 for none, and the sorted texts."""
        number, texts = pd.factorize(self.table[column].replace("", None), sort=True)
        return number.astype(np.int32)[self.row], texts


def identify(
    log: EventLog, settings: Settings, url_clusters: UrlClusters | None = None, buttons: Collection[str] = ()
) -> Identity:
    """Give each distinct event its token under the settings' scheme. Missing `url_clusters` are fitted on this log.

    `buttons` are the keys of the clicks that the recommended scheme tells apart by their captions too.
    """
    if settings.scheme == RECOMMENDED:
        found = recommended(log)
        keys = event_keys(found.table)
        return replace(
            found, table=found.table.assign(token=keys.where(is_among(keys, pd.Index(buttons)), found.table["token"]))
        )
    catalog = with_own_pages(log).catalog
    scheme, url, page = settings.scheme, catalog["url"], catalog["page"]
    if scheme == "A":
        tokens = _tokens(catalog, catalog["selector"], url, catalog["value"]).where(catalog["type"] == "click")
    else:
        cluster = url if scheme == "C" else (url_clusters or UrlClusters.fit(page, settings.url_clusters)).of(page)
        element = catalog["value"] if scheme == "B" else last_parts(catalog["selector"])
        if scheme in ("D", "E"):
            element = element + " @" + cluster
        tokens = _tokens(catalog, element, cluster if scheme in ("B", "D") else url, catalog["value"])
    return Identity(pd.DataFrame({"token": tokens, "page": ""}), np.arange(len(catalog)))


def recommended(log: EventLog) -> Identity:
    """Give each distinct event its token under the recommended scheme. The result is kept with the log."""
    return log.derived.fetch(RECOMMENDED, lambda: _recommended(with_own_pages(log).catalog))


def _recommended(catalog: pd.DataFrame) -> Identity:
    kind = Texts.of(catalog["type"])
    has_caption = kind.test(lambda kinds: kinds.isin(["click", "error"]))
    columns = {
        "type": kind,
        "name": Texts.of(catalog["name"]),
        "method": Texts.of(catalog["method"]),
        "page": Texts.of(catalog["page"]),
        "element": Texts.of(catalog["selector"]).map(elements),
        "caption": Texts.of(catalog["value"].where(has_caption, "")).map(_normalised),
    }
    row = pd.factorize(row_keys(columns))[0].astype(np.int32)
    example = first_of_each(row)
    distinct = pd.DataFrame({name: column.take(example).expand() for name, column in columns.items()})
    element, caption = distinct["element"], distinct["caption"]
    # Captions get translated, so they only stand in for an element that has no id or class to know it by.
    element = element.where(element.str.contains(r"[#.\[]") | (caption == ""), element + " " + caption.str.lower())
    # A POST or a redirect means nothing without its address.
    distinct["name"] = distinct["name"].mask(distinct["method"] != "", distinct["name"] + AT + distinct["page"])
    return Identity(
        distinct[["page", "caption"]].assign(token=_tokens(distinct, element, distinct["page"], caption)), row
    )


def _normalised(captions: pd.Series) -> pd.Series:
    """Put captions on one line, with `…` for each word that has four digits or more."""
    folded = captions.str.replace(r"\b\w*\d\w*\d\w*\d\w*\d[\w-]*", "…", regex=True)
    return folded.str.replace(r"\s+", " ", regex=True).str.strip()


def _tokens(catalog: pd.DataFrame, element: pd.Series, page: pd.Series, message: pd.Series) -> pd.Series:
    kind = catalog["type"]
    identity = element.mask(kind == "url", page).mask(kind == "error", message).mask(kind == "custom", catalog["name"])
    return kind + ":" + identity
