"""Recognise a listed site by its address."""

import re
from collections.abc import Iterable

import numpy as np
import pandas as pd

from clickscape.pipeline.arrays import hashes
from clickscape.pipeline.interests.classifier.words import find

PARTS = re.compile(r"(?:[a-z][a-z0-9+.-]*://)?(?:[^/?#@]*@)?(?:www\d?\.|m\.)?([^/?#:]*)[^/?#]*([^?#]*)\??([^#]*)")
FRONT_PAGE = re.compile(r"/(?:(?:index|default|home)\.\w+)?$")
DEEPEST = 8  # folders; no listing goes further, and a hostile address could have thousands

# A host is shared, like a blog farm or an encyclopedia, when its listed pages fall under this many top levels.
SHARED_TOPICS = 3


def split_address(url: str) -> tuple[str, str, str]:
    """The host, path and query, without what differs between spellings of one address."""
    match = PARTS.match(url.strip().lower())
    assert match  # every part is optional
    return match[1], FRONT_PAGE.sub("", match[2]), match[3]


def address(url: str) -> str:
    host, path, query = split_address(url)
    return f"{host}{path}?{query}" if query else host + path


def address_keys(urls: Iterable[str]) -> np.ndarray:
    """(urls, 2) uint64: the hashes of each address and of its host."""
    addresses = [address(url) for url in urls]
    hosts = [text.partition("/")[0].partition("?")[0] for text in addresses]
    return np.column_stack([_hashed(addresses), _hashed(hosts)])


def listings(keys: np.ndarray, categories: np.ndarray, topics: np.ndarray) -> dict[str, np.ndarray]:
    """The sorted addresses, the category of each, and whether it speaks for the pages below it."""
    spread = pd.Series(topics).groupby(keys[:, 1]).transform("nunique").to_numpy()
    covers = (keys[:, 0] != keys[:, 1]) | (spread < SHARED_TOPICS)
    addresses, first = np.unique(keys[:, 0], return_index=True)
    return {"addresses": addresses, "address_categories": categories[first], "address_covers": covers[first]}


def look_up(urls: Iterable[str], addresses: np.ndarray, covers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each URL, the listing with its longest prefix or -1, and whether that is the very page."""
    prefixes = [_prefixes(url) for url in urls]
    lengths = np.array([len(row) for row in prefixes])
    starts = np.cumsum(lengths) - lengths
    places = find(addresses, _hashed([prefix for row in prefixes for prefix in row]))
    exact = places[starts] >= 0
    usable = places >= 0
    usable[usable] = covers[places[usable]]
    usable[starts] = exact
    first = np.minimum.reduceat(np.where(usable, np.arange(len(places)), len(places)), starts)
    return np.append(places, -1)[first], exact


def _prefixes(url: str) -> list[str]:
    """The address, then ever shorter ones down to the host."""
    whole = address(url)
    parts = whole.partition("?")[0].split("/")[:DEEPEST]
    return [whole, *("/".join(parts[:length]) for length in range(len(parts), 0, -1))]


def _hashed(texts: list[str]) -> np.ndarray:
    return hashes(pd.Index(texts, dtype=object))
