"""Page after page without ever going back to one."""

from collections.abc import Iterator

import numpy as np

from clickscape.pipeline.outliers.finding import Finding, strongest_stretch
from clickscape.pipeline.outliers.habits import find_habits
from clickscape.pipeline.outliers.norms import BORROWED_VOTES, excess_of
from clickscape.pipeline.outliers.trail import Trail
from clickscape.pipeline.wording import percent

SWEEPING = 0.8  # share of the usual returns to a page that a crawler leaves out


def breadth(trail: Trail) -> Iterator[Finding]:
    views = trail.views
    new = find_habits(views.spot, views.log.owner).firsts()
    if new.all():
        return
    # The more pages someone has seen, the likelier the next is one of them.
    depth = np.log2(views.depth + 1).astype(int)
    overall = np.average(new, weights=views.vote)
    usual = (np.bincount(depth, new * views.vote) + BORROWED_VOTES * overall) / (
        np.bincount(depth, views.vote) + BORROWED_VOTES
    )
    evidence = excess_of(usual, 1 - (1 - SWEEPING) * (1 - usual))[new.astype(np.int8), depth]
    share = percent(new.mean())

    def word(stretch: slice) -> str:
        return (
            f"{np.count_nonzero(new[stretch]):,} of {stretch.stop - stretch.start:,} page views "
            f"{views.lasting(stretch)} were of an address new to this visitor, against {share} in the whole log."
        )

    yield strongest_stretch(views, evidence, word)
