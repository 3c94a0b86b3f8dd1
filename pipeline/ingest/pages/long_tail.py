"""Bound the number of pages. On a site with very many, the rare ones go by their folders, as `x.com/news/:id`."""

import numpy as np
import pandas as pd
from scipy import sparse

from clickscape.pipeline.engine.arrays import on_distinct, tally
from clickscape.pipeline.engine.texts import Texts
from clickscape.pipeline.ingest.pages.urls import ID, is_among

DEEPEST = 12  # folders; the rest of a path is one name, or a deep path would take quadratic time
MOST_PAGES = 50_000  # each is named and modelled, which takes some four seconds for this many
PAGES_A_FOLDER = 10  # so that there are far fewer folders than pages
PAGE_BYTES = 200  # on average; fewer pages are kept of a site whose addresses are longer
ANYWHERE = f"/{ID}"  # a rare page of a rare host


def are_too_many(texts: pd.Series, factor: float = 1) -> bool:
    """Whether `factor` times as many distinct pages as these are more than are kept."""
    return factor * max(len(texts), texts.nbytes / PAGE_BYTES) > MOST_PAGES


def common_pages(pages: Texts, seen: sparse.csr_array, step: int) -> pd.Index:
    """The templates to keep, or none if there is room for all.

    `seen` is (visitors, URLs), for one in `step` of the log's visitors, and `pages` has a row for each URL.
    """
    visitors = (seen @ tally(np.arange(len(pages.code)), pages.code, (len(pages.code), len(pages.values)))).sign()
    counts = pd.Series(visitors.sum(axis=0), pd.Index(pages.values))
    # As Good and Turing estimate it, the other visitors find new pages at the rate of those that only one has seen.
    if not are_too_many(pages.values, 1 + (step - 1) * (counts == 1).mean()):
        return pd.Index([], "str")
    kept = _commonest(counts, MOST_PAGES)
    # A folder counts only the visits that it may stand for.
    rare, folders = counts[~is_among(pages.values, kept)], []
    above = _folders(rare.index.to_series())
    while len(rare := rare[(above != "").to_numpy()].groupby(above[above != ""].array, sort=False).sum()):
        folders.append(rare)
        above = _parents(rare.index.to_series())
    totals = pd.concat(folders).groupby(level=0).sum() if folders else counts[:0]
    standing = _commonest(totals, MOST_PAGES // PAGES_A_FOLDER) + ID
    return pd.Index([*kept, *standing, ANYWHERE], "str").unique()


def folded(pages: pd.Series, common: pd.Index) -> pd.Series:
    """Each page if it is `common`, and otherwise the nearest folder above it that is, with `:id` at its end."""
    rare = ~is_among(pages, common) if len(common) else np.zeros(len(pages), bool)
    if not rare.any():
        return pages

    def nearest(folders: pd.Series) -> pd.Series:
        found = (folders + ID).where(folders != "", ANYWHERE)
        further = ~is_among(found, common) & (folders != "")
        return found.mask(further, on_distinct(_parents(folders[further]), nearest)) if further.any() else found

    return pages.mask(rare, on_distinct(_folders(pages[rare]), nearest))


def _commonest(counts: pd.Series, most: int) -> pd.Index:
    """The commonest texts that fit, if they count more than once. Of those with equal counts, all are kept or none."""
    counts = counts.sort_values(ascending=False, kind="stable")
    fitting = min(most, int((counts.index.str.len().to_numpy().cumsum() <= most * PAGE_BYTES).sum()))
    return counts.index[counts > counts.iloc[fitting:].to_numpy().max(initial=1)]


def _folders(pages: pd.Series) -> pd.Series:
    """`x.com/a/b` is in `x.com/a/`, and so is `x.com/a?q=b`."""
    paths = pages.str.replace(r"(?s)/?\?.*", "/", regex=True)
    if (deep := paths.str.count("/") > DEEPEST).any():
        paths = paths.mask(deep, paths[deep].str.split("/", n=DEEPEST).str[:DEEPEST].str.join("/") + "/")
    return paths.str.replace("[^/]+$", "", regex=True)


def _parents(folders: pd.Series) -> pd.Series:
    """`x.com/a/` is in `x.com/`, and that in the empty text."""
    return folders.str.replace("[^/]*/$", "", regex=True)
