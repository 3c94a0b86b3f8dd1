"""Who reached the goal, and how far each visitor came in its funnel."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from clickscape.pipeline.behaviour.indexing import NEVER, IndexedLog, Occurrences


def _none() -> np.ndarray:
    return np.empty(0, bool)


@dataclass(frozen=True, eq=False)
class Conversions:
    """Visitors are rows of the log. Without a goal there are no `steps`, and `problem` may say why."""

    steps: tuple[str, ...] = ()  # the last is the goal
    is_proposed: bool = False  # the goal, as nobody has chosen one
    is_edited: bool = False  # the steps
    problem: str = ""
    reached: np.ndarray = field(default_factory=_none)  # (visitors,) whether each did, through the funnel or not
    amount: np.ndarray = field(default_factory=_none)  # (visitors,) its worth, or empty if the log has none
    entrants: np.ndarray = field(default_factory=lambda: np.empty(0, int))  # those who did the first step
    times: np.ndarray = field(default_factory=lambda: np.empty((0, 0)))  # (steps, entrants) as `in_order` gives

    @classmethod
    def of(cls, log: IndexedLog, steps: Sequence[str], is_proposed: bool, is_edited: bool) -> "Conversions":
        found, count = log.occurrences(steps), len(log.log.visitors)
        times, goal = in_order(found, count), found[-1]
        worth = np.isfinite(goal.amount) & (goal.amount != 0)
        amount = np.bincount(goal.visitor[worth], goal.amount[worth], count) if worth.any() else np.empty(0)
        entrants = np.flatnonzero(times[0] < NEVER)
        reached = np.bincount(goal.visitor, minlength=count) > 0
        return cls(tuple(steps), is_proposed, is_edited, "", reached, amount, entrants, times[:, entrants])

    @cached_property
    def depth(self) -> np.ndarray:
        """(visitors,) how many of the steps each did, in order."""
        depth = np.zeros(len(self.reached), np.int8)
        depth[self.entrants] = (self.times < NEVER).sum(axis=0)
        return depth

    def time_of(self, step: int) -> np.ndarray:
        """(visitors,) when each came to a step, counted from 0, or NEVER."""
        times = np.full(len(self.reached), NEVER)
        times[self.entrants] = self.times[step]
        return times


def in_order(steps: Sequence[Occurrences], visitors: int) -> np.ndarray:
    """(steps, visitors) when each visitor first did each step after all the earlier ones, in any session, or NEVER."""
    times = [np.full(visitors, -NEVER)]
    for step in steps:
        times.append(step.first(times[-1]))
    return np.stack(times[1:])
