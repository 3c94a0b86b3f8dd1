"""Leave out the rows that are no events, and account for each."""

import numpy as np
import pandas as pd

from clickscape.pipeline.sources.scan import Rows
from clickscape.pipeline.sources.table import Skip, Table
from clickscape.pipeline.sources.times import UNREADABLE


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
            skips.append(Skip(reason, int(bad.sum()), table.place(int(bad.argmax()))))
        good &= ~bad
    if not good.all():
        rows = rows.take(good)
    return rows, [skip._replace(example=f"{table.name}, {skip.example}") for skip in skips]


def summarise(skips: list[Skip]) -> pd.DataFrame:
    """A row for each reason, the commonest first."""
    frame = pd.DataFrame(skips, columns=Skip._fields).astype({"reason": "str", "rows": "int64", "example": "str"})
    merged = frame.groupby("reason", as_index=False).agg({"rows": "sum", "example": "first"})
    return merged.sort_values("rows", ascending=False, kind="stable", ignore_index=True)
