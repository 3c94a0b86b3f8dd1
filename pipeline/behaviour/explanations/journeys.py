"""Where a group's sessions start, go and end."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from clickscape.pipeline.behaviour.lexicon.build import Lexicon
from clickscape.pipeline.behaviour.lexicon.plain import in_plain_words
from clickscape.pipeline.engine.arrays import ragged
from clickscape.pipeline.ingest.log.events import EventLog

STOPS_A_STEP, MOST_STOPS = 5, 7  # more are drawn only while the rest outweigh the commonest
LEAST_SHARE = 0.01  # of the sessions; a smaller stop would be a hairline under its name
OWN_SHARE = 0.06  # of a step's sessions; a page with fewer is pooled with its section
OTHER, LESS_COMMON, RARE, LEFT = "Other", "Less common", "Rare", "Left"
UNNAMED = (OTHER, LESS_COMMON, RARE, LEFT)  # the stops that are no one page or section, in the order of drawing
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
    names, stop, starts, ends, _ = _walks(log, lexicon, rows)
    places = lexicon.places if _by_page(lexicon) else None
    reached = [_by_section(stop[starts[starts + step < ends] + step], names, places) for step in range(steps)]
    largest = max(each.value_counts().max() if len(each) else 0 for each in reached)
    columns = []
    for step, stops in enumerate(reached):
        column = np.full(len(starts), None)
        column[starts + step == ends] = LEFT
        column[starts + step < ends] = _commonest(stops, LEAST_SHARE * len(starts), largest)
        columns.append(column)
    flows = pd.concat(
        pd.DataFrame({"step": step, "source": columns[step], "target": columns[step + 1]}) for step in range(steps - 1)
    )
    return Journeys(
        len(starts),
        flows.dropna().value_counts().rename("sessions").reset_index(),
        *(_shares(names[stop[where]]) for where in (starts, ends - 1)),
    )


def drop_offs(log: EventLog, lexicon: Lexicon, rows: np.ndarray, happy: np.ndarray) -> pd.DataFrame:
    """The stops that end more sessions than the group's usual rate would, beyond chance, the costliest first.

    Columns: stop, here (the share of arrivals there that leave), elsewhere (the same over the other stops).
    Ranking by exits alone would only list the busiest pages. The end of a session whose events are `happy` is no exit.
    """
    names, stop, _, ends, at = _walks(log, lexicon, rows)
    ends = ends[~happy[at[ends - 1]]]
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
    return [*_names(lexicon), *_section_names(lexicon.places), *UNNAMED]


def _names(lexicon: Lexicon) -> np.ndarray:
    names = (lexicon.places["name"] if _by_page(lexicon) else in_plain_words(lexicon).actions["deed"]).to_numpy(object)
    pools = [*UNNAMED, *_section_names(lexicon.places[lexicon.places["folder"]])]
    return np.where(pd.Index(names).isin(pools), "“" + names + "”", names)  # a page may be called so too


def _section_names(places: pd.DataFrame) -> np.ndarray:
    return (places["topic"] + " pages").to_numpy(object)


def _shares(stops: np.ndarray) -> pd.DataFrame:
    return pd.Series(stops, dtype="str", name="stop").value_counts(normalize=True).reset_index(name="share")


def _by_page(lexicon: Lexicon) -> bool:
    """A stop is a page; on a site of one page, or none, it is an event."""
    return bool((~lexicon.places["folder"]).sum() > 1)


def _walks(log: EventLog, lexicon: Lexicon, rows: np.ndarray) -> tuple[np.ndarray, ...]:
    """The stops' names, all sessions' stops without reloads, each session's start and end, and each stop's event."""
    at = ragged(log.offsets, rows[rows < len(log.visitors)])[0]
    stop = (lexicon.page_of if _by_page(lexicon) else lexicon.action_of)[log.code[at]]
    session = np.cumsum(log.opens_session[at])
    at, stop, session = at[stop >= 0], stop[stop >= 0], session[stop >= 0]
    moved = (np.diff(stop, prepend=-1) != 0) | (np.diff(session, prepend=0) != 0)
    at, stop, session = at[moved], stop[moved], session[moved]
    starts = np.flatnonzero(np.diff(session, prepend=0))
    return _names(lexicon), stop, starts, np.append(starts[1:], len(stop))[: len(starts)], at


def _by_section(stops: np.ndarray, names: np.ndarray, places: pd.DataFrame | None) -> pd.Series:
    """The name of each of one step's stops, or that of its section if it is a lesser page."""
    labels = names.copy()
    if places is not None:
        section = places.iloc[places["section"]]
        lesser = (np.bincount(stops, minlength=len(names)) < OWN_SHARE * len(stops)) & section["folder"].to_numpy()
        labels[lesser] = _section_names(section)[lesser]
    return pd.Series(labels[stops], dtype=object)


def _commonest(stops: pd.Series, least: float, largest: int) -> np.ndarray:
    """One step's stops, with all but the commonest pooled. One with fewer than `least` sessions is always pooled.

    A pool that would outweigh the `largest` named stop of any step is divided at its median session.
    """
    sizes = stops.value_counts()
    rest = len(stops) - sizes.cumsum().to_numpy()
    count = np.clip(1 + np.count_nonzero(rest >= max(sizes, default=0)), STOPS_A_STEP, MOST_STOPS)
    pooled = sizes.iloc[min(count, max(1, np.count_nonzero(sizes >= least))) :]
    pools = np.full(len(pooled), OTHER, object)
    if pooled.sum() >= largest:
        pools = np.where(pooled.cumsum() - pooled / 2 < pooled.sum() / 2, LESS_COMMON, RARE)
    return np.where(stops.isin(pooled.index), stops.map(pd.Series(pools, pooled.index, object)), stops)
