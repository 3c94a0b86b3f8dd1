"""Leave out the rows that are no events, and account for each."""

from collections.abc import Iterator
from itertools import chain, islice, repeat

import numpy as np
import pandas as pd

from clickscape.pipeline.sources.batches import SKIPPED_ROW_COLUMNS
from clickscape.pipeline.sources.scan import Rows
from clickscape.pipeline.sources.table import Skip, Table, by_number
from clickscape.pipeline.sources.times import UNREADABLE

LISTED_ROWS = 100_000  # more than anyone corrects by hand; the counts are not capped


def drop_bad_rows(table: Table, rows: Rows, blank: np.ndarray) -> tuple[Rows, list[Skip]]:
    """The good rows. A bad one counts under its first fault."""
    faults = {
        table.blank_reason: blank,
        "no visitor": rows.actors["visitor"].equals("")[rows.actor],
        "unreadable time": rows.time == UNREADABLE,
        "no event or URL": np.all([rows.events[role].equals("") for role in ("event", "name", "url")], axis=0)[
            rows.event
        ],
    }
    skips, good = table.rejects(), np.ones(len(blank), bool)
    for reason, fault in faults.items():
        bad = fault & good
        if reason and bad.any():
            places = _places(table, np.flatnonzero(bad)[:LISTED_ROWS].tolist())
            skips.append(Skip(reason, int(bad.sum()), places[0], places))
        good &= ~bad
    if not good.all():
        rows = rows.take(good)
    return rows, [skip._replace(example=f"{table.name}, {skip.example}", file=table.name) for skip in skips]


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
