"""Recognise a listed site by its address."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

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

    def look_up(self, urls: list[str]) -> tuple[np.ndarray, np.ndarray]:
        """Return the category of each URL's longest listed prefix, or -1, and whether the URL itself is listed."""
        prefixes = [_prefixes(url) for url in urls]
        starts = np.cumsum([0, *map(len, prefixes[:-1])])
        indices = find(self.addresses, hashed([prefix for row in prefixes for prefix in row]))
        exact, usable = indices[starts] >= 0, indices >= 0
        usable[usable] = self.covers[indices[usable]]
        usable[starts] = exact
        categories = np.full(len(indices) + 1, -1)
        categories[:-1][usable] = self.categories[indices[usable]]
        return categories[np.minimum.reduceat(np.where(usable, np.arange(len(indices)), len(indices)), starts)], exact


def _prefixes(url: str) -> list[str]:
    """Return the canonical address, and then ever shorter prefixes of it down to the host."""
    whole = address(url)
    parts = whole.partition("?")[0].split("/")[:DEEPEST]
    return [whole, *("/".join(parts[:length]) for length in range(len(parts), 0, -1))]
