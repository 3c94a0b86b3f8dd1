"""Put the rows of all files in order, as one EventLog."""

from dataclasses import replace

import numpy as np
import pandas as pd

from clickscape.pipeline.sources.attributes import build_attributes
from clickscape.pipeline.sources.catalog import build_catalog
from clickscape.pipeline.sources.log import SECOND, EventLog
from clickscape.pipeline.sources.roles import fold
from clickscape.pipeline.sources.scan import Rows

IDLE = 15 * 60 * SECOND  # the paper's end of a session


def oldest_first(rows: Rows) -> Rows:
    """One file's rows by visitor, reversed if they run newest first.

    Only steps within a visitor count, so it does not matter how the visitors are interleaved.
    """
    visitor = pd.factorize(rows.actors["visitor"], sort=True)[0].astype(np.int32)[rows.actor]
    order = _stable_order(visitor)
    steps = np.diff(rows.time[order])[np.diff(visitor[order]) == 0]
    if np.count_nonzero(steps < 0) > np.count_nonzero(steps > 0):
        order = order[::-1]
    return _taken(rows, order)


def assemble(parts: list[Rows]) -> EventLog:
    rows = _joined(parts)
    visitors, owner = _visitors(rows)
    order = _by_visitor_and_time(owner, rows.time)
    rows, owner = _taken(rows, order), owner[order]
    catalog, code = build_catalog(rows.events, rows.event)
    return EventLog(
        visitors=visitors,
        attributes=build_attributes(rows.attributes, rows.actor, owner, (catalog["type"] == "text").to_numpy()[code]),
        catalog=catalog,
        offsets=np.searchsorted(owner, np.arange(len(visitors) + 1, dtype=np.int32)),
        code=code,
        time=rows.time,
        opens_session=_opens_session(rows, owner),
    )


def _stable_order(key: np.ndarray) -> np.ndarray:
    """A stable argsort of int32 keys. Sorting key and position as one number is several times faster."""
    packed = key.astype(np.int64) << 32
    packed |= np.arange(len(key), dtype=np.uint32)
    packed.sort()
    return packed.astype(np.uint32)


def _by_visitor_and_time(owner: np.ndarray, time: np.ndarray) -> np.ndarray:
    """Complex numbers sort by two keys in one pass that gains from the order already there, unlike `lexsort`."""
    key = np.empty(len(owner), np.complex128)
    key.real, key.imag = owner, time  # exact, as times are under 2**53
    return np.argsort(key, kind="stable")


def _taken(rows: Rows, order: np.ndarray) -> Rows:
    return replace(rows, actor=rows.actor[order], event=rows.event[order], time=rows.time[order])


def _joined(parts: list[Rows]) -> Rows:
    """The files' rows end to end. An attribute keeps the first spelling of its name."""
    if len(parts) == 1:
        return parts[0]
    names = {fold(name): name for part in reversed(parts) for name in part.attributes}
    attributes = [pd.DataFrame({names[fold(n)]: c for n, c in p.attributes.items()}, p.actors.index) for p in parts]
    first_actor = np.cumsum([0] + [len(part.actors) for part in parts], dtype=np.int32)
    first_event = np.cumsum([0] + [len(part.events) for part in parts], dtype=np.int32)
    return Rows(
        actors=pd.concat([part.actors for part in parts], ignore_index=True),
        attributes=pd.concat(attributes, ignore_index=True).fillna(""),
        events=pd.concat([part.events for part in parts], ignore_index=True),
        actor=np.concatenate([part.actor + first_actor[i] for i, part in enumerate(parts)]),
        event=np.concatenate([part.event + first_event[i] for i, part in enumerate(parts)]),
        time=np.concatenate([part.time for part in parts]),
    )


def _visitors(rows: Rows) -> tuple[pd.Series, np.ndarray]:
    """The sorted ids of those with a good row, and each row's visitor."""
    used = np.zeros(len(rows.actors), bool)
    used[rows.actor] = True
    number, ids = pd.factorize(rows.actors["visitor"].where(used), sort=True)
    return pd.Series(ids, name="visitor"), number.astype(np.int32)[rows.actor]


def _opens_session(rows: Rows, owner: np.ndarray) -> np.ndarray:
    """A new session id opens a session. Beside an event with no id, so does a long pause."""
    ids = rows.actors["session"]
    session = pd.factorize(ids.where(ids != ""))[0].astype(np.int32)[rows.actor]
    known = session >= 0
    opens = np.ones(len(owner), bool)
    opens[1:] = (np.diff(owner) != 0) | ((np.diff(rows.time) >= IDLE) & ~(known[1:] & known[:-1]))
    changes = (np.diff(session[known]) != 0) & (np.diff(np.cumsum(opens, dtype=np.int32)[known]) == 0)
    opens[np.flatnonzero(known)[1:][changes]] = True
    return opens
