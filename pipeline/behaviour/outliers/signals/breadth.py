"""Page after page without ever going back to one."""

from collections.abc import Iterator

import numpy as np

from clickscape.pipeline.behaviour.outliers.finding import Finding, in_grains, strongest_stretch
from clickscape.pipeline.behaviour.outliers.habits import firsts
from clickscape.pipeline.behaviour.outliers.trail import Trail
from clickscape.pipeline.behaviour.outliers.usual import BORROWED_VOTES, excess_of, share_of
from clickscape.pipeline.wording import percent

SWEEPING = 0.8  # share of the usual returns to a page that a crawler leaves out
DEPTHS = 32  # doublings of the number of pages seen


def breadth(trail: Trail) -> Iterator[Finding]:
    views = trail.views
    new = firsts(views.spot, views.owner)
    share = views.norm("new addresses", lambda: share_of(new))
    if not 0 < share < 1:
        return
    # The more pages someone has seen, the likelier the next is one of them.
    depth = np.log2(views.depth + 1, dtype=np.float32).astype(np.int8)
    usual = views.norm("new by depth", lambda: _chance_of_new(new, depth, views.vote))
    evidence = in_grains(excess_of(usual, 1 - (1 - SWEEPING) * (1 - usual)))
    norm = f"against {percent(share)} {trail.judge.everywhere}"

    def word(stretch: slice) -> str:
        return (
            f"{np.count_nonzero(new[stretch]):,} of {stretch.stop - stretch.start:,} page views "
            f"{views.lasting(stretch)} were of an address new to this visitor, {norm}."
        )

    yield strongest_stretch(views, evidence.T.take(2 * depth + new), word)


def _chance_of_new(new: np.ndarray, depth: np.ndarray, vote: np.ndarray) -> np.ndarray:
    borrowed = BORROWED_VOTES * np.average(new, weights=vote)
    return (np.bincount(depth, new * vote, DEPTHS) + borrowed) / (np.bincount(depth, vote, DEPTHS) + BORROWED_VOTES)
