"""Columns that describe a visitor rather than an event."""

import numpy as np
import pandas as pd

from clickscape.pipeline.sources.privacy import may_be_typed

MOST_VALUES = 30  # more colours than this cannot be told apart on the map
STEADY_SHARE = 0.5  # of visitors who keep one value; low, because logging in or converting changes it for many
SPELLINGS = 4  # of one value at most, before they are merged: true, True, TRUE and padded


def could_be_attribute(values: pd.Series) -> bool:
    """Whether these first values of a column leave it in the running."""
    return values.nunique() <= MOST_VALUES + SPELLINGS


def build_attributes(columns: pd.DataFrame, row: np.ndarray, owner: np.ndarray, typing: np.ndarray) -> pd.DataFrame:
    """Each visitor's last known values. Event i, in the log's order, has the values `columns.iloc[row[i]]`."""
    starts = np.flatnonzero(np.diff(row, prepend=-1))
    lengths, only_typing = np.diff(starts, append=len(row)), np.logical_and.reduceat(typing, starts)
    row, owner = row[starts], owner[starts]
    attributes = pd.DataFrame(index=pd.RangeIndex(owner[-1] + 1))
    for name in sorted(columns):
        if not could_be_attribute(columns[name]):
            continue
        code, values = _coded(columns[name])
        known = (values != "").to_numpy()[code[row]]
        run = code[row][known]
        if not 2 <= len(np.unique(run)) <= MOST_VALUES or only_typing[known].all() or may_be_typed(name, values):
            continue
        if _is_steady(run, owner[known], lengths[known]):
            last = np.diff(owner[known], append=-1) != 0
            attributes[name] = values.take(run[last]).set_axis(owner[known][last])
    return attributes.fillna("")


def _coded(column: pd.Series) -> tuple[np.ndarray, pd.Series]:
    """A column's codes and values, with booleans and whole numbers spelled alike in every format."""
    code, spelled = pd.factorize(column)
    lower = spelled.str.lower()
    merged, values = pd.factorize(
        spelled.where(~lower.isin(["true", "false"]), lower).str.replace(r"^(-?\d+)\.0$", r"\1", regex=True)
    )
    return merged[code], pd.Series(values)


def _is_steady(value: np.ndarray, owner: np.ndarray, lengths: np.ndarray) -> bool:
    """Visitors with one value on record are left out, or every column would be steady where most of them bounce."""
    changed = np.unique(owner[1:][(np.diff(value) != 0) & (np.diff(owner) == 0)])
    return len(changed) <= (1 - STEADY_SHARE) * np.count_nonzero(np.bincount(owner, lengths) > 1)
