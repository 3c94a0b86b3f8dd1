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
        self._counts = Counter[str]()
        self._rows = defaultdict[str, list[int]](list)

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
            self._counts[reason] += len(bad)
            self._rows[reason] += (self._seen + bad[: LISTED_ROWS - len(self._rows[reason])]).tolist()
            good[bad] = False
        self._seen += len(good)
        return rows if good.all() else rows.take(good)

    def skips(self) -> list[Skip]:
        """After the last chunk, and while the table is open."""
        table = self._table
        skips = table.rejects()
        for reason, count in self._counts.items():
            if reason and count:
                places = _places(table, self._rows[reason])
                skips.append(Skip(reason, count, places[0], places))
        return [skip._replace(example=f"{table.name}, {skip.example}", file=table.name) for skip in skips]


def _places(table: Table, rows: list[int]) -> list[str]:
    """Finding a line takes a pass over the file, so those between two rows are counted, if each row took one."""
    first = table.place(rows[0])
    unit, _, number = first.rpartition(" ")
    if len(rows) > 1 and number.isdigit():
        counted = [f"{unit} {int(number) + row - rows[0]}" for row in rows]
        if counted[-1] == table.place(rows[-1]):
            return counted
    return [first, *map(by_number, rows[1:])]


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
