"""Events in the form that the signals read."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeVar

import numpy as np
import pandas as pd
from pandas.api.extensions import ExtensionArray

from clickscape.pipeline.behaviour.lexicon.build import Lexicon
from clickscape.pipeline.behaviour.outliers.habits import Habits, changes, find_habits
from clickscape.pipeline.behaviour.outliers.norms import Judge
from clickscape.pipeline.ingest.log.events import SECOND, TYPES, EventLog
from clickscape.pipeline.privacy.quotes import quoted_from_log
from clickscape.pipeline.wording import duration

T = TypeVar("T")

INSTANT = 0.03  # seconds: events this close were logged together, and say nothing of haste
FULL_VOTE = 30  # events: a longer visit has no more say in a norm, so a busy bot cannot set it
SESSION_BITS = 5  # enough to tell apart the sessions of events up to 31 apart


@dataclass(frozen=True, eq=False)
class Trail:
    """A log, or some of its events. Arrays have an item for each event unless they say otherwise."""

    judge: Judge
    lexicon: Lexicon
    action_types: np.ndarray  # (actions,) a place in TYPES
    offsets: np.ndarray  # (visitors + 1,)
    owner: np.ndarray
    session: np.ndarray
    time: np.ndarray
    action: np.ndarray
    spot: np.ndarray  # a number for the action at its exact URL: paging through products is not repeating
    row: np.ndarray  # in the log
    noun: str = "event"

    @classmethod
    def of(cls, log: EventLog, lexicon: Lexicon, judge: Judge) -> "Trail":
        types = pd.Index(TYPES).get_indexer(pd.Index(lexicon.actions["type"])).astype(np.int8)
        code = log.code.astype(np.intp)
        session, row = log.opens_session.cumsum(dtype=np.int32), np.arange(len(code), dtype=np.int32)
        action, spot = lexicon.action_of.take(code), _spots(log, lexicon, code)
        return cls(judge, lexicon, types, log.offsets, log.owner, session, log.time, action, spot, row)

    def where(self, keep: np.ndarray, noun: str) -> "Trail":
        if keep.all():
            return self if noun == self.noun else replace(self, noun=noun)
        at = np.flatnonzero(keep)
        kept = {name: getattr(self, name).take(at) for name in ("owner", "session", "time", "action", "spot", "row")}
        return replace(self, offsets=at.searchsorted(self.offsets), noun=noun, **kept)

    def norm(self, name: str, learn: Callable[[], T]) -> T:
        """See Judge.norm. Events, page views and sessions each have their own."""
        return self.judge.norm(f"{self.noun}: {name}", learn)

    def __len__(self) -> int:
        return len(self.owner)

    @property
    def visitors(self) -> int:
        return len(self.offsets) - 1

    @cached_property
    def lengths(self) -> np.ndarray:
        """(visitors,)"""
        return np.diff(self.offsets)

    @cached_property
    def type(self) -> np.ndarray:
        return self.action_types.take(self.action)

    @cached_property
    def views(self) -> "Trail":
        return self.where(self.type == TYPES.index("url"), "page view")

    @cached_property
    def habits(self) -> Habits:
        return find_habits(self.action, self.owner)

    @cached_property
    def opens_session(self) -> np.ndarray:
        return changes(self.session)

    @cached_property
    def depth(self) -> np.ndarray:
        """How many of the visitor's events in this trail come before."""
        return np.arange(len(self), dtype=np.int32) - np.repeat(self.offsets[:-1].astype(np.int32), self.lengths)

    @cached_property
    def follows(self) -> np.ndarray:
        """Whether the event before is the same visitor's."""
        return ~changes(self.owner)

    @cached_property
    def pause(self) -> np.ndarray:
        """Seconds since the visitor's previous event; 0 for their first."""
        pause = np.zeros(len(self), np.float32)
        np.divide(np.diff(self.time), SECOND, out=pause[1:])
        pause[self.offsets[:-1][self.lengths > 0]] = 0
        return pause

    @cached_property
    def vote(self) -> np.ndarray:
        """The event's weight in a norm."""
        return np.repeat(FULL_VOTE / np.maximum(self.lengths, FULL_VOTE), self.lengths)

    @cached_property
    def texts(self) -> ExtensionArray:
        """(actions,) each in words, for a reason to quote. A reason names things only through this and `paths`."""
        return quoted_from_log(self.lexicon.actions["text"]).array

    @cached_property
    def paths(self) -> ExtensionArray:
        """(places,) each one's path, for a reason to quote."""
        return quoted_from_log(self.lexicon.places["path"]).array

    def in_session(self, keys: np.ndarray) -> np.ndarray:
        """Numbers that are equal, for nearby events, only if both the key and the session are."""
        return (keys << SESSION_BITS) | (self.session & ((1 << SESSION_BITS) - 1))

    def events_of(self, visitor: int) -> slice:
        return slice(self.offsets.item(visitor), self.offsets.item(visitor + 1))

    def lasting(self, stretch: slice) -> str:
        """`in 30 s`."""
        first, last = self.time.item(stretch.start), self.time.item(stretch.stop - 1)
        if first == last:
            return "with one timestamp" if first else "in a row"
        seconds = (last - first) / SECOND
        return "in under 0.1 s" if seconds < 0.1 else f"in {duration(seconds)}"


def _spots(log: EventLog, lexicon: Lexicon, code: np.ndarray) -> np.ndarray:
    # A batch may share the catalog of a far larger log, so only the text of its own rows is read.
    used = np.zeros(len(log.catalog), bool)
    used[code] = True
    rows, spots = np.flatnonzero(used), np.empty(len(used), np.int32)
    urls = log.catalog["url"].array.take(rows).factorize()[0]
    spots[rows] = pd.factorize(urls * len(lexicon.actions) + lexicon.action_of[rows])[0]
    return spots.take(code)
