"""Extracts the words of a URL, so that a page can be classified by its address."""

from collections import defaultdict
from collections.abc import Iterable
from urllib.parse import unquote

import pandas as pd

from clickscape.pipeline.engine.arrays import on_distinct
from clickscape.pipeline.interests.classifier.listed_sites import split_address
from clickscape.pipeline.interests.classifier.words import WORD

SEARCH_KEYS = {"q", "query", "search", "search_query", "k", "s", "title"}  # other parameters hold ids and tracking
OPAQUE_ID = r"[a-z0-9]*\d[a-z]+\d[a-z0-9]*|\b[a-z]{1,2}\d+\b"  # letters among digits spell words only by chance
SHORTEST_PIECE, LONGEST_PIECE = 3, 14  # letters; shorter words turn up in any name by chance
LONGEST_NAME = 63  # letters, as the DNS allows
COVERED_SHARE = 0.7  # a name with fewer of its letters in known words only seems to contain them


class HostWords:
    """Splits the names in a host, such as `chessclub`, into known words."""

    def __init__(self, known: Iterable[str]) -> None:
        self._known = frozenset(known)
        lengths = defaultdict[str, set[int]](set)
        for word in self._known:
            if SHORTEST_PIECE <= len(word) <= LONGEST_PIECE:
                lengths[word[:SHORTEST_PIECE]].add(len(word))
        self._lengths = dict(lengths)  # of the words that begin with these letters

    def __call__(self, host: str) -> str:
        names = WORD.findall(host.rpartition(".")[0].removesuffix(".co").removesuffix(".ac"))
        return " ".join([name if name in self._known else self._split(name[:LONGEST_NAME]) for name in names])

    def _split(self, name: str) -> str:
        """Segment a name by dynamic programming, favouring long words, and return it followed by those words."""
        known, size = self._known, len(name)
        best: list[tuple[int, tuple[str, ...]]] = [(0, ())] * (size + 1)  # for the name from each letter on
        for start in range(size - SHORTEST_PIECE, -1, -1):
            choice = best[start + 1]
            for length in self._lengths.get(name[start : start + SHORTEST_PIECE], ()):
                if (end := start + length) <= size and name[start:end] in known:
                    choice = max(choice, (best[end][0] + length**2, (name[start:end], *best[end][1])))
            best[start] = choice
        pieces = best[0][1]
        return " ".join((name, *pieces)) if sum(map(len, pieces)) >= COVERED_SHARE * size else name


def url_parts(urls: pd.Series, host_words: HostWords) -> pd.DataFrame:
    """Return each URL's host, path and query, its `host_words`, and the `path_words` of its path and search."""
    parts = pd.DataFrame(list(map(split_address, urls.tolist())), urls.index, ["host", "path", "query"], dtype="str")
    words = parts["path"] + " " + on_distinct(parts["query"], lambda few: few.map(_searched).astype("str"))
    if (encoded := words.str.contains("%", regex=False)).any():
        words[encoded] = [unquote(text).lower() for text in words[encoded].tolist()]
    words = words.str.replace(OPAQUE_ID, " ", regex=True).str.replace(r"[^\pL\pM]+", " ", regex=True).str.strip()
    hosts = on_distinct(parts["host"], lambda few: few.map(host_words).astype("str"))
    return parts.assign(host_words=hosts, path_words=words)


def _searched(query: str) -> str:
    pairs = (pair.partition("=") for pair in query.split("&"))
    return " ".join(value for key, _, value in pairs if key in SEARCH_KEYS)
