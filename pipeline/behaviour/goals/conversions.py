"""Who reached the goal, and how far each visitor came in its funnel."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from clickscape.pipeline.behaviour.indexing import NEVER, IndexedLog, Occurrences
from clickscape.pipeline.ingest.columns import amounts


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
    worth: pd.DataFrame = field(default_factory=pd.DataFrame)  # see `_worth`
    entrants: np.ndarray = field(default_factory=lambda: np.empty(0, int))  # those who did the first step
    times: np.ndarray = field(default_factory=lambda: np.empty((0, 0)))  # (steps, entrants) as `in_order` gives

    @classmethod
    def of(cls, log: IndexedLog, steps: Sequence[str], is_proposed: bool, is_edited: bool) -> "Conversions":
        found, count = log.occurrences(steps), len(log.log.visitors)
        times, goal = in_order(found, count), found[-1]
        entrants = np.flatnonzero(times[0] < NEVER)
        reached = np.bincount(goal.visitor, minlength=count) > 0
        return cls(tuple(steps), is_proposed, is_edited, "", reached, _worth(goal), entrants, times[:, entrants])

    def amounts(self, rows: np.ndarray) -> dict[str, float]:
        """What some visitors' goals were worth in each of the log's currencies, the commonest first."""
        theirs = np.zeros(len(self.reached), bool)
        theirs[rows] = True
        return {name: float(amounts[theirs[visitors]].sum()) for name, (visitors, amounts) in self._by_currency.items()}

    @cached_property
    def _by_currency(self) -> dict[str, tuple[np.ndarray, np.ndarray]]:
        """The visitors and the amounts of `worth`."""
        parts = {
            name: self.worth[self.worth["currency"] == name] for name in self.worth["currency"].value_counts().index
        }
        return {name: (part["visitor"].to_numpy(int), part["amount"].to_numpy(float)) for name, part in parts.items()}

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


def _worth(goal: Occurrences) -> pd.DataFrame:
    """visitor, amount, currency: each time that the goal was worth something.

    An amount without a currency takes that of the others, if they all have the same.
    """
    numbers, currencies = amounts.split(goal.amount.values)
    code = goal.amount.code
    table = pd.DataFrame({"visitor": goal.visitor, "amount": numbers[code], "currency": currencies.array.take(code)})
    table = table[table["amount"].fillna(0) != 0].reset_index(drop=True)
    named = set(table["currency"].unique()) - {""}
    return table.assign(currency=named.pop()) if len(named) == 1 else table
