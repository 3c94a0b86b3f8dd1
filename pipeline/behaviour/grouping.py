"""Groups events by a key, such as their action, and by their visitor (`owner`)."""

from dataclasses import dataclass

import numpy as np

from clickscape.pipeline.engine.arrays import in_order


@dataclass(frozen=True, eq=False)
class VisitorActions:
    """The distinct pairs of a visitor and an action that they did, ordered by action."""

    pair_of: np.ndarray  # (events,) the pair that each event belongs to
    action: np.ndarray  # (pairs,)
    owner: np.ndarray  # (pairs,)
    first: np.ndarray  # (pairs,) the index of its first event
    counts: np.ndarray  # (pairs,) how often the visitor did the action


def visitor_actions_of(actions: np.ndarray, owner: np.ndarray) -> VisitorActions:
    order, _, new_pair = _grouped(actions, owner)
    pair = _unsorted(new_pair.cumsum() - 1, order)
    first = order.compress(new_pair)
    return VisitorActions(pair, actions.take(first), owner.take(first), first, np.bincount(pair))


def firsts(keys: np.ndarray, owner: np.ndarray) -> np.ndarray:
    """Return whether each event is its visitor's first with that key. Shape: (events,)."""
    order, _, new_pair = _grouped(keys, owner)
    return _unsorted(new_pair, order)


def numbered(keys: np.ndarray, owner: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the sorted distinct keys, each event's index among them, and `firsts`, all from a single sort."""
    order, new_key, new_pair = _grouped(keys, owner)
    number = new_key.astype(np.int32)
    number[:1] = 0
    return keys.take(order.compress(new_key)), _unsorted(number.cumsum(out=number), order), _unsorted(new_pair, order)


def changes(values: np.ndarray) -> np.ndarray:
    """Return whether each value differs from the one before it. The first counts as different."""
    changed = np.ones(len(values), bool)
    np.not_equal(values[1:], values[:-1], out=changed[1:])
    return changed


def _grouped(keys: np.ndarray, owner: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the order that sorts events by key and visitor, and where in it a new key and a new pair begin."""
    order = in_order(keys)
    new_key = changes(keys.take(order))
    return order, new_key, new_key | changes(owner.take(order))


def _unsorted(values: np.ndarray, order: np.ndarray) -> np.ndarray:
    restored = np.empty_like(values)
    restored[order] = values
    return restored
