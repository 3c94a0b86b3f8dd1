"""A group against another: the plain data behind a cluster's card, its page and a comparison."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from clickscape.pipeline.arrays import dense, similarity
from clickscape.pipeline.explanations.contrast import contrast, telling
from clickscape.pipeline.explanations.groups import Group
from clickscape.pipeline.explanations.habits import typical
from clickscape.pipeline.explanations.stages import habits, patterns
from clickscape.pipeline.run import Run
from clickscape.pipeline.stages import audience, vectors


@dataclass(frozen=True, eq=False)
class Portrait:
    run: Run
    group: Group
    other: Group

    @cached_property
    def rows(self) -> np.ndarray:
        """The group's rows in the log."""
        return self.run[audience].rows[self.group.members]

    @cached_property
    def habits(self) -> pd.Series:
        return typical(self.run[habits].iloc[self.rows])

    @cached_property
    def reverse(self) -> "Portrait":
        return Portrait(self.run, self.other, self.group)

    @cached_property
    def _sure(self) -> pd.DataFrame:
        table = contrast(self.run[patterns], self.group.members, self.other.members)
        return table[table["sure"]]

    def patterns(self, count: int, *, more: bool = True, sequences: bool | None = None) -> pd.DataFrame:
        """What the group does `more` often, or less: text, here, elsewhere. Sequences only, none of them, or any."""
        table = self._sure[(self._sure["strength"] > 0) == more]
        if sequences is not None:
            table = table[(table["kind"] == "sequence") == sequences]
        return telling(self.run[patterns], table, self.group.members, self.other.members, count)

    def attributes(self, values: int = 3) -> pd.DataFrame:
        """attribute, value, here, elsewhere: the commonest `values` of each attribute in the group."""
        found = []
        for name, column in self.run.log.attributes.items():
            here, elsewhere = (column.iloc[side.rows].value_counts(normalize=True) for side in (self, self.reverse))
            kept = (
                ["true"] if set(here.index.union(elsewhere.index)) - {""} <= {"true", "false"} else here.index[:values]
            )
            found += [(name, value or "unknown", here.get(value, 0), elsewhere.get(value, 0)) for value in kept]
        return pd.DataFrame(found, columns=["attribute", "value", "here", "elsewhere"])

    def central(self, count: int) -> np.ndarray:
        """The rows in the log of the visitors nearest the group's centre."""
        own = self.run[vectors][self.group.members]
        closeness = similarity(own, dense(own.sum(axis=0))[None])[:, 0]
        return self.rows[np.argsort(-closeness, kind="stable")[:count]]
