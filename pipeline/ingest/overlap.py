"""Find the events that several files have in common, so that each is counted once."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from clickscape.pipeline.ingest.log.events import DETAILS

DESCRIPTIVE = ["title", *DETAILS]  # one export may have these where another lacks them


class Distinct(NamedTuple):
    kept: np.ndarray  # (events,) bool: false for each copy of an event of an earlier file
    catalog: pd.DataFrame  # in order of first appearance in `code`
    code: np.ndarray  # (kept events,) int32


def without_overlap(
    catalog: pd.DataFrame, code: np.ndarray, owner: np.ndarray, time: np.ndarray, file: np.ndarray
) -> Distinct:
    """Keep the first copy of each event, with the details that any copy has. Repeats within one file all stay.

    The arrays have an item for each event, ordered by visitor (`owner`), then by time, and then by `file`.
    """
    kept = np.ones(len(code), bool)
    tied = (owner[1:] == owner[:-1]) & (time[1:] == time[:-1])
    across_files = tied & (file[1:] != file[:-1])
    if not across_files.any():
        return Distinct(kept, catalog, code)
    moment = np.concatenate([[0], np.cumsum(~tied)])  # a number for each visitor and time
    at = np.flatnonzero(np.isin(moment, moment[1:][across_files]))
    event = _identities(catalog, code[at], moment[at], file[at], timed=bool(time.any()))
    kept[at] = ~pd.Index(event).duplicated()
    described = _described(catalog, code[at], event)
    both = pd.concat([catalog, described], ignore_index=True)
    code = code.copy()
    code[at[kept[at]]] = len(catalog) + np.arange(len(described))
    return Distinct(kept, *compacted(both, code[kept]))


def compacted(catalog: pd.DataFrame, code: np.ndarray) -> tuple[pd.DataFrame, np.ndarray]:
    """The catalog with each event once, in order of first appearance, and `code` renumbered to its rows."""
    row = _numbered(catalog)
    code, used = pd.factorize(row[code])
    return catalog.iloc[np.unique(row, return_index=True)[1][used]].reset_index(drop=True), code.astype(np.int32)


def _identities(
    catalog: pd.DataFrame, code: np.ndarray, moment: np.ndarray, file: np.ndarray, timed: bool
) -> np.ndarray:
    """A number for each event, in order of first appearance, that its copies in other files share."""
    # Typed text is hashed under a new key in each read, so it cannot tell events apart.
    plain = catalog.drop(columns=DESCRIPTIVE).assign(value=catalog["value"].mask(catalog["type"] == "text", ""))
    events = pd.DataFrame({"moment": moment, "kind": _numbered(plain)[code]})
    # A tracker that sends in batches gives views of different items the same time.
    item = pd.Series(pd.factorize(catalog["item"].mask(catalog["item"] == ""))[0][code])
    events["item"] = item.where(item.groupby(_numbered(events)).transform("min") >= 0, -1)
    events["nth"] = events.groupby([*events, file], sort=False).cumcount()
    if not timed:
        events["apart"] = np.where(_is_repeated_whole(_numbered(events), moment, file), -1, file)
    return _numbered(events)


def _is_repeated_whole(event: np.ndarray, visitor: np.ndarray, file: np.ndarray) -> np.ndarray:
    """Without times, like events prove little: a visitor's overlap only if all of theirs in some file do."""
    shared = pd.Series(pd.Index(event).duplicated(keep=False))
    return shared.groupby([visitor, file]).transform("all").groupby(visitor).transform("any").to_numpy()


def _described(catalog: pd.DataFrame, code: np.ndarray, event: np.ndarray) -> pd.DataFrame:
    """A catalog row for each number in `event`: that of its first copy, with the gaps filled from the others."""
    described = catalog.take(code[np.unique(event, return_index=True)[1]]).reset_index(drop=True)
    for name in DESCRIPTIVE:
        filled = np.flatnonzero((catalog[name] != "").to_numpy()[code])
        events, first = np.unique(event[filled], return_index=True)
        described.loc[events, name] = catalog[name].array.take(code[filled[first]])
    return described


def _numbered(table: pd.DataFrame) -> np.ndarray:
    return table.groupby(list(table), sort=False).ngroup().to_numpy()
