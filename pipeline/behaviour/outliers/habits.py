"""Events grouped by what was done and who did it."""

from dataclasses import dataclass

import numpy as np

from clickscape.pipeline.engine.arrays import in_order


@dataclass(frozen=True, eq=False)
class Habits:
    """A habit is all of one visitor's events with one key, such as an action. Habits are ordered by key."""

    of: np.ndarray  # (events,) the habit of each
    key: np.ndarray  # (habits,)
    events: np.ndarray  # (habits,) how many


def find_habits(keys: np.ndarray, owner: np.ndarray) -> Habits:
    order, _, opens = _grouped(keys, owner)
    habit = _unsorted(opens.cumsum() - 1, order)
    return Habits(habit, keys[order[opens]], np.bincount(habit))


def firsts(keys: np.ndarray, owner: np.ndarray) -> np.ndarray:
    """(events,) whether each is its visitor's first with that key."""
    order, _, opens = _grouped(keys, owner)
    return _unsorted(opens, order)


def numbered(keys: np.ndarray, owner: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """From one sort: the distinct keys in order, each event's place among them, and `firsts`."""
    order, fresh, opens = _grouped(keys, owner)
    number = fresh.astype(np.int32)
    number[:1] = 0
    return keys.take(order.compress(fresh)), _unsorted(number.cumsum(out=number), order), _unsorted(opens, order)


def changes(values: np.ndarray) -> np.ndarray:
    """Whether each differs from the one before. The first does."""
    changed = np.ones(len(values), bool)
    np.not_equal(values[1:], values[:-1], out=changed[1:])
    return changed


def _grouped(keys: np.ndarray, owner: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The events habit by habit, and whether each place in that order is the first of a key, and of a habit."""
    order = in_order(keys)
    fresh = changes(keys.take(order))
    return order, fresh, fresh | changes(owner.take(order))


def _unsorted(values: np.ndarray, order: np.ndarray) -> np.ndarray:
    restored = np.empty_like(values)
    restored[order] = values
    return restored
