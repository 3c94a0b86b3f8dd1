"""One action again and again, against how readily others repeat it."""

from collections.abc import Iterator
from functools import cache

import numpy as np
from scipy.special import betaln

from clickscape.pipeline.outliers.finding import Finding
from clickscape.pipeline.outliers.norms import grouped
from clickscape.pipeline.outliers.trail import Trail
from clickscape.pipeline.sources.log import SECOND
from clickscape.pipeline.wording import counted, percent

REACH = 6  # events: room to correct a field or two between tries
COUNTED_REPEATS = 3  # only the start of a run shapes the norm, so a long one weighs no more
BORROWED_VISITORS = 30  # an action's norm leans on its type's as if this many more had done it...
BORROWED_SHARE = 0.02  # ...plus this share of everyone, to outvote a herd that has the action to itself
SAMENESS = 20  # how alike people are in their chance of repeating; the lower, the less a long run surprises
SHORTEST = 3  # twice is a double click
QUOTED_SHARE = 0.95


def repetition(trail: Trail) -> Iterator[Finding]:
    order = grouped(trail.action)
    session = np.cumsum(trail.log.opens_session, dtype=np.int32)[order]
    again = (np.diff(trail.action[order]) == 0) & (np.diff(session) == 0)
    apart, pause = np.diff(order), np.diff(trail.log.time[order])
    near = again & (apart <= REACH)
    in_place = np.diff(trail.address[order]) == 0
    yield _runs(trail, order, again & (apart == 1), "in a row")
    yield _runs(trail, order, near & in_place, f"at one address, each within {REACH} events of the last")
    yield _runs(trail, order, near & (pause > 0) & (pause <= SECOND), "in a burst, each within 1 s of the last")


def _runs(trail: Trail, order: np.ndarray, linked: np.ndarray, manner: str) -> Finding:
    """`linked` says whether each event in `order` and the next are in one run."""
    firsts = np.flatnonzero(np.append(True, ~linked))
    size = np.diff(firsts, append=len(order))
    begins = order[firsts]
    action, owner = trail.action[begins], trail.log.owner[begins]
    doers = np.flatnonzero((np.diff(owner, prepend=-1) != 0) | (np.diff(action, prepend=-1) != 0))
    chance = _chance_of_repeating(trail, action[doers], size, doers)
    doer_action, longest = action[doers], np.maximum.reduceat(size, doers)

    long = size >= SHORTEST
    firsts, size, action, owner = firsts[long], size[long], action[long], owner[long]
    more, done = SAMENESS * chance[action], SAMENESS * (1 - chance[action])
    surprise = betaln(more, done) - betaln(more + size - 1, done)  # the tail of a beta-geometric
    strength, best = np.zeros(len(trail.log.visitors)), np.zeros(len(trail.log.visitors), int)
    np.maximum.at(strength, owner, surprise)
    winners = np.flatnonzero(surprise == strength[owner])
    best[owner[winners]] = winners

    @cache
    def longest_of(deed: int) -> np.ndarray:
        return np.sort(longest[slice(*doer_action.searchsorted(np.array([deed, deed + 1], doer_action.dtype)))])

    def explain(visitor: int) -> tuple[slice, str]:
        first, count, deed = firsts[best[visitor]], size[best[visitor]], action[best[visitor]]
        stretch = slice(order[first], order[first + count - 1] + 1)
        norm = _norm(longest_of(deed), count, len(strength))
        return stretch, f"{trail.texts[deed]} {count:,} times {trail.lasting(stretch)}, {manner}. {norm}"

    return Finding(trail, strength, explain)


def _chance_of_repeating(trail: Trail, action: np.ndarray, size: np.ndarray, doers: np.ndarray) -> np.ndarray:
    """(actions,). Each visitor's runs of an action, which start at `doers`, share one vote."""
    runs = np.diff(doers, append=len(size))
    repeats, stops = (
        np.bincount(action, np.add.reduceat(outcome, doers) / runs, len(trail.types))
        for outcome in (np.minimum(size - 1, COUNTED_REPEATS), (size <= COUNTED_REPEATS).astype(int))
    )
    # A type that few ever do, such as errors, can be all herd too.
    borrowed = BORROWED_VISITORS + BORROWED_SHARE * len(trail.log.visitors)
    tries = repeats + stops
    overall = (repeats.sum() + 1) / (tries.sum() + 2)
    of_type = (np.bincount(trail.types, repeats) + borrowed * overall) / (np.bincount(trail.types, tries) + borrowed)
    return (repeats + borrowed * of_type[trail.types]) / (tries + borrowed)


def _norm(longest: np.ndarray, count: int, everyone: int) -> str:
    """`longest` is sorted, and has the longest run of each visitor who does the action."""
    usual = longest[int(QUOTED_SHARE * (len(longest) - 1))]
    if usual >= count:
        return f"{len(longest) - longest.searchsorted(count):,} of {counted(everyone, 'visitor')} got that far."
    share = percent(longest.searchsorted(usual, "right") / len(longest))
    habit = "never repeat it that way" if usual == 1 else f"stop at {usual:,} or fewer"
    return f"Of the {len(longest):,} who do it, {share} {habit}."
