"""The signal for crawlers: page after page, without ever going back to one."""

from collections.abc import Iterator

import numpy as np

from clickscape.pipeline.behaviour.grouping import firsts
from clickscape.pipeline.behaviour.outliers.estimators import PRIOR_WEIGHT, log_likelihood_ratios, share_of
from clickscape.pipeline.behaviour.outliers.event_arrays import EventArrays
from clickscape.pipeline.behaviour.outliers.finding import Finding, quantize, strongest_stretch
from clickscape.pipeline.wording import percent

SKIPPED_RETURNS = 0.8  # share of the usual returns to a page that a crawler leaves out
DEPTHS = 32  # doublings of the number of pages seen


def breadth(events: EventArrays) -> Iterator[Finding]:
    """Yield the stretch of page views in which new addresses most exceed their usual share."""
    views = events.views
    new = firsts(views.action_at_url, views.owner)
    share = views.norm("new addresses", lambda: share_of(new))
    if not 0 < share < 1:
        return
    # The more pages someone has seen, the likelier the next is one of them.
    depth = np.log2(views.depth + 1, dtype=np.float32).astype(np.int8)
    usual = views.norm("new by depth", lambda: _probability_of_new(new, depth, views.weight))
    evidence = quantize(log_likelihood_ratios(usual, 1 - (1 - SKIPPED_RETURNS) * (1 - usual)))
    norm = f"against {percent(share)} {events.reference.everywhere}"

    def describe(stretch: slice) -> str:
        return (
            f"{np.count_nonzero(new[stretch]):,} of {stretch.stop - stretch.start:,} page views "
            f"{views.time_taken(stretch)} were of an address new to this visitor, {norm}. "
            f"{views.chiefly(*views.rows(stretch))}"
        )

    yield strongest_stretch(views, evidence.T.take(2 * depth + new), describe)


def _probability_of_new(new: np.ndarray, depth: np.ndarray, weight: np.ndarray) -> np.ndarray:
    """Return the smoothed probability that a page view is of a new address, by depth. Shape: (DEPTHS,)."""
    prior = PRIOR_WEIGHT * np.average(new, weights=weight)
    return (np.bincount(depth, new * weight, DEPTHS) + prior) / (np.bincount(depth, weight, DEPTHS) + PRIOR_WEIGHT)
