"""Names for pages, and for the folders that hold them."""

import re
from collections import Counter

import numpy as np
import pandas as pd

from clickscape.pipeline.sequences.sections import sections, wrappers
from clickscape.pipeline.sequences.urls import levels
from clickscape.pipeline.wording import shortened

TITLE_BREAK = r"\s+[|·•–—-]\s+|\s*::\s*"
USUAL_SHARE = 0.4  # a wording that fewer than this share see is one of many, and does not name the thing


def usual(keys: np.ndarray, values: np.ndarray | pd.Series, weights: np.ndarray, share: float) -> pd.Series:
    """By key: the value that has the most weight, for the keys where it has at least `share` of it."""
    totals = pd.Series(weights).groupby([keys, np.asarray(values)]).sum()
    shares = (totals / totals.groupby(level=0).transform("sum")).sort_values(ascending=False, kind="stable")
    best = shares[shares >= share].index.to_frame(index=False, name=["key", "value"]).drop_duplicates("key")
    return best.set_index("key")["value"]


def place_table(pages: pd.Index, page_of: np.ndarray, titles: pd.Series, traffic: np.ndarray) -> pd.DataFrame:
    """A row for each page, in the order of `pages`, and then one for each folder of two pages or more.

    `page_of`, `titles` and `traffic` are by row of the catalog. Columns: template, path, name (its title, or else
    its path), topic (a word or two for it), folder (bool), section (the row of the page's section).
    """
    known = page_of >= 0
    visits = np.bincount(page_of[known], traffic[known], len(pages))
    skipped = wrappers(pages, visits)
    inside = pd.Series([level for page in pages for level in levels(page)], dtype="str").value_counts(sort=False)
    folders = inside.index[(inside > 1) & ~inside.index.isin(skipped) & ~inside.index.str.endswith("/")]
    table = pd.DataFrame(
        {"template": pages.append(folders), "folder": np.arange(len(pages) + len(folders)) >= len(pages)}
    )
    hosts = pd.Series(visits).groupby([page.partition("/")[0] for page in pages]).sum()
    table["path"] = [_path(template, hosts.idxmax(), skipped) for template in table["template"]]
    title = _titles(page_of, titles, traffic, visits).reindex(table.index)
    table["name"] = title.fillna(table["path"]).astype("str")
    front = title.reindex(pages.get_indexer(table["template"])).set_axis(table.index)
    front = front.mask(table["folder"] & ~table["path"].str.contains(r"\.\w+$"))  # /docs says it best itself
    table["topic"] = front.fillna(table["path"].map(_topic)).astype("str")
    section = folders.get_indexer(sections(pd.Index(table["template"]), skipped))
    table["section"] = np.where(section >= 0, section + len(pages), table.index)
    return table


def _path(template: str, main_host: str, skipped: frozenset[str]) -> str:
    for wrapper in sorted(skipped, key=len, reverse=True):
        if template.startswith(f"{wrapper}/"):
            return "…" + template.removeprefix(wrapper)
    return template.removeprefix(main_host) if template.startswith(f"{main_host}/") else template.removesuffix("/")


def _topic(path: str) -> str:
    segments = path.partition("?")[0].split("/")[1:]
    words = [re.sub(r"\.\w+$|:id", "", segment) for segment in segments]
    last = next((word for word in reversed(words) if len(word) > 2), None)
    if last is None:
        return "Home" if path == "/" else path
    return shortened(re.sub(r"[-_+]+", " ", last).strip().capitalize(), 32)


def _titles(page_of: np.ndarray, titles: pd.Series, traffic: np.ndarray, visits: np.ndarray) -> pd.Series:
    """By page: the part of its usual title that fewest others have. Of pages that share one, only the busiest keeps it."""
    codes, distinct = pd.factorize(titles)
    titled = (page_of >= 0) & (distinct != "")[codes]
    found = usual(page_of[titled], codes[titled], traffic[titled], USUAL_SHARE)
    parts = pd.Series(distinct[found.to_numpy(int)], found.index, dtype="str").str.split(TITLE_BREAK, regex=True)
    spread = Counter(part for title in set(map(tuple, parts)) for part in set(title))
    own = parts.map(lambda title: shortened(min(title, key=spread.__getitem__).strip(), 48))
    return own.iloc[np.argsort(-visits[own.index.to_numpy(int)], kind="stable")].drop_duplicates()
