"""Put the rows of all files in order, as one EventLog."""

from dataclasses import replace

import numpy as np
import pandas as pd

from clickscape.pipeline.errors import InputError
from clickscape.pipeline.sources.attributes import build_attributes
from clickscape.pipeline.sources.catalog import build_catalog
from clickscape.pipeline.sources.log import SECOND, EventLog
from clickscape.pipeline.sources.roles import fold
from clickscape.pipeline.sources.scan import Rows
from clickscape.pipeline.sources.texts import Columns, Texts, row_keys

IDLE = 15 * 60 * SECOND  # the paper's end of a session


def oldest_first(rows: Rows) -> Rows:
    """One file's rows by visitor, reversed if they run newest first.

    Only steps within a visitor count, so it does not matter how the visitors are interleaved.
    """
    visitor = rows.actors["visitor"].compact().code[rows.actor]
    order = _stable_order(visitor)
    steps = np.diff(rows.time[order])[np.diff(visitor[order]) == 0]
    if np.count_nonzero(steps < 0) > np.count_nonzero(steps > 0):
        order = order[::-1]
    return rows.take(order)


def without_times(rows: Rows) -> Rows:
    """Rows whose `time` is only an order, put in that order and all at time 0. An order may restart in each session."""
    session = pd.factorize(row_keys(rows.actors)[rows.actor])[0]
    start = pd.Series(rows.time).groupby(session).transform("min")
    return replace(rows.take(np.lexsort((rows.time, session, start))), time=np.zeros_like(rows.time))


def assemble(parts: list[Rows], picked_attributes: bool = False) -> EventLog:
    if len({bool(part.time.any()) for part in parts}) > 1:
        raise InputError("Some of these files have times and some only an order. Read the two kinds apart.")
    rows = _joined(parts)
    visitor = rows.actors["visitor"].take(rows.actor).compact()
    order = _by_visitor_and_time(visitor.code, rows.time)
    rows, visitors, owner = rows.take(order), visitor.values, visitor.code[order]
    catalog, code = build_catalog(rows.events, rows.event)
    typing = (catalog["type"] == "text").to_numpy()[code]
    return EventLog(
        visitors=visitors,
        attributes=build_attributes(rows.attributes, rows.actor, owner, typing, picked_attributes),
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


def _joined(parts: list[Rows]) -> Rows:
    """The files' rows end to end."""
    if len(parts) == 1:
        return parts[0]
    actors = [len(part.actors["visitor"].code) for part in parts]
    events = [len(part.events["event"].code) for part in parts]
    return Rows(
        actors=_stacked([part.actors for part in parts], actors),
        attributes=_stacked([part.attributes for part in parts], actors),
        events=_stacked([part.events for part in parts], events),
        actor=np.concatenate([part.actor + sum(actors[:i]) for i, part in enumerate(parts)]),
        event=np.concatenate([part.event + sum(events[:i]) for i, part in enumerate(parts)]),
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
