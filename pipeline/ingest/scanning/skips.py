"""Leave out the rows that are no events, and account for each."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import chain, islice, repeat

import numpy as np
import pandas as pd

from clickscape.pipeline.ingest.columns.times import UNREADABLE
from clickscape.pipeline.ingest.log.batches import SKIPPED_ROW_COLUMNS
from clickscape.pipeline.ingest.scanning.scan import Rows
from clickscape.pipeline.ingest.table import Skip, Table, by_number

LISTED_ROWS = 100_000  # more than anyone corrects by hand; the counts are not capped


class Faults:
    """The bad rows of one table, chunk after chunk. A row counts under its first fault."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self._seen = 0
        self._counts = Counter[tuple[int, str]]()  # by file and reason
        self._rows = defaultdict[tuple[int, str], list[int]](list)
        self._listed = Counter[str]()

    def without(self, rows: Rows, blank: np.ndarray) -> Rows:
        """The good rows of the next chunk."""
        nameless = np.all([rows.events[role].equals("") for role in ("event", "name", "url", "item")], axis=0)
        faults = {
            self._table.blank_reason: blank,
            "no visitor": rows.actors["visitor"].equals("").take(rows.actor),
            "unreadable time": rows.time == UNREADABLE,
            "no event or URL": nameless.take(rows.event),
        }
        good = np.ones(len(blank), bool)
        for reason, fault in faults.items():
            bad = np.flatnonzero(fault & good)
            self._count(reason, self._seen + bad)
            good[bad] = False
        self._seen += len(good)
        return rows if good.all() else rows.take(good)

    def skips(self) -> list[Skip]:
        """After the last chunk, and while the table is open."""
        table = self._table
        skips = table.rejects()
        for (file, reason), count in self._counts.items():
            if reason:
                places = _places(table, self._rows[file, reason])
                skips.append(Skip(reason, count, places[0], places, table.members.names[file]))
        named = (skip._replace(file=skip.file or table.name) for skip in skips)
        return [skip._replace(example=f"{skip.file}, {skip.example}") for skip in named]

    def _count(self, reason: str, rows: np.ndarray) -> None:
        """Each file's first bad row is listed, and the others while there is room."""
        files, firsts = np.unique(self._table.members.file_of(rows), return_index=True)
        for file, own in zip(files.tolist(), np.split(rows, firsts[1:]), strict=False):
            listed = own[: max(LISTED_ROWS - self._listed[reason], int(not self._counts[file, reason]))]
            self._counts[file, reason] += len(own)
            self._rows[file, reason] += listed.tolist()
            self._listed[reason] += len(listed)


def _places(table: Table, rows: list[int]) -> list[str]:
    """Finding a line takes a pass over the file, so those between two rows are counted, if each row took one."""
    first = table.place(rows[0])
    unit, _, number = first.rpartition(" ")
    if len(rows) > 1 and number.isdigit():
        counted = [f"{unit} {int(number) + row - rows[0]}" for row in rows]
        if counted[-1] == table.place(rows[-1]):
            return counted
    start = int(table.members.starts[table.members.file_of(rows[0])])
    return [first, *(by_number(row - start) for row in rows[1:])]


def list_rows(skips: list[Skip]) -> pd.DataFrame:
    """A row for each skipped row. The rarest reasons come first, so that the cap does not hide them."""
    rows = chain.from_iterable(map(_each_row, sorted(skips, key=lambda skip: skip.rows)))
    return pd.DataFrame(list(islice(rows, LISTED_ROWS)), columns=SKIPPED_ROW_COLUMNS, dtype="str")


def _each_row(skip: Skip) -> Iterator[tuple[str, str, str]]:
    known = skip.places or [skip.example.removeprefix(f"{skip.file}, ")]
    for place in islice(chain(known, repeat(f"after {known[-1]}")), skip.rows):
        yield skip.file, place, skip.reason


def summarise(skips: list[Skip]) -> pd.DataFrame:
    """A row for each reason, the commonest first."""
    frame = pd.DataFrame(skips, columns=Skip._fields).astype({"reason": "str", "rows": "int64", "example": "str"})
    merged = frame.groupby("reason", as_index=False).agg({"rows": "sum", "example": "first"})
    return merged.sort_values("rows", ascending=False, kind="stable", ignore_index=True)
