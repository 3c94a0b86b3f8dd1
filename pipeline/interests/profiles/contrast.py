"""Where the visitors of a site differ, and what sets some of them apart from the others."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from clickscape.pipeline.interests.classifier.tools import TOOLS
from clickscape.pipeline.interests.profiles.tree import ROOT, lineage, parent_of, rolled_up, within

ONE_SUBJECT = 0.8  # of a level's weight; a category with this much leaves the others only slivers
NOTABLE_LIFT = 1.5  # a smaller difference is hardly worth a stakeholder's time
NOTABLE_SHARE = 0.02  # nor is one in a category that the profile itself seldom visits
FEWEST_VISITS = 5  # the normal approximation needs about as many
LEAST_Z = 3.0  # standard errors; a tree has some hundreds of categories to be lucky in
CARRIED = 0.75  # a narrower category that makes this much of a wider one's difference is the truer name for it


@dataclass(frozen=True)
class Outline:
    """How to open the trees of one site, so that all its groups are seen on the same level and in the same colours."""

    opening: str = ROOT  # the first category in which the weight divides
    branches: tuple[str, ...] = ()  # its children, the heaviest first

    @classmethod
    def of(cls, weights: pd.Series) -> "Outline":
        """From the whole site's own weight in each category. A shop opens on `Top/Shopping`.

        Every site has a login or a cart, so tools do not count against its having one subject.
        """
        totals = rolled_up(weights[weights > 0]).sort_values(ascending=False, kind="stable")
        parents, opening, at = totals.index.map(parent_of), ROOT, ROOT
        while len(children := totals[parents == at].drop(TOOLS, errors="ignore")):
            opening = at if len(children) > 1 else opening
            if children.iloc[0] < ONE_SUBJECT * (totals[at] - (totals.get(TOOLS, 0) if at == ROOT else 0)):
                break
            at = children.index[0]
        return cls(opening, tuple(totals.index[parents == opening]))


def standouts(
    tree: pd.DataFrame, visits: pd.Series, others: pd.Series, busiest: Callable[[str], float] = lambda _: 0
) -> pd.DataFrame:
    """The rows of a tree that matter clearly more here than to the others, the most telling first.

    None lies within another. `visits` and `others` count the visits of both sides by category. A row has to pass a
    two-proportion z-test on them, less the visits that the group's `busiest` visitor made there. It is ranked by how
    far its share exceeds the others'.
    """
    tree = tree[(tree["lift"] >= NOTABLE_LIFT) & (tree["share"] >= NOTABLE_SHARE)]
    here, there = (rolled_up(each).reindex(tree["category"], fill_value=0).to_numpy() for each in (visits, others))
    ones = np.array([busiest(category) for category in tree["category"]])
    here, size, other_size = here - ones, np.maximum(visits.sum() - ones, 1), max(others.sum(), 1)
    pooled = (here + there) / (size + other_size)
    error = np.sqrt((pooled * (1 - pooled)).clip(0) * (1 / size + 1 / other_size))
    left = tree[(here >= FEWEST_VISITS) & (here / size - there / other_size >= LEAST_Z * error)]
    excess, found = left["share"] - left["elsewhere"], []
    while len(left):
        widest = excess[left.index].idxmax()
        inside = left["category"][within(left["category"], [left["category"][widest]])]
        found.append(inside[excess[inside.index] >= CARRIED * excess[widest]].str.count("/").idxmax())
        category = inside[found[-1]]
        left = left[~within(left["category"], [category]) & ~left["category"].isin(lineage(category))]
    return tree.loc[excess[found].sort_values(ascending=False, kind="stable").index].reset_index(drop=True)
