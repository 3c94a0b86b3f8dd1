"""Which section of the site a page belongs to."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from clickscape.pipeline.ingest.pages.templates import levels

WRAPPER_SHARE = 0.85  # a folder that holds nearly all the other folders' traffic, such as /shop, tells nothing


def wrappers(pages: pd.Index, traffic: np.ndarray) -> tuple[str, ...]:
    """Return the folders, such as /shop, that wrap nearly the whole site and are skipped in naming a section.

    `traffic` has a weight for each of `pages`. The outermost folder comes first.
    """
    paths = [(levels(page.partition("?")[0]), weight) for page, weight in zip(pages, traffic, strict=True)]
    found: list[str] = []
    while True:
        depth = len(found)
        inside = [(path, weight) for path, weight in paths if len(path) > depth + 1 and path[:depth] == found]
        total = pd.Series([weight for _, weight in inside], dtype=float).groupby([t[depth] for t, _ in inside]).sum()
        if total.empty or total.max() <= WRAPPER_SHARE * total.sum():
            return tuple(found)
        busiest = total.idxmax()
        # A folder of plain pages, such as /blog, is a section however busy it is.
        if len({path[depth + 1] for path, _ in inside if path[depth] == busiest and len(path) > depth + 2}) < 2:
            return tuple(found)
        found.append(busiest)


def sections(pages: pd.Index, skipped: Collection[str]) -> pd.Index:
    """Return each page's section: the first level of its path that is not among the `skipped` folders."""
    return pd.Index([next((level for level in levels(page) if level not in skipped), page) for page in pages], "str")
