"""Events grouped by what was done and who did it."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True, eq=False)
class Habits:
    """A habit is all of one visitor's events with one key, such as an action. Habits are ordered by key."""

    order: np.ndarray  # (events,) the events, habit by habit and each habit's in turn
    opens: np.ndarray  # (events,) whether each place in `order` is the first of a habit
    of: np.ndarray  # (events,) the habit at each place in `order`
    key: np.ndarray  # (habits,)
    events: np.ndarray  # (habits,) how many

    def firsts(self) -> np.ndarray:
        """(events,) whether each is its visitor's first with that key."""
        first = np.empty_like(self.opens)
        first[self.order] = self.opens
        return first


def find_habits(keys: np.ndarray, owner: np.ndarray) -> Habits:
    # NumPy sorts 16-bit keys in linear time.
    order = np.argsort(keys.astype(np.min_scalar_type(keys.max(initial=0))), kind="stable")
    keys = keys[order]
    opens = (np.diff(keys, prepend=-1) != 0) | (np.diff(owner[order], prepend=-1) != 0)
    habit = opens.cumsum(dtype=np.int32) - 1
    return Habits(order, opens, habit, keys[opens], np.bincount(habit))
