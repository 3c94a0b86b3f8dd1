"""Where a group's sessions start, go and end."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from clickscape.pipeline.lexicon.build import Lexicon
from clickscape.pipeline.log.events import EventLog

STOPS_A_STEP = 5
OTHER, LEFT = "Other", "Left"


@dataclass(frozen=True, eq=False)
class Journeys:
    sessions: int
    flows: pd.DataFrame  # step (of the source, from 0), source, target, sessions
    entries: pd.Series  # the share of sessions, by page, largest first
    exits: pd.Series


def journeys(log: EventLog, lexicon: Lexicon, rows: np.ndarray, steps: int) -> Journeys:
    """A stop is a page; on a site of one page, or none, it is an event. Rows past the log's own are left out."""
    own = log.of(rows[rows < len(log.visitors)])
    by_page = (~lexicon.places["folder"]).sum() > 1
    names = (lexicon.places["name"] if by_page else lexicon.actions["deed"]).to_numpy(object)
    stop, session = (lexicon.page_of if by_page else lexicon.action_of)[own.code], np.cumsum(own.opens_session)
    stop, session = stop[stop >= 0], session[stop >= 0]
    moved = (np.diff(stop, prepend=-1) != 0) | (np.diff(session, prepend=0) != 0)
    stop, session = stop[moved], session[moved]
    starts = np.flatnonzero(np.diff(session, prepend=0))
    ends = np.append(starts[1:], len(stop))[: len(starts)]
    columns = []
    for step in range(steps):
        going = starts + step < ends
        column = np.full(len(starts), None)
        column[starts + step == ends] = LEFT
        column[going] = _commonest(stop[starts[going] + step], names, lexicon.places if by_page else None)
        columns.append(column)
    flows = pd.concat(
        pd.DataFrame({"step": step, "source": columns[step], "target": columns[step + 1]}) for step in range(steps - 1)
    )
    return Journeys(
        len(starts),
        flows.dropna().value_counts().rename("sessions").reset_index(),
        *(pd.Series(names[stop[where]], dtype="str").value_counts(normalize=True) for where in (starts, ends - 1)),
    )


def _commonest(stops: np.ndarray, names: np.ndarray, places: pd.DataFrame | None) -> np.ndarray:
    """Each stop's name if it is among the commonest. Lesser pages are pooled by section, and the rest as one."""
    labels = names.copy()
    counts = np.bincount(stops, minlength=len(names))
    if places is not None:
        section = places.iloc[places["section"]]
        lesser = (counts < 0.06 * len(stops)) & section["folder"].to_numpy()
        labels[lesser] = (section["topic"] + " pages").to_numpy(object)[lesser]
    kept = pd.Series(counts).groupby(labels).sum().nlargest(STOPS_A_STEP).index
    return np.where(pd.Index(labels).isin(kept), labels, OTHER)[stops]
