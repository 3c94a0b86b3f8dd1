"""The map of visitors. Its arrays have an item for each clustered visitor, as `Group.members` counts them."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from clickscape.pipeline.analysis import tables
from clickscape.pipeline.analysis.cluster_identity import named_clusters
from clickscape.pipeline.analysis.context import Context
from clickscape.pipeline.analysis.groups import Group
from clickscape.pipeline.analysis.outliers import ranks
from clickscape.pipeline.analysis.selections import outline_of
from clickscape.pipeline.behaviour.clusters.dots import dots, label_positions
from clickscape.pipeline.behaviour.outliers.stages import outliers
from clickscape.pipeline.behaviour.stages import (
    chosen_map,
    clusters,
    cohort,
    coordinates,
    refinable,
    refined_coordinates,
)
from clickscape.pipeline.errors import InputError

ODDEST_SHARE = 50  # one dot in so many is kept for the oddest visitors
VERSION_DIGITS = 10  # a version goes into addresses


@dataclass(frozen=True, eq=False)
class VisitorMap:
    _context: Context = field(repr=False)

    @property
    def version(self) -> str:
        """A text that changes whenever the dots move."""
        return self._context.run.key(chosen_map(self._context.run))[:VERSION_DIGITS]

    @property
    def versions(self) -> tuple[str, str]:
        """The `version` of the quick map and of the refined one, whether or not they have been worked out."""
        quick, refined = (self._context.run.key(each)[:VERSION_DIGITS] for each in (coordinates, refined_coordinates))
        return quick, refined

    @property
    def refinable(self) -> bool:
        """Whether the setting `refine_map` makes a difference."""
        return self._context.run[refinable]

    @property
    def rows(self) -> np.ndarray:
        """Each one's row in the log."""
        return self._context.run[cohort].rows

    @property
    def clusters(self) -> np.ndarray:
        return self._context.run[clusters]

    @property
    def odd(self) -> np.ndarray:
        """Whether each is an outlier."""
        return self._context.run[outliers]["odd"].to_numpy()[self.rows]

    def attribute(self, name: str) -> pd.Series:
        """Each one's value of an attribute."""
        if name not in self._context.attributes:
            raise InputError(
                f"There is no such attribute. This log has: {', '.join(self._context.attributes) or 'none'}."
            )
        return self._context.shown(tables.ATTRIBUTES, self._context.attributes[[name]].iloc[self.rows])[name]

    def members(self, visitors: list[str]) -> np.ndarray:
        """The positions of those of some visitors who are on the map."""
        return np.flatnonzero(self._context.ids.isin(visitors).to_numpy()[self.rows])

    def outline(self, selection: str) -> np.ndarray | None:
        """The corners of the lasso of a selection, by its id, if it was drawn on this very map."""
        return outline_of(self._context, selection)

    def dots(self, groups: np.ndarray, most: int) -> pd.DataFrame:
        """visitor, events, x, y, group, and how many of that group are `alike` there. `groups` is each one's number.

        Past `most` dots it is a sample of each group that keeps the oddest visitors.
        """
        run = self._context.run
        oddest = np.flatnonzero(ranks(run)[self.rows] <= most // ODDEST_SHARE)
        shown = dots(run[chosen_map(run)], groups, run[cohort].order, oddest, most)
        rows = self.rows[shown["member"]]
        table = shown.assign(visitor=run.log.visitors.array.take(rows), events=run.log.lengths[rows])
        return self._context.shown(tables.DOTS, table)

    def numbered(self, groups: list[Group]) -> np.ndarray:
        """The position among `groups` of the one that each is in, or -1."""
        numbers = np.full(len(self.rows), -1)
        for number, group in enumerate(groups):
            numbers[group.members] = number
        return numbers

    def labels(self, groups: list[Group] | None = None) -> pd.DataFrame:
        """x, y, name: where the name of each of some groups belongs, or else of each cluster."""
        if groups:
            where = self._spots(self.numbered(groups)).drop(-1, errors="ignore")
            return where.assign(name=[groups[number].name for number in where.index])
        run = self._context.run
        where = run.remembered(chosen_map(run), f"labels {run.key(clusters)}", lambda: self._spots(self.clusters))
        return where.assign(name=named_clusters(self._context)["name"])

    def _spots(self, groups: np.ndarray) -> pd.DataFrame:
        run = self._context.run
        order = run[cohort].order
        return label_positions(run[chosen_map(run)][order], groups[order])
