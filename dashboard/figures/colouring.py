"""How the dots of a map are coloured."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from clickscape.dashboard.figures.theme import FADED, MUTED, colour
from clickscape.pipeline.analysis import Analysis, Group

REST, OTHER_KINDS = -2, -1


@dataclass(frozen=True)
class Series:
    name: str
    colour: str
    scale: float = 1  # of its dots


@dataclass(frozen=True, eq=False)
class Colouring:
    groups: np.ndarray  # the number of each clustered visitor's series
    legend: dict[int, Series]  # in drawing order

    def only(self, members: np.ndarray) -> "Colouring":
        """Everyone else fades."""
        groups = np.full(len(self.groups), REST)
        groups[members] = self.groups[members]
        left = {number: self.legend[number] for number in self.legend if number in groups[members]}
        return Colouring(groups, {REST: Series("Everyone else", FADED), **left})

    def marking(self, members: np.ndarray, series: Series) -> "Colouring":
        """Some visitors are drawn on top, as a series of their own."""
        if not len(members):
            return self
        groups, number = self.groups.copy(), max(0, *self.legend) + 1
        groups[members] = number
        return replace(self, groups=groups, legend=self.legend | {number: series})


def by_cluster(analysis: Analysis) -> Colouring:
    legend = {group.cluster: Series(group.name, colour(group.colour)) for group in analysis.groups}
    return Colouring(analysis.map.clusters, legend)


def by_part(analysis: Analysis, parts: list[Group], others: str = FADED) -> Colouring:
    """A colour for each part of one cluster. The other clusters are drawn beneath, in the colour `others`."""
    groups = analysis.map.numbered(parts)
    legend = {OTHER_KINDS: Series("Other kinds", others)} if (groups == OTHER_KINDS).any() else {}
    legend |= {number: Series(part.name, colour(part.colour)) for number, part in enumerate(parts)}
    return Colouring(groups, legend)


def by_value(values: pd.Series, blank: str = "Unknown") -> Colouring:
    """A colour for each value, the commonest first. Empty values are grey, and drawn beneath."""
    names = values[values != ""].value_counts().index
    legend = {-1: Series(blank, MUTED)} if (values == "").any() else {}
    legend |= {number: Series(name, colour(number)) for number, name in enumerate(names)}
    return Colouring(names.get_indexer(values), legend)
