"""The signal for repetition: one action again and again, compared with how readily others repeat it."""

from collections.abc import Iterator
from functools import cache

import numpy as np
from scipy.special import betaln

from clickscape.pipeline.behaviour.grouping import changes
from clickscape.pipeline.behaviour.outliers.estimators import smoothed_rates
from clickscape.pipeline.behaviour.outliers.event_arrays import INSTANT, EventArrays
from clickscape.pipeline.behaviour.outliers.finding import Finding, strongest_of
from clickscape.pipeline.behaviour.outliers.norms import Reference
from clickscape.pipeline.engine.arrays import in_order
from clickscape.pipeline.ingest.log.events import SECOND
from clickscape.pipeline.wording import percent

REACH = 6  # events: room to correct a field or two between tries
COUNTED_REPEATS = 3  # only the start of a run shapes the norm, so a long one weighs no more
MIN_PROBABILITY = 0.1  # whoever has repeated something once may well do so again
CONCENTRATION = 30  # of the beta prior on repeating: the lower, the more people differ and the less a run surprises
SHORTEST = 3  # twice is a double click
QUOTED_SHARE = 0.95  # a higher quantile would be the outliers' own when a few act alike


def repetition(events: EventArrays) -> Iterator[Finding]:
    """Yield the least likely run of one action, for three kinds of run: across addresses, at one, and rapid."""
    earlier, later = _repeats(events)
    pause = events.time.take(later) - events.time.take(earlier)
    stayed = events.action_at_url.take(later) == events.action_at_url.take(earlier)
    manners = {
        "from one address straight to another": (later - earlier == 1) & ~stayed,
        f"at one address, each within {REACH} events of the last": stayed,
        "each within 1 s of the last": (pause > INSTANT * SECOND) & (pause <= SECOND),
    }
    for manner, linked in manners.items():
        yield _runs(events, earlier.compress(linked), later.compress(linked), manner)


def _repeats(events: EventArrays) -> tuple[np.ndarray, np.ndarray]:
    """Return the indices of events and of their next repeats in the session, within REACH, ordered by action."""
    action, nearness = events.in_session(events.action), np.zeros(len(events), np.uint8)
    for back in range(1, REACH + 1):
        same = (action[back:] == action[:-back]).view(np.uint8)
        np.maximum(nearness[back:], same * (REACH + 1 - back), out=nearness[back:])
    later = np.flatnonzero(nearness > 0)
    later = later.take(in_order(events.action.take(later)))
    return later - (REACH + 1 - nearness.take(later)), later


def _runs(events: EventArrays, earlier: np.ndarray, later: np.ndarray, manner: str) -> Finding:
    """Chain the pairs of repeats that share an event into runs, and find each visitor's least likely run."""
    boundary = np.ones(len(later) + 1, bool)
    boundary[1:-1] = earlier[1:] != later[:-1]
    bounds = np.flatnonzero(boundary)
    first, last, size = earlier.take(bounds[:-1]), later.take(bounds[1:] - 1), np.diff(bounds) + 1
    probability = smoothed_rates(events, f"repeating {manner}", lambda: _rates(events, first, size))
    actions, sizes, visitors = events.norm(f"longest runs {manner}", lambda: _longest_runs(events, first, size))

    runs = np.flatnonzero(size >= SHORTEST)
    # The numbers of unseen actions depend on the batch, so they break no tie.
    runs = runs[np.lexsort((first[runs], np.minimum(events.action[first[runs]], events.reference.norms.actions)))]
    surprisal = _surprisal(np.maximum(probability[events.action[first[runs]]], MIN_PROBABILITY), size[runs])
    strength, best = strongest_of(events, events.owner[first[runs]], surprisal)

    @cache
    def norm(action: int, count: int) -> str:
        own = slice(*actions.searchsorted([action, action + 1]))
        return _norm_in_words(events.reference, np.repeat(sizes[own], visitors[own]), count)

    def explain(visitor: int) -> tuple[slice, str]:
        run = runs[best[visitor]]
        stretch = slice(first.item(run), last.item(run) + 1)
        action, count = events.action.item(stretch.start), size.item(run)
        what = f"{events.texts[action]} {count:,} times{events.whereabouts(stretch, action)}"
        return stretch, f"{what} {events.time_taken(stretch)}, {manner}. {norm(action, count)}"

    return Finding(events, strength, explain)


def _rates(events: EventArrays, first: np.ndarray, size: np.ndarray) -> np.ndarray:
    """Return each action's rate of repeating, as the mean over a visitor's runs, summed over its visitors.

    `first` and `size` are the first event and the length of each run of two or more.
    """
    pair, counts = events.visitor_actions.pair_of[first], events.visitor_actions.counts
    own = changes(pair).cumsum() - 1
    runs = counts[pair] - np.bincount(own, size - 1)[own]
    repeated = np.minimum(size - 1, COUNTED_REPEATS) / np.minimum(size, COUNTED_REPEATS)
    return np.bincount(events.action[first], repeated / runs, len(events.action_types))


def _longest_runs(events: EventArrays, first: np.ndarray, size: np.ndarray) -> np.ndarray:
    """Return sorted triples of an action, a size, and for how many visitors that is their longest run of it.

    Shape: (3, triples).
    """
    start = np.flatnonzero(changes(events.visitor_actions.pair_of[first]))
    action, base = events.action[first[start]], np.int64(size.max(initial=1)) + 1
    pairs, visitors = np.unique(action * base + np.maximum.reduceat(size, start), return_counts=True)
    never = np.diff(events.action_offsets) - np.bincount(action, minlength=len(events.action_types))
    pairs, visitors = np.append(pairs, np.arange(len(never)) * base + 1), np.append(visitors, never)
    return np.array([*np.divmod(pairs, base), visitors], np.int32)[:, pairs.argsort()]


def _surprisal(probability: np.ndarray, size: np.ndarray) -> np.ndarray:
    """Return minus the log of a beta-geometric tail, in which each repeat makes the next less surprising."""
    alpha, beta = CONCENTRATION * probability, CONCENTRATION * (1 - probability)
    return betaln(alpha, beta) - betaln(alpha + size - 1, beta)


def _norm_in_words(reference: Reference, longest: np.ndarray, count: int) -> str:
    """Compare a run of `count` with `longest`, the sorted longest runs of the sample's visitors who do the action."""
    if not len(longest):
        return f"{reference.others(0).capitalize()} does it."
    usual = longest[int(QUOTED_SHARE * (len(longest) - 1))]
    if usual >= count:
        return f"{reference.among(len(longest) - int(longest.searchsorted(count)))} got that far."
    share = percent(longest.searchsorted(usual, "right") / len(longest))
    usually = "never repeat it that way" if usual == 1 else f"stop at {usual:,} or fewer"
    return f"Of the {reference.counted(len(longest))} who do it, {share} {usually}."
