"""Extracts the words of a URL, so that a page can be classified by its address."""

from collections.abc import Container, Iterable
from urllib.parse import unquote

from clickscape.pipeline.interests.classifier.listed_sites import split_address
from clickscape.pipeline.interests.classifier.words import WORD

SEARCH_KEYS = {"q", "query", "search", "search_query", "k", "s", "title"}  # other parameters hold ids and tracking
SHORTEST_PIECE, LONGEST_PIECE = 3, 14  # letters; shorter words turn up in any name by chance
LONGEST_NAME = 63  # letters, as the DNS allows
COVERED_SHARE = 0.7  # a name with fewer of its letters in known words only seems to contain them


def url_words(urls: Iterable[str], known: Container[str]) -> list[str]:
    """Return the words of each URL's host, path and search. Names such as `chessclub` are split into known words."""
    parts = [split_address(url) for url in urls]
    hosts = {host: _host_words(host, known) for host in {host for host, _, _ in parts}}
    return [f"{hosts[host]} {unquote(f'{path} {_searched(query)}')}" for host, path, query in parts]


def _searched(query: str) -> str:
    pairs = (pair.partition("=") for pair in query.split("&"))
    return " ".join(value for key, _, value in pairs if key in SEARCH_KEYS)


def _host_words(host: str, known: Container[str]) -> str:
    names = WORD.findall(host.rpartition(".")[0].removesuffix(".co").removesuffix(".ac"))
    return " ".join(name if name in known else _split(name[:LONGEST_NAME], known) for name in names)


def _split(name: str, known: Container[str]) -> str:
    """Segment a name by dynamic programming, favouring long known words, and return it followed by those words."""
    best: list[tuple[int, tuple[str, ...]]] = [(0, ())]
    for end in range(1, len(name) + 1):
        choice = best[-1]
        for start in range(max(0, end - LONGEST_PIECE), end - SHORTEST_PIECE + 1):
            if name[start:end] in known and (score := best[start][0] + (end - start) ** 2) > choice[0]:
                choice = score, (*best[start][1], name[start:end])
        best.append(choice)
    pieces = best[-1][1]
    return " ".join((name, *pieces)) if sum(map(len, pieces)) >= COVERED_SHARE * len(name) else name
