"""One action again and again, against how readily others repeat it."""

from collections.abc import Iterator
from functools import cache

import numpy as np
from scipy.special import betaln

from clickscape.pipeline.outliers.finding import Finding, strongest_of, true_runs
from clickscape.pipeline.outliers.norms import rate_by_action
from clickscape.pipeline.outliers.trail import INSTANT, Trail
from clickscape.pipeline.sources.log import SECOND
from clickscape.pipeline.wording import counted, percent

REACH = 6  # events: room to correct a field or two between tries
COUNTED_REPEATS = 3  # only the start of a run shapes the norm, so a long one weighs no more
LEAST_CHANCE = 0.1  # whoever has repeated something once may well do so again
SAMENESS = 30  # how alike people are in their chance of repeating; the lower, the less a long run surprises
SHORTEST = 3  # twice is a double click
QUOTED_SHARE = 0.95  # a higher quantile would be the outliers' own when a few act alike


def repetition(trail: Trail) -> Iterator[Finding]:
    order = trail.habits.order
    apart, pause = np.diff(order), np.diff(trail.log.time[order])
    near = ~trail.habits.opens[1:] & (apart <= REACH) & (np.diff(trail.session[order]) == 0)
    in_place = np.diff(trail.spot[order]) == 0
    hasty = (pause > INSTANT * SECOND) & (pause <= SECOND)
    yield _runs(trail, near & (apart == 1), "one straight after another")
    yield _runs(trail, near & in_place, f"at one address, each within {REACH} events of the last")
    yield _runs(trail, near & hasty, "each within 1 s of the last")


def _runs(trail: Trail, linked: np.ndarray, manner: str) -> Finding:
    """`linked` says whether each event in the habits' order is in one run with the next."""
    habits = trail.habits
    first, last = true_runs(linked)
    habit, size = habits.of[first], last - first + 1
    action = habits.key[habit]
    surprise = _surprise(_chance_of_repeating(trail, habit, size)[action], size)
    strength, best = strongest_of(trail, trail.log.owner[habits.order[first]], surprise * (size >= SHORTEST))
    longest = np.ones(len(habits.key), size.dtype)
    np.maximum.at(longest, habit, size)
    bounds = np.append(0, np.bincount(habits.key).cumsum())

    @cache
    def longest_runs(deed: int) -> np.ndarray:
        return np.sort(longest[bounds[deed] : bounds[deed + 1]])

    def explain(visitor: int) -> tuple[slice, str]:
        run = best[visitor]
        stretch = slice(habits.order[first[run]], habits.order[last[run]] + 1)
        norm = _norm(longest_runs(action[run]), size[run], len(strength))
        return stretch, f"{trail.texts[action[run]]} {size[run]:,} times {trail.lasting(stretch)}, {manner}. {norm}"

    return Finding(trail, strength, explain)


def _chance_of_repeating(trail: Trail, habit: np.ndarray, size: np.ndarray) -> np.ndarray:
    """(actions,) from the habit and size of each run of two or more. The runs of a habit share one vote."""
    events = trail.habits.events
    runs = events - np.bincount(habit, size - 1, len(events))
    repeated = np.minimum(size - 1, COUNTED_REPEATS) / np.minimum(size, COUNTED_REPEATS)
    return np.maximum(rate_by_action(trail, np.bincount(habit, repeated, len(events)) / runs), LEAST_CHANCE)


def _surprise(chance: np.ndarray, size: np.ndarray) -> np.ndarray:
    """Minus the log of a beta-geometric tail: each repeat makes the next less surprising."""
    more, done = SAMENESS * chance, SAMENESS * (1 - chance)
    return betaln(more, done) - betaln(more + size - 1, done)


def _norm(longest: np.ndarray, count: int, everyone: int) -> str:
    """`longest` is sorted, and has the longest run of each visitor who does the action."""
    usual = longest[int(QUOTED_SHARE * (len(longest) - 1))]
    if usual >= count:
        return f"{len(longest) - longest.searchsorted(count):,} of {counted(everyone, 'visitor')} got that far."
    share = percent(longest.searchsorted(usual, "right") / len(longest))
    habit = "never repeat it that way" if usual == 1 else f"stop at {usual:,} or fewer"
    return f"Of the {len(longest):,} who do it, {share} {habit}."
