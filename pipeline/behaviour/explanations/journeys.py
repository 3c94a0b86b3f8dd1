"""Where a group's sessions start, go and end."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from clickscape.pipeline.behaviour.lexicon.build import Lexicon
from clickscape.pipeline.ingest.log.events import EventLog

STOPS_A_STEP = 5
OTHER, LEFT = "Other", "Left"
BEYOND_CHANCE = 3.0  # standard errors; two would let one of a site's many pages through by luck
FEWEST_EXITS = 5  # with fewer, a standard error means little


@dataclass(frozen=True, eq=False)
class Journeys:
    sessions: int
    flows: pd.DataFrame  # step (of the source, from 0), source, target, sessions
    entries: pd.DataFrame  # stop, share (of the sessions that begin there), the largest first
    exits: pd.DataFrame  # the same for where they end


def journeys(log: EventLog, lexicon: Lexicon, rows: np.ndarray, steps: int) -> Journeys:
    """The first `steps` stops of the sessions of the visitors in `rows`. Rows that the log lacks are left out."""
    names, stop, starts, ends = _walks(log, lexicon, rows)
    places = lexicon.places if _by_page(lexicon) else None
    columns = []
    for step in range(steps):
        going = starts + step < ends
        column = np.full(len(starts), None)
        column[starts + step == ends] = LEFT
        column[going] = _commonest(stop[starts[going] + step], names, places)
        columns.append(column)
    flows = pd.concat(
        pd.DataFrame({"step": step, "source": columns[step], "target": columns[step + 1]}) for step in range(steps - 1)
    )
    return Journeys(
        len(starts),
        flows.dropna().value_counts().rename("sessions").reset_index(),
        *(_shares(names[stop[where]]) for where in (starts, ends - 1)),
    )


def drop_offs(log: EventLog, lexicon: Lexicon, rows: np.ndarray) -> pd.DataFrame:
    """The stops that end more sessions than the group's usual rate would, beyond chance, the costliest first.

    Columns: stop, here (the share of arrivals there that leave), elsewhere (the same over the other stops).
    Ranking by exits alone would only list the busiest pages.
    """
    names, stop, _, ends = _walks(log, lexicon, rows)
    counts = {"arrivals": stop, "exits": stop[ends - 1]}
    table = pd.DataFrame({name: np.bincount(stops, minlength=len(names)) for name, stops in counts.items()})
    table = table.assign(stop=names)[table["arrivals"] > 0].groupby("stop", as_index=False).sum()
    table = table[(table["exits"] >= FEWEST_EXITS) & (table["arrivals"] < len(stop))]
    arrivals, exits, usual = table["arrivals"], table["exits"], len(ends) / max(len(stop), 1)
    lost, error = exits - usual * arrivals, np.sqrt(usual * (1 - usual) * arrivals * (1 - arrivals / len(stop)))
    table = table.assign(lost=lost, here=exits / arrivals, elsewhere=(len(ends) - exits) / (len(stop) - arrivals))
    table = table[lost > BEYOND_CHANCE * error].sort_values("lost", ascending=False, kind="stable")
    return table[["stop", "here", "elsewhere"]]


def stop_names(lexicon: Lexicon) -> list[str]:
    """All that a stop of a journey can be called."""
    return [*_names(lexicon), *(lexicon.places["topic"] + " pages"), OTHER, LEFT]


def _names(lexicon: Lexicon) -> np.ndarray:
    names = (lexicon.places["name"] if _by_page(lexicon) else lexicon.actions["deed"]).to_numpy(object)
    return np.where(pd.Index(names).isin([OTHER, LEFT]), "“" + names + "”", names)  # a page may be called so too


def _shares(stops: np.ndarray) -> pd.DataFrame:
    return pd.Series(stops, dtype="str", name="stop").value_counts(normalize=True).reset_index(name="share")


def _by_page(lexicon: Lexicon) -> bool:
    """A stop is a page; on a site of one page, or none, it is an event."""
    return bool((~lexicon.places["folder"]).sum() > 1)


def _walks(log: EventLog, lexicon: Lexicon, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """The stops' names, every session's stops in one array without reloads, and where each starts and ends in it."""
    own, by_page = log.of(rows[rows < len(log.visitors)]), _by_page(lexicon)
    stop, session = (lexicon.page_of if by_page else lexicon.action_of)[own.code], np.cumsum(own.opens_session)
    stop, session = stop[stop >= 0], session[stop >= 0]
    moved = (np.diff(stop, prepend=-1) != 0) | (np.diff(session, prepend=0) != 0)
    stop, session = stop[moved], session[moved]
    starts = np.flatnonzero(np.diff(session, prepend=0))
    return _names(lexicon), stop, starts, np.append(starts[1:], len(stop))[: len(starts)]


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
