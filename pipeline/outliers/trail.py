"""Events in the form that the signals read."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from clickscape.pipeline.lexicon.build import Lexicon
from clickscape.pipeline.outliers.habits import Habits, find_habits
from clickscape.pipeline.sources.log import SECOND, EventLog
from clickscape.pipeline.wording import duration

INSTANT = 0.03  # seconds: events this close were logged together, and say nothing of haste
FULL_VOTE = 30  # events: a longer visit has no more say in a norm, so a busy bot cannot set it


@dataclass(frozen=True, eq=False)
class Trail:
    """A log, or some of its events. Arrays have an item for each event unless they say otherwise."""

    log: EventLog
    lexicon: Lexicon
    position: np.ndarray  # among all the events of the same visitor
    noun: str = "event"

    @classmethod
    def of(cls, log: EventLog, lexicon: Lexicon) -> "Trail":
        return cls(log, lexicon, _depth(log))

    def where(self, keep: np.ndarray, noun: str) -> "Trail":
        return Trail(self.log.where(keep), self.lexicon, self.position[keep], noun)

    @cached_property
    def views(self) -> "Trail":
        return self.where(self.lexicon.is_type("url")[self.log.code], "page view")

    @cached_property
    def action(self) -> np.ndarray:
        return self.lexicon.action_of[self.log.code]

    @cached_property
    def habits(self) -> Habits:
        return find_habits(self.action, self.log.owner)

    @cached_property
    def spot(self) -> np.ndarray:
        """A number for the action at its exact URL: paging through products is not repeating."""
        urls = pd.factorize(self.log.catalog["url"])[0]
        return pd.factorize(urls * len(self.types) + self.lexicon.action_of)[0].astype(np.int32)[self.log.code]

    @cached_property
    def session(self) -> np.ndarray:
        return np.cumsum(self.log.opens_session, dtype=np.int32)

    @cached_property
    def depth(self) -> np.ndarray:
        """How many of the visitor's events in this trail come before."""
        return _depth(self.log)

    @cached_property
    def follows(self) -> np.ndarray:
        """Whether the event before is the same visitor's."""
        return self.depth > 0

    @cached_property
    def pause(self) -> np.ndarray:
        """Seconds since the visitor's previous event; 0 for their first."""
        return (np.diff(self.log.time, prepend=0) / SECOND).astype(np.float32) * self.follows

    @cached_property
    def vote(self) -> np.ndarray:
        """The event's weight in a norm."""
        return (FULL_VOTE / np.maximum(self.log.lengths, FULL_VOTE))[self.log.owner]

    @cached_property
    def texts(self) -> list[str]:
        """(actions,) each in words."""
        return self.lexicon.actions["text"].tolist()

    @cached_property
    def types(self) -> np.ndarray:
        """(actions,) a number for the type of each."""
        return pd.factorize(self.lexicon.actions["type"])[0]

    def events_of(self, visitor: int) -> slice:
        return slice(self.log.offsets[visitor], self.log.offsets[visitor + 1])

    def lasting(self, stretch: slice) -> str:
        """`in 30 s`."""
        seconds = (self.log.time[stretch.stop - 1] - self.log.time[stretch.start]) / SECOND
        if seconds == 0:
            return "with one timestamp" if self.log.timed else "in a row"
        return "in under 0.1 s" if seconds < 0.1 else f"in {duration(seconds)}"


def _depth(log: EventLog) -> np.ndarray:
    return np.arange(len(log.code), dtype=np.int32) - np.repeat(log.offsets[:-1].astype(np.int32), log.lengths)
