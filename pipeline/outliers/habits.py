"""Events grouped by what was done and who did it."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True, eq=False)
class Habits:
    """A habit is all of one visitor's events with one key, such as an action. Habits are ordered by key."""

    of: np.ndarray  # (events,) the habit of each
    key: np.ndarray  # (habits,)
    events: np.ndarray  # (habits,) how many


def find_habits(keys: np.ndarray, owner: np.ndarray) -> Habits:
    order, opens = _grouped(keys, owner)
    habit = np.empty(len(keys), np.intp)
    habit[order] = opens.cumsum() - 1
    return Habits(habit, keys[order[opens]], np.bincount(habit))


def firsts(keys: np.ndarray, owner: np.ndarray) -> np.ndarray:
    """(events,) whether each is its visitor's first with that key."""
    order, opens = _grouped(keys, owner)
    first = np.empty_like(opens)
    first[order] = opens
    return first


def in_order(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A stable argsort and the sorted keys. NumPy sorts values several times faster, so places ride in the low bits."""
    bits = len(keys).bit_length()
    fits = int(keys.max(initial=0)).bit_length() + bits <= 32
    packed: np.ndarray = keys.astype(np.uint32 if fits else np.uint64)
    packed <<= bits
    packed |= np.arange(len(keys), dtype=packed.dtype)
    packed.sort()
    return (packed & ((1 << bits) - 1)).astype(np.intp), packed >> bits


def changes(values: np.ndarray) -> np.ndarray:
    """Whether each differs from the one before. The first does."""
    changed = np.ones(len(values), bool)
    np.not_equal(values[1:], values[:-1], out=changed[1:])
    return changed


def _grouped(keys: np.ndarray, owner: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The events habit by habit, and whether each place in that order is the first of a habit."""
    order, keys = in_order(keys)
    return order, changes(keys) | changes(owner.take(order))
