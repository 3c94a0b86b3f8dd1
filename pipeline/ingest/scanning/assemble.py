"""Put the rows that all files have of some visitors in order, as one batch."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from clickscape.pipeline.engine.arrays import in_order, ragged
from clickscape.pipeline.engine.texts import Columns, Texts, row_keys
from clickscape.pipeline.ingest.columns.attributes import Candidate, candidates
from clickscape.pipeline.ingest.columns.roles import fold
from clickscape.pipeline.ingest.log.events import SECOND, EventLog
from clickscape.pipeline.ingest.overlap import without_overlap
from clickscape.pipeline.ingest.scanning.catalog import build_catalog
from clickscape.pipeline.ingest.scanning.scan import Rows
from clickscape.pipeline.privacy.typed import Typing

IDLE = 15 * 60 * SECOND  # the paper's end of a session


def without_times(rows: Rows) -> Rows:
    """Rows whose `time` is only an order, put in that order and all at time 0. An order may restart in each session."""
    session = pd.factorize(row_keys({role: rows.actors[role] for role in ("visitor", "session", "file")})[rows.actor])[
        0
    ]
    start = pd.Series(rows.time).groupby(session).transform("min")
    return replace(rows.take(np.lexsort((rows.time, session, start, rows.file_numbers))), time=np.zeros_like(rows.time))


class Assembled(NamedTuple):
    log: EventLog  # with no attributes yet, as the other batches have a say too
    candidates: dict[str, Candidate]  # the columns that may become them
    repeats: np.ndarray  # (files,) how many events of each were left out, as an earlier file has them


def assemble(parts: list[Rows], files: list[int], typing: Typing, picked: bool = False) -> Assembled:
    """Make one batch of the rows of each table. `files` says how many each table is made of."""
    rows = _joined(parts)
    visitor = rows.actors["visitor"].take(rows.actor).compact().sorted()
    if len((tie := rows.actors["tie"]).values) > 1:
        order = np.lexsort((tie.sorted().code.take(rows.actor), rows.time, visitor.code))
    else:
        order = by_visitor_and_time(visitor.code, rows.time)
    rows, visitors, owner = rows.take(order), visitor.values, visitor.code[order]
    catalog, code = build_catalog(rows.events, rows.event, typing)
    found = candidates(rows.attributes, rows.actor, owner, (catalog["type"] == "text").to_numpy().take(code), picked)
    repeats = np.zeros(sum(files), np.int64)
    if len(repeats) > 1:
        firsts = np.cumsum([0, *files[:-1]], dtype=np.int32)
        file = np.concatenate([part.file_numbers + first for part, first in zip(parts, firsts, strict=True)])[order]
        kept, catalog, code = without_overlap(catalog, code, owner, rows.time, file)
        rows, owner, repeats = rows.take(kept), owner[kept], np.bincount(file[~kept], minlength=len(repeats))
    log = EventLog(
        visitors=visitors,
        attributes=pd.DataFrame(index=visitors.index),
        catalog=catalog,
        offsets=np.searchsorted(owner, np.arange(len(visitors) + 1, dtype=np.int32)),
        code=code,
        time=rows.time,
        opens_session=_opens_session(rows, owner),
    )
    return Assembled(log, found, repeats)


def stable_order(key: np.ndarray) -> np.ndarray:
    """`in_order` for keys that come in runs, which move as one."""
    offsets = np.flatnonzero(np.concatenate([[True], key[1:] != key[:-1], [True]]))
    return ragged(offsets, in_order(key[offsets[:-1]]))[0]


def by_visitor_and_time(owner: np.ndarray, time: np.ndarray) -> np.ndarray:
    """The order of events by visitor and then by time. Ties stay as they are."""
    order = stable_order(owner)
    owner, time = owner[order], time[order]
    if not ((time[1:] < time[:-1]) & (owner[1:] == owner[:-1])).any():
        return order
    # Complex numbers sort by two keys in one pass that gains from the order already there, unlike `lexsort`.
    key = np.empty(len(owner), np.complex128)
    key.real, key.imag = owner, time  # exact, as times are under 2**53
    return order[np.argsort(key, kind="stable")]


def _joined(parts: list[Rows]) -> Rows:
    """The files' rows end to end."""
    if len(parts) == 1:
        return parts[0]
    actors = [len(part.actors["visitor"].code) for part in parts]
    events = [len(part.events["event"].code) for part in parts]
    first_actors, first_events = (np.cumsum([0, *counts[:-1]], dtype=np.int32) for counts in (actors, events))
    return Rows(
        actors=_stacked([part.actors for part in parts], actors),
        attributes=_stacked([part.attributes for part in parts], actors),
        events=_stacked([part.events for part in parts], events),
        actor=np.concatenate([part.actor + first for part, first in zip(parts, first_actors, strict=True)]),
        event=np.concatenate([part.event + first for part, first in zip(parts, first_events, strict=True)]),
        time=np.concatenate([part.time for part in parts]),
    )


def _stacked(tables: list[Columns], lengths: list[int]) -> Columns:
    """Columns of like names joined under the first spelling, and empty where a table lacks one."""
    names = {fold(name): name for table in reversed(tables) for name in table}
    folded = [{fold(name): column for name, column in table.items()} for table in tables]
    return {
        name: Texts.join([table.get(key, Texts.repeat("", rows)) for table, rows in zip(folded, lengths, strict=True)])
        for key, name in names.items()
    }


def _opens_session(rows: Rows, owner: np.ndarray) -> np.ndarray:
    """A visitor's first event under a session id opens a session. Beside an event with no id, so does a long pause.

    Two tabs can take turns under two ids, which is still two sessions.
    """
    ids = rows.actors["session"].take(rows.actor)
    session, known = ids.code, ~ids.equals("")
    opens = np.ones(len(owner), bool)
    opens[1:] = (np.diff(owner) != 0) | ((np.diff(rows.time) >= IDLE) & ~(known[1:] & known[:-1]))
    changes = (np.diff(session[known]) != 0) & (np.diff(np.cumsum(opens, dtype=np.int32)[known]) == 0)
    switches = np.flatnonzero(known)[1:][changes]
    marks = np.union1d(switches, np.flatnonzero(opens))
    opens[marks[~pd.Index(owner[marks].astype(np.int64) << 32 | session[marks]).duplicated()]] = True
    opens[switches[rows.time[switches] - rows.time[switches - 1] >= IDLE]] = True
    return opens
