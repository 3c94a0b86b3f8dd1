"""Which section of the site a page belongs to."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from clickscape.pipeline.ingest.pages import levels

WRAPPER_SHARE = 0.85  # a folder that holds nearly all the other folders' traffic, such as /shop, tells nothing


def wrappers(pages: pd.Index, traffic: np.ndarray) -> tuple[str, ...]:
    """The folders to look past when naming a section."""
    trails = [(levels(page.partition("?")[0]), weight) for page, weight in zip(pages, traffic, strict=True)]
    found: list[str] = []
    while True:
        depth = len(found)
        inside = [(trail, weight) for trail, weight in trails if len(trail) > depth + 1 and trail[:depth] == found]
        total = pd.Series([weight for _, weight in inside], dtype=float).groupby([t[depth] for t, _ in inside]).sum()
        if total.empty or total.max() <= WRAPPER_SHARE * total.sum():
            return tuple(found)
        widest = total.idxmax()
        # A folder of plain pages, such as /blog, is a section however busy it is.
        if len({trail[depth + 1] for trail, _ in inside if trail[depth] == widest and len(trail) > depth + 2}) < 2:
            return tuple(found)
        found.append(widest)


def sections(pages: pd.Index, skipped: Collection[str]) -> pd.Index:
    return pd.Index([next((level for level in levels(page) if level not in skipped), page) for page in pages], "str")
