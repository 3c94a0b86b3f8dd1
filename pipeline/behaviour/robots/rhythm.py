"""Pace and beat: the runs of a visitor's steps that come too quickly or too evenly for a person."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from clickscape.pipeline.ingest.log.events import SECOND

SHORTEST_RUN = 5  # steps; people often manage three or four by chance
QUICK = 2.0  # seconds: too few to read a page in
BEAT_TOLERANCE = 0.25  # of a pause: the time that pages take to load makes a script's vary this much
TIMER_TOLERANCE = 0.05  # of a period: a scheduler is more exact
SHORTEST_PERIOD = 10  # seconds; below this, times in whole seconds are equal by chance
HOUR = 3600 * SECOND


@dataclass(frozen=True, eq=False)
class Steps:
    """Some events of a batch, in order of visitor and time. Arrays have shape (steps,)."""

    visitors: int
    owner: np.ndarray
    time: np.ndarray
    target: np.ndarray  # a number for the page, or for the event in a log without pages

    def take(self, rows: np.ndarray) -> "Steps":
        return Steps(self.visitors, self.owner[rows], self.time[rows], self.target[rows])

    def count(self, flags: np.ndarray | slice = slice(None)) -> np.ndarray:
        """Each visitor's number of steps that are flagged."""
        return np.bincount(self.owner[flags], minlength=self.visitors)

    @cached_property
    def follows(self) -> np.ndarray:
        """Whether the step before is the same visitor's."""
        return np.diff(self.owner, prepend=-1) == 0

    @cached_property
    def moves(self) -> np.ndarray:
        """Whether the step before is the same visitor's, and has another target."""
        return self.follows & (np.diff(self.target, prepend=-1) != 0)

    @cached_property
    def pause(self) -> np.ndarray:
        """Seconds since the step before."""
        return np.diff(self.time, prepend=0) / SECOND

    def even(self, tolerance: float) -> np.ndarray:
        """Whether each pause is as long as the one before, to within a share of the longer."""
        before = np.roll(self.pause, 1)
        return np.abs(self.pause - before) < tolerance * np.maximum(self.pause, before)

    def in_runs(self, flags: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each visitor's number of steps in runs of flagged ones, and the mean pause in seconds of their longest run.

        A visitor's first step must not be flagged.
        """
        edges = np.flatnonzero(np.diff(flags, prepend=False, append=False)).reshape(-1, 2)
        start, stop = edges[edges[:, 1] - edges[:, 0] >= SHORTEST_RUN].T
        owner, length = self.owner[start], stop - start
        longest = np.lexsort((length, owner))[np.diff(owner, append=-1) != 0]
        pause = np.zeros(self.visitors)
        pause[owner[longest]] = ((self.time[stop - 1] - self.time[start - 1]) / SECOND / length)[longest]
        return np.bincount(owner, length, self.visitors), pause

    @cached_property
    def by_target(self) -> np.ndarray:
        """The order that puts a visitor's steps with one target together, still in order of time."""
        return np.argsort((self.owner.astype(np.int64) << 32) | self.target, kind="stable")

    def distinct(self) -> np.ndarray:
        """Each visitor's number of different targets."""
        grouped = self.take(self.by_target)
        return grouped.count(grouped.moves | ~grouped.follows)

    def on_timer(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each visitor's returns to a target at a fixed period, that period, and the returns by way of others."""
        grouped = self.take(self.by_target)
        again = grouped.follows & ~grouped.moves
        timed = again & np.roll(again, 1) & grouped.even(TIMER_TOLERANCE) & (grouped.pause >= SHORTEST_PERIOD)
        return *grouped.in_runs(timed), grouped.in_runs(timed & self.moves[self.by_target])[0]

    def days_and_hours(self) -> tuple[np.ndarray, np.ndarray]:
        """Each visitor's number of days with a step, and the most hours with one in any day."""
        hour = self.time // HOUR
        new_hour = np.flatnonzero(~self.follows | (np.diff(hour, prepend=0) != 0))
        new_day = np.flatnonzero(~self.follows[new_hour] | (np.diff(hour[new_hour] // 24, prepend=0) != 0))
        owner, most = self.owner[new_hour[new_day]], np.zeros(self.visitors, np.int64)
        np.maximum.at(most, owner, np.diff(new_day, append=len(new_hour)))
        return np.bincount(owner, minlength=self.visitors), most
