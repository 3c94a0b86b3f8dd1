"""Columns that describe a visitor rather than an event."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from clickscape.pipeline.engine.texts import Columns, Texts
from clickscape.pipeline.ingest.columns.traffic import is_traffic, with_rare_folded
from clickscape.pipeline.privacy.scrubber import scrub_text
from clickscape.pipeline.privacy.typed import may_be_typed

MOST_VALUES = 30  # more colours than this cannot be told apart on the map
STEADY_SHARE = 0.5  # of visitors who keep one value; low, because logging in or converting changes it for many
NO_VALUES = pd.Series([], dtype="str")


def could_be_attribute(values: pd.Series) -> bool:
    """Whether a column's first rows have few enough distinct values for an attribute."""
    return len({*_spelled_alike(values.drop_duplicates().str.strip())} - {""}) <= MOST_VALUES


@dataclass(frozen=True, eq=False)
class Candidate:
    """What one batch shows of a column. Both series are by visitor's row, for those who have a value."""

    last: pd.Series  # known value, or the first of a traffic source; left empty where there are too many values
    last_untyped: pd.Series  # the same without what was typed, for a column that the user picked
    values: set[str]  # up to one more than MOST_VALUES
    only_typing: bool  # whether no other event has a value
    looks_typed: bool
    changing: int  # visitors whose value changes
    repeating: int  # visitors with several values on record; or every column would be steady where most bounce


def candidates(
    columns: Columns, row: np.ndarray, owner: np.ndarray, typing: np.ndarray, picked: bool = False
) -> dict[str, Candidate]:
    """Event i, in the log's order, is row `row[i]` of `columns`."""
    starts = np.flatnonzero(np.concatenate([[True], (row[1:] != row[:-1]) | (owner[1:] != owner[:-1])]))
    lengths, only_typing = np.diff(starts, append=len(row)), np.logical_and.reduceat(typing, starts)
    return {
        name: _candidate(
            name, column.map(_spelled_alike).take(row[starts]), owner[starts], lengths, only_typing, picked
        )
        for name, column in columns.items()
    }


def choose_attributes(batches: Sequence[dict[str, Candidate]], picked: bool = False) -> dict[str, list[pd.Series]]:
    """For each attribute, each batch's last known values. `picked` columns are all kept, less what was typed."""
    chosen = {}
    for name in sorted(batches[0]):
        found = [batch[name] for batch in batches]
        typed = all(each.only_typing for each in found) or any(each.looks_typed for each in found)
        if is_traffic(name):
            first = with_rare_folded([each.last for each in found], MOST_VALUES)
            if picked or (not typed and pd.concat(first).nunique() > 1):
                chosen[name] = first
        elif picked or (not typed and _describes_visitors(found)):
            chosen[name] = [each.last_untyped if typed else each.last for each in found]
    return chosen


def _candidate(
    name: str, column: Texts, owner: np.ndarray, lengths: np.ndarray, only_typing: np.ndarray, picked: bool
) -> Candidate:
    """The arrays have an item for each run of events with the same values."""
    known = ~column.equals("")
    column, owner, lengths, only_typing = column.take(known).compact(), owner[known], lengths[known], only_typing[known]
    if is_traffic(name):
        first = np.flatnonzero(np.diff(owner[~only_typing], prepend=-1) != 0)
        touch = column.take(~only_typing).take(first).compact().map(scrub_text).expand()
        return Candidate(touch.set_axis(owner[~only_typing][first]), NO_VALUES, set(), not len(first), False, 0, 0)
    running = picked or len(column.values) <= MOST_VALUES
    return Candidate(
        last=_last(column, owner) if running else NO_VALUES,
        last_untyped=_last(column.map(scrub_text).take(~only_typing), owner[~only_typing]) if picked else NO_VALUES,
        values=set(column.values.head(MOST_VALUES + 1)),
        only_typing=bool(only_typing.all()),
        looks_typed=running and may_be_typed(name, column.values),
        changing=len(np.unique(owner[1:][(np.diff(column.code) != 0) & (np.diff(owner) == 0)])),
        repeating=int(np.count_nonzero(np.bincount(owner, lengths) > 1)),
    )


def _last(column: Texts, owner: np.ndarray) -> pd.Series:
    last = np.diff(owner, append=-1) != 0
    return column.take(last).expand().set_axis(owner[last])


def _describes_visitors(found: list[Candidate]) -> bool:
    values = {value for each in found for value in each.values}
    changing, repeating = sum(each.changing for each in found), sum(each.repeating for each in found)
    return 2 <= len(values) <= MOST_VALUES and changing <= (1 - STEADY_SHARE) * repeating


def _spelled_alike(values: pd.Series) -> pd.Series:
    """Booleans and whole numbers as they are in every format."""
    lower = values.str.lower()
    return values.where(~lower.isin(["true", "false"]), lower).str.replace(r"^(-?\d+)\.0$", r"\1", regex=True)
