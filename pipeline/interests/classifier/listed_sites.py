"""Recognise a listed site by its address."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from clickscape.pipeline.engine.arrays import hashes
from clickscape.pipeline.interests.classifier.mapped_arrays import load_fields
from clickscape.pipeline.interests.classifier.words import find, hashed

PARTS = re.compile(r"(?:[a-z][a-z0-9+.-]*://)?(?:[^/?#@]*@)?(?:www\d?\.|m\.)?([^/?#:]*)[^/?#]*([^?#]*)\??([^#]*)")
FRONT_PAGE = re.compile(r"/(?:(?:index|default|home)\.\w+)?$")
DEEPEST = 8  # folders; no listing goes further

# A host is shared, like a blog farm or an encyclopedia, when its listed pages fall under this many top levels.
SHARED_TOPICS = 3


def split_address(url: str) -> tuple[str, str, str]:
    """Return a URL's host, path and query, without what differs between spellings of one address."""
    match = PARTS.match(url.strip().lower())
    assert match  # every part is optional
    return match[1], FRONT_PAGE.sub("", match[2]), match[3]


def address(url: str) -> str:
    """Return a URL in canonical form: `https://www.Example.com/a/index.html` becomes `example.com/a`."""
    host, path, query = split_address(url)
    return f"{host}{path}?{query}" if query else host + path


def address_keys(urls: Iterable[str]) -> np.ndarray:
    """Return the uint64 hashes of each canonical address and of its host. Shape: (urls, 2)."""
    addresses = [address(url) for url in urls]
    hosts = [text.partition("/")[0].partition("?")[0] for text in addresses]
    return np.column_stack([hashed(addresses), hashed(hosts)])


@dataclass(frozen=True, eq=False)
class Listings:
    """The addresses that the ontology lists, as hashes, with their categories."""

    addresses: np.ndarray  # (listings,) uint64, sorted
    categories: np.ndarray  # (listings,)
    covers: np.ndarray  # (listings,) bool: whether its category applies to the pages below it too

    @staticmethod
    def of(keys: np.ndarray, categories: np.ndarray, topics: np.ndarray) -> "Listings":
        """Build from each entry's `address_keys`, category and top level. An address's first listing counts."""
        spread = pd.Series(topics).groupby(keys[:, 1]).transform("nunique").to_numpy()
        covers = (keys[:, 0] != keys[:, 1]) | (spread < SHARED_TOPICS)
        first = np.unique(keys[:, 0], return_index=True)[1]
        first = first[keys[first, 0] != hashed([""])[0]]
        return Listings(keys[first, 0], categories[first], covers[first])

    @staticmethod
    def open(folder: Path) -> "Listings":
        return Listings(**load_fields(Listings, folder, "listings"))

    def look_up(self, parts: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
        """Return the category of each URL's longest listed prefix, or -1, and whether the URL itself is listed.

        `parts` has the columns host, path and query, as from `split_address`.
        """
        prefixes = parts["host"] + parts["path"]
        listing = self._find(prefixes + ("?" + parts["query"]).where(parts["query"] != "", ""))
        exact = listing >= 0
        prefixes = prefixes.reset_index(drop=True)[~exact].str.replace(
            rf"^((?:[^/]*/){{{DEEPEST}}}).*", r"\1", regex=True
        )
        while len(prefixes):
            found = self._find(prefixes)
            covering = found >= 0
            covering[covering] = self.covers[found[covering]]
            listing[prefixes.index[covering]] = found[covering]
            prefixes = prefixes[~covering & prefixes.str.contains("/", regex=False)].str.replace(
                "/[^/]*$", "", regex=True
            )
        categories = np.full(len(listing), -1)
        categories[listing >= 0] = self.categories[listing[listing >= 0]]
        return categories, exact

    def _find(self, addresses: pd.Series) -> np.ndarray:
        codes, distinct = pd.factorize(addresses)
        return find(self.addresses, hashes(distinct))[codes]
