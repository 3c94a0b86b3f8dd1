"""Columns that describe a visitor rather than an event."""

import numpy as np
import pandas as pd

from clickscape.pipeline.sources.privacy import may_be_typed, safe
from clickscape.pipeline.sources.texts import Columns, Texts

MOST_VALUES = 30  # more colours than this cannot be told apart on the map
STEADY_SHARE = 0.5  # of visitors who keep one value; low, because logging in or converting changes it for many


def could_be_attribute(values: pd.Series) -> bool:
    """Whether these first values of a column leave it in the running."""
    return len({*_spelled_alike(values.drop_duplicates().str.strip())} - {""}) <= MOST_VALUES


def build_attributes(
    columns: Columns, row: np.ndarray, owner: np.ndarray, typing: np.ndarray, picked: bool = False
) -> pd.DataFrame:
    """Each visitor's last known values. Event i, in the log's order, is row `row[i]` of `columns`.

    Columns that the user has `picked` are all kept, less what was typed.
    """
    starts = np.flatnonzero(np.diff(row, prepend=-1) | np.diff(owner, prepend=-1))
    lengths, only_typing = np.diff(starts, append=len(row)), np.logical_and.reduceat(typing, starts)
    row, owner = row[starts], owner[starts]
    attributes = pd.DataFrame(index=pd.RangeIndex(owner[-1] + 1))
    for name in sorted(columns):
        column = columns[name].map(_spelled_alike).take(row)
        known = ~column.equals("")
        typed = only_typing[known].all() or may_be_typed(name, column.take(known).compact().values)
        if picked and typed:
            column, known = column.map(safe), known & ~only_typing
        column = column.take(known).compact()
        if picked or (not typed and _describes_visitors(column, owner[known], lengths[known])):
            last = np.diff(owner[known], append=-1) != 0
            attributes[name] = column.take(last).expand().set_axis(owner[known][last])
    return attributes.fillna("")


def _describes_visitors(column: Texts, owner: np.ndarray, lengths: np.ndarray) -> bool:
    return 2 <= len(column.values) <= MOST_VALUES and _is_steady(column.code, owner, lengths)


def _spelled_alike(values: pd.Series) -> pd.Series:
    """Booleans and whole numbers as they are in every format."""
    lower = values.str.lower()
    return values.where(~lower.isin(["true", "false"]), lower).str.replace(r"^(-?\d+)\.0$", r"\1", regex=True)


def _is_steady(value: np.ndarray, owner: np.ndarray, lengths: np.ndarray) -> bool:
    """Visitors with one value on record are left out, or every column would be steady where most of them bounce."""
    changed = np.unique(owner[1:][(np.diff(value) != 0) & (np.diff(owner) == 0)])
    return len(changed) <= (1 - STEADY_SHARE) * int(np.count_nonzero(np.bincount(owner, lengths) > 1))
