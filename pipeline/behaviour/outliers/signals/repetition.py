"""One action again and again, against how readily others repeat it."""

from collections.abc import Iterator
from functools import cache

import numpy as np
from scipy.special import betaln

from clickscape.pipeline.behaviour.outliers.finding import Finding, strongest_of
from clickscape.pipeline.behaviour.outliers.norms import Judge
from clickscape.pipeline.behaviour.outliers.trail import INSTANT, Trail
from clickscape.pipeline.behaviour.outliers.usual import rate_by_action
from clickscape.pipeline.engine.arrays import in_order
from clickscape.pipeline.ingest.log.events import SECOND
from clickscape.pipeline.wording import counted, percent

REACH = 6  # events: room to correct a field or two between tries
COUNTED_REPEATS = 3  # only the start of a run shapes the norm, so a long one weighs no more
LEAST_CHANCE = 0.1  # whoever has repeated something once may well do so again
SAMENESS = 30  # how alike people are in their chance of repeating; the lower, the less a long run surprises
SHORTEST = 3  # twice is a double click
QUOTED_SHARE = 0.95  # a higher quantile would be the outliers' own when a few act alike


def repetition(trail: Trail) -> Iterator[Finding]:
    earlier, later = _repeats(trail)
    pause = trail.time.take(later) - trail.time.take(earlier)
    manners = {
        "one straight after another": later - earlier == 1,
        f"at one address, each within {REACH} events of the last": trail.spot.take(later) == trail.spot.take(earlier),
        "each within 1 s of the last": (pause > INSTANT * SECOND) & (pause <= SECOND),
    }
    for manner, linked in manners.items():
        yield _runs(trail, earlier.compress(linked), later.compress(linked), manner)


def _repeats(trail: Trail) -> tuple[np.ndarray, np.ndarray]:
    """Pairs of events, action by action, where the later is the next of the same action, in session and in reach."""
    action, nearness = trail.in_session(trail.action), np.zeros(len(trail), np.uint8)
    for back in range(1, REACH + 1):
        same = (action[back:] == action[:-back]).view(np.uint8)
        np.maximum(nearness[back:], same * (REACH + 1 - back), out=nearness[back:])
    later = np.flatnonzero(nearness > 0)
    later = later.take(in_order(trail.action.take(later)))
    return later - (REACH + 1 - nearness.take(later)), later


def _runs(trail: Trail, earlier: np.ndarray, later: np.ndarray, manner: str) -> Finding:
    """Pairs that share an event are one run."""
    apart = np.ones(len(later) + 1, bool)
    apart[1:-1] = earlier[1:] != later[:-1]
    bounds = np.flatnonzero(apart)
    first, last, size = earlier.take(bounds[:-1]), later.take(bounds[1:] - 1), np.diff(bounds) + 1
    chance = rate_by_action(trail, f"repeating {manner}", lambda: _rates(trail, first, size))
    actions, sizes, doers = trail.norm(f"longest runs {manner}", lambda: _longest_runs(trail, first, size))

    runs = np.flatnonzero(size >= SHORTEST)
    # The numbers of unseen actions depend on the batch, so they break no tie.
    runs = runs[np.lexsort((first[runs], np.minimum(trail.action[first[runs]], trail.judge.norms.actions)))]
    surprise = _surprise(np.maximum(chance[trail.action[first[runs]]], LEAST_CHANCE), size[runs])
    strength, best = strongest_of(trail, trail.owner[first[runs]], surprise)

    @cache
    def norm(action: int, count: int) -> str:
        own = slice(*actions.searchsorted([action, action + 1]))
        return _norm(trail.judge, np.repeat(sizes[own], doers[own]), count)

    def explain(visitor: int) -> tuple[slice, str]:
        run = runs[best[visitor]]
        stretch = slice(first.item(run), last.item(run) + 1)
        action, count = trail.action.item(stretch.start), size.item(run)
        words = f"{trail.texts[action]} {count:,} times {trail.lasting(stretch)}, {manner}. {norm(action, count)}"
        return stretch, words

    return Finding(trail, strength, explain)


def _rates(trail: Trail, first: np.ndarray, size: np.ndarray) -> np.ndarray:
    """(habits,) from the first event and size of each run of two or more. The runs of a habit share one vote."""
    habit, events = trail.habits.of[first], trail.habits.events
    runs = events - np.bincount(habit, size - 1, len(events))
    repeated = np.minimum(size - 1, COUNTED_REPEATS) / np.minimum(size, COUNTED_REPEATS)
    return np.bincount(habit, repeated, len(events)) / runs


def _longest_runs(trail: Trail, first: np.ndarray, size: np.ndarray) -> np.ndarray:
    """(3, rows), sorted: an action, a size, and for how many visitors that is their longest run of it."""
    longest = np.ones(len(trail.habits.key), np.int64)
    np.maximum.at(longest, trail.habits.of[first], size)
    base = longest.max() + 1
    pairs, doers = np.unique(trail.habits.key * base + longest, return_counts=True)
    return np.array([*np.divmod(pairs, base), doers], np.int32)


def _surprise(chance: np.ndarray, size: np.ndarray) -> np.ndarray:
    """Minus the log of a beta-geometric tail: each repeat makes the next less surprising."""
    more, done = SAMENESS * chance, SAMENESS * (1 - chance)
    return betaln(more, done) - betaln(more + size - 1, done)


def _norm(judge: Judge, longest: np.ndarray, count: int) -> str:
    """`longest` is sorted, and has the longest run of each visitor of the sample who does the action."""
    if not len(longest):
        return f"{judge.others(0).capitalize()} does it."
    usual = longest[int(QUOTED_SHARE * (len(longest) - 1))]
    if usual >= count:
        return f"{judge.among(len(longest) - int(longest.searchsorted(count)))} got that far."
    share = percent(longest.searchsorted(usual, "right") / len(longest))
    habit = "never repeat it that way" if usual == 1 else f"stop at {usual:,} or fewer"
    who = counted(len(longest), "sampled visitor") if judge.norms.sampled else f"{len(longest):,}"
    return f"Of the {who} who do it, {share} {habit}."
