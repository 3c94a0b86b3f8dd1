"""Turns a format's rows into the batches that are indexed, and counts every row that is left out."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from typing import TypeAlias

import pandas as pd

from clickscape.pipeline.errors import InputError
from clickscape.pipeline.interests.ontology.about import FORMAT, About

COLUMNS = ("url", "title", "description", "category")
Entry: TypeAlias = tuple[str, str, str, str]  # in the order of COLUMNS
Row: TypeAlias = Entry | str  # or the reason why it is no entry

OPTIONAL = ("Adult", "World", "Regional")  # World and Regional repeat the topics by language and by place
BATCH_ROWS = 20_000  # some 4 MB of descriptions, or 200 MB of whole pages
CONTROLS = dict.fromkeys([*range(32), 127], " ")
SURROGATE = re.compile("[\ud800-\udfff]")  # stands for a byte that is not UTF-8, in a dump or a folder's name


@dataclass(frozen=True)
class Selection:
    """Which part of an ontology to import."""

    branches: frozenset[str] = frozenset()  # those of OPTIONAL that are wanted
    depth: int | None = None  # levels below Top; a deeper entry moves up to its ancestor

    def __post_init__(self) -> None:
        if self.depth is not None and self.depth < 1:
            raise InputError(f"The depth must be 1 or more, not {self.depth}.")


class Entries:
    """Filters, batches and fingerprints the rows of one import. Its counts are complete once `batches` is exhausted."""

    def __init__(self, selection: Selection) -> None:
        self.skipped: Counter[str] = Counter()  # bad rows, by reason
        self.left_out: Counter[str] = Counter()  # good rows, by optional branch
        self.count = 0
        self._categories: set[str] = set()
        self._digest = hashlib.sha256(FORMAT.encode())
        self._selection = selection

    def batches(self, rows: Iterable[Row]) -> Iterator[pd.DataFrame]:
        """Yield tables of text with COLUMNS. A category is a full path such as `Top/Science/Math`."""
        kept = self._kept(rows)
        while batch := list(islice(kept, BATCH_ROWS)):
            self.count += len(batch)
            self._categories.update(entry[-1] for entry in batch)
            self._digest.update("\n".join([*map("\t".join, batch), ""]).encode())
            yield pd.DataFrame(batch, columns=COLUMNS, dtype="str")

    def about(self, name: str, credit: str, starter: bool = False) -> About:
        return About(self._digest.hexdigest()[:16], name, self.count, len(self._categories), credit, starter)

    def _kept(self, rows: Iterable[Row]) -> Iterator[Entry]:
        unwanted = set(OPTIONAL) - self._selection.branches
        for row in rows:
            if isinstance(row, str):
                self.skipped[row] += 1
                continue
            url, title, description, spelled = row
            branch, category = _branch_and_path(spelled, self._selection.depth)
            if not branch:
                self.skipped["no category"] += 1
            elif not (url or title or description):
                self.skipped["no URL or text"] += 1
            elif branch in unwanted:
                self.left_out[branch] += 1
            elif not (text := "".join(row)).isascii() and SURROGATE.search(text):
                self.skipped["bytes that are not UTF-8"] += 1
            else:
                yield url, title, description, category


@lru_cache(maxsize=1024)  # a category's entries come together
def _branch_and_path(spelled: str, depth: int | None) -> tuple[str, str]:
    """Return a category's top level in title case, and its full path. It may be spelled with or without `Top`."""
    plain = spelled if spelled.isprintable() else spelled.translate(CONTROLS)
    levels = [level for level in map(str.strip, plain.split("/")) if level]
    if levels and levels[0].lower() == "top":
        del levels[0]
    return levels[0].title() if levels else "", "/".join(["Top", *levels[:depth]])
