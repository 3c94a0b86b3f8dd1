"""Which events count as the same token: the paper's schemes A to E (6.4), and the recommended one."""

import pandas as pd

from clickscape.pipeline.arrays import on_distinct
from clickscape.pipeline.sequences.selectors import elements, last_parts
from clickscape.pipeline.sequences.url_clusters import url_clusters
from clickscape.pipeline.sequences.urls import templates
from clickscape.pipeline.settings import RECOMMENDED, Settings


def identify(catalog: pd.DataFrame, settings: Settings) -> pd.DataFrame:
    """For each row of the catalog: its `token` (missing if the scheme leaves it out), and the `page` it counts for."""
    if settings.scheme == RECOMMENDED:
        return recommended(catalog)
    scheme, url = settings.scheme, catalog["url"]
    if scheme == "A":
        tokens = _tokens(catalog, catalog["selector"], url, catalog["value"]).where(catalog["type"] == "click")
        return pd.DataFrame({"token": tokens, "page": ""})
    cluster = url if scheme == "C" else url_clusters(url, settings.url_clusters)
    element = catalog["value"] if scheme == "B" else last_parts(catalog["selector"])
    if scheme in ("D", "E"):
        element = element + " @" + cluster
    tokens = _tokens(catalog, element, cluster if scheme in ("B", "D") else url, catalog["value"])
    return pd.DataFrame({"token": tokens, "page": ""})


def recommended(catalog: pd.DataFrame) -> pd.DataFrame:
    page, element, value = templates(catalog["url"]), elements(catalog["selector"]), wordings(catalog)
    # Captions get translated, so they only stand in for an element that has no id or class to know it by.
    element = element.where(element.str.contains(r"[#.\[]") | (value == ""), element + " " + value.str.lower())
    return pd.DataFrame({"token": _tokens(catalog, element, page, value), "page": page})


def wordings(catalog: pd.DataFrame) -> pd.Series:
    """Captions and error messages on one line, with numbers folded. Empty for other events."""
    values = catalog["value"].where(catalog["type"].isin(["click", "error"]), "")
    return on_distinct(
        values,
        lambda few: (
            few.str.replace(r"\b\w*\d\w*\d\w*\d\w*\d[\w-]*", "…", regex=True)
            .str.replace(r"\s+", " ", regex=True)
            .str.strip()
        ),
    )


def _tokens(catalog: pd.DataFrame, element: pd.Series, page: pd.Series, message: pd.Series) -> pd.Series:
    kind = catalog["type"]
    identity = element.mask(kind == "url", page).mask(kind == "error", message).mask(kind == "custom", catalog["name"])
    return kind + ":" + identity
