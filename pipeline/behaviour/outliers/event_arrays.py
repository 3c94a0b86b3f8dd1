"""The input of every outlier signal: a log's events as parallel arrays."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeVar

import numpy as np
import pandas as pd
from pandas.api.extensions import ExtensionArray
from scipy import sparse

from clickscape.pipeline.behaviour.grouping import VisitorActions, changes, visitor_actions_of
from clickscape.pipeline.behaviour.lexicon.build import Lexicon
from clickscape.pipeline.behaviour.outliers.norms import Reference
from clickscape.pipeline.ingest.log.events import SECOND, TYPES, EventLog
from clickscape.pipeline.ingest.pages.error_pages import ERROR_TITLE
from clickscape.pipeline.privacy.quotes import quoted_from_log
from clickscape.pipeline.wording import duration

T = TypeVar("T")

INSTANT = 0.03  # seconds: events this close were logged together, and say nothing of haste
MAX_VISITOR_WEIGHT = 30  # events: a longer visit weighs no more in a norm, so a busy bot cannot set it
PAIRED_ACTIONS = 400  # the commonest, whose pairs are counted
SESSION_BITS = 5  # enough to tell apart the sessions of events up to 31 apart


@dataclass(frozen=True, eq=False)
class EventArrays:
    """A log's events, or a subset of them, in order of visitor and time. Arrays have shape (events,) unless noted."""

    reference: Reference
    log: EventLog  # whole, even if these events are a subset
    lexicon: Lexicon
    action_types: np.ndarray  # (actions,) an index into TYPES
    offsets: np.ndarray  # (visitors + 1,) visitor i has the events offsets[i]:offsets[i + 1]
    owner: np.ndarray  # the visitor's row
    session: np.ndarray
    time: np.ndarray  # microseconds
    action: np.ndarray
    action_at_url: np.ndarray  # a number for the action at its exact URL: paging through products is not repeating
    row: np.ndarray  # the event's index in the log
    noun: str = "event"  # what a reason calls one of these events

    @classmethod
    def of(cls, log: EventLog, lexicon: Lexicon, reference: Reference) -> "EventArrays":
        types = pd.Index(TYPES).get_indexer(pd.Index(lexicon.actions["type"])).astype(np.int8)
        code = log.code.astype(np.intp)
        session, row = log.opens_session.cumsum(dtype=np.int32), np.arange(len(code), dtype=np.int32)
        action, action_at_url = lexicon.action_of.take(code), _actions_at_urls(log, lexicon, code)
        per_event = log.owner, session, log.time, action, action_at_url, row
        return cls(reference, log, lexicon, types, log.offsets, *per_event)

    def where(self, keep: np.ndarray, noun: str) -> "EventArrays":
        """Return the events for which `keep` is true, which reasons will call by `noun`."""
        if keep.all():
            return self if noun == self.noun else replace(self, noun=noun)
        at = np.flatnonzero(keep)
        per_event = ("owner", "session", "time", "action", "action_at_url", "row")
        kept = {name: getattr(self, name).take(at) for name in per_event}
        return replace(self, offsets=at.searchsorted(self.offsets), noun=noun, **kept)

    def norm(self, name: str, learn: Callable[[], T]) -> T:
        """Call `Reference.norm`, keeping separate norms for events, page views and sessions."""
        return self.reference.norm(f"{self.noun}: {name}", learn)

    def __len__(self) -> int:
        return len(self.owner)

    @property
    def visitors(self) -> int:
        return len(self.offsets) - 1

    @cached_property
    def lengths(self) -> np.ndarray:
        """Each visitor's number of events. Shape: (visitors,)."""
        return np.diff(self.offsets)

    @cached_property
    def type(self) -> np.ndarray:
        return self.action_types.take(self.action)

    @cached_property
    def views(self) -> "EventArrays":
        """The page views alone."""
        return self.where(self.type == TYPES.index("url"), "page view")

    @cached_property
    def visitor_actions(self) -> VisitorActions:
        return visitor_actions_of(self.action, self.owner)

    @cached_property
    def action_offsets(self) -> np.ndarray:
        """Where each action's pairs begin in `visitor_actions`. Shape: (actions + 1,)."""
        return self.visitor_actions.action.searchsorted(np.arange(len(self.action_types) + 1))

    @cached_property
    def together(self) -> tuple[np.ndarray, np.ndarray]:
        """The commonest actions in that order, and how many visitors did each two. Shapes: (k,) and (k, k)."""
        owner, visitors = self.visitor_actions.owner, np.diff(self.action_offsets)
        common = np.argsort(-visitors, kind="stable")[: min(np.count_nonzero(visitors), PAIRED_ACTIONS)]
        shape = len(visitors), self.visitors
        did = sparse.csr_array((np.ones(len(owner), np.int32), owner, self.action_offsets), shape)[common]
        return common, (did @ did.T).toarray()

    @cached_property
    def opens_session(self) -> np.ndarray:
        return changes(self.session)

    @cached_property
    def depth(self) -> np.ndarray:
        """How many of the visitor's events in these arrays come before each event."""
        return np.arange(len(self), dtype=np.int32) - np.repeat(self.offsets[:-1].astype(np.int32), self.lengths)

    @cached_property
    def follows(self) -> np.ndarray:
        """Whether the previous event belongs to the same visitor."""
        return ~changes(self.owner)

    @cached_property
    def pause(self) -> np.ndarray:
        """Seconds since the visitor's previous event; 0 for their first."""
        pause = np.zeros(len(self), np.float32)
        np.divide(np.diff(self.time), SECOND, out=pause[1:])
        pause[self.offsets[:-1][self.lengths > 0]] = 0
        return pause

    @cached_property
    def weight(self) -> np.ndarray:
        """Each event's weight in a norm. One visitor's weights sum to MAX_VISITOR_WEIGHT at most."""
        return np.repeat(MAX_VISITOR_WEIGHT / np.maximum(self.lengths, MAX_VISITOR_WEIGHT), self.lengths)

    @cached_property
    def texts(self) -> list[str]:
        """Each action in words, marked as a quotation for the redactor.

        A reason must name things only through this property and `paths`.
        """
        return quoted_from_log(self.lexicon.actions["text"]).tolist()

    @cached_property
    def paths(self) -> list[str]:
        """The path of each page or folder, marked as a quotation for the redactor."""
        return quoted_from_log(self.lexicon.places["path"]).tolist()

    @cached_property
    def _own_pages(self) -> np.ndarray:
        return self.lexicon.actions["page"].to_numpy()

    @cached_property
    def _titles(self) -> ExtensionArray:
        return self.log.catalog["title"].array

    def in_session(self, keys: np.ndarray) -> np.ndarray:
        """Combine keys with sessions, into numbers that are equal for nearby events only if both are."""
        return (keys << SESSION_BITS) | (self.session & ((1 << SESSION_BITS) - 1))

    def events_of(self, visitor: int) -> slice:
        return slice(self.offsets.item(visitor), self.offsets.item(visitor + 1))

    def commonest(self, at: slice | np.ndarray) -> str:
        """Name the commonest action among some events, with its count: `Clicked “Pay” 14 times`."""
        action, count = Counter(self.action[at].tolist()).most_common(1)[0]
        return f"{self.texts[action]} {times(count)}{self.whereabouts(at, action)}"

    def whereabouts(self, at: slice | np.ndarray, action: int) -> str:
        """Say where an error occurred among some events, unless its text does: ` on /pay`, ` at 40 addresses`."""
        if self.action_types[action] != TYPES.index("error"):
            return ""
        own = self.action[at] == action
        if (addresses := len(set(self.action_at_url[at][own].tolist()))) > 1:
            return f" at {addresses:,} addresses"
        code = self.log.code.item(self.row[at][own][0])
        page = self.lexicon.page_of.item(code)
        if page < 0 or page == self._own_pages[action]:
            return ""
        is_error_page = re.search(ERROR_TITLE, self._titles[code])  # whose path is not its address
        return " at one address" if is_error_page else f" on {self.paths[page]}"

    def chiefly(self, first: int, last: int) -> str:
        """Return a sentence that names what these events are made of, between two rows of the log."""
        stretch = slice(*self.row.searchsorted(np.array([first, last + 1], self.row.dtype)).tolist())
        actions = self.action[stretch].tolist()
        if max(Counter(actions).values()) < len(actions) ** 0.5 + 1:
            return f"It began: {self.texts[actions[0]]}."
        return f"Most often: {self.commonest(stretch)}."

    def rows(self, stretch: slice) -> tuple[int, int]:
        """Return the rows of the log at which a stretch begins and ends."""
        return self.row.item(stretch.start), self.row.item(stretch.stop - 1)

    def time_taken(self, stretch: slice) -> str:
        """Return a stretch's duration as a phrase, such as `in 30 s`."""
        first, last = self.time.item(stretch.start), self.time.item(stretch.stop - 1)
        if first == last:
            return "with one timestamp" if first else "in one stretch"
        seconds = (last - first) / SECOND
        return "in under 0.1 s" if seconds < 0.1 else f"in {duration(seconds)}"


def times(count: int) -> str:
    return "once" if count == 1 else f"{count:,} times"


def _actions_at_urls(log: EventLog, lexicon: Lexicon, code: np.ndarray) -> np.ndarray:
    # A batch may share the catalog of a far larger log, so only the text of its own rows is read.
    used = np.zeros(len(log.catalog), bool)
    used[code] = True
    rows, numbers = np.flatnonzero(used), np.empty(len(used), np.int32)
    urls = log.catalog["url"].array.take(rows).factorize()[0]
    numbers[rows] = pd.factorize(urls * len(lexicon.actions) + lexicon.action_of[rows])[0]
    return numbers.take(code)
