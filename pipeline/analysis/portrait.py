"""A group against another: the plain data behind a cluster's card, its page and a comparison."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

import numpy as np
import pandas as pd

from clickscape.pipeline.analysis.groups import Group
from clickscape.pipeline.behaviour.explanations.contrast import contrast, telling
from clickscape.pipeline.behaviour.explanations.habits import typical
from clickscape.pipeline.behaviour.explanations.journeys import Journeys, drop_offs, journeys
from clickscape.pipeline.behaviour.explanations.stages import habits, patterns
from clickscape.pipeline.behaviour.inputs import LogRun
from clickscape.pipeline.behaviour.stages import cohort, lexicon, sample, vectors
from clickscape.pipeline.engine.arrays import dense, similarity

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Portrait:
    """Habits and attributes are of all members. Patterns and journeys are of those in the sample."""

    run: LogRun
    group: Group
    other: Group

    @cached_property
    def rows(self) -> np.ndarray:
        """The group's rows in the log."""
        return self.run[cohort].rows[self.group.members]

    @cached_property
    def habits(self) -> pd.Series:
        return self._remembered("habits", lambda: typical(self.run[habits].iloc[self.rows]))

    @property
    def sampled(self) -> int:
        """How many of the group are in the sample."""
        return len(self.run[patterns].covered(self.group.members))

    @cached_property
    def reverse(self) -> "Portrait":
        return Portrait(self.run, self.other, self.group)

    @cached_property
    def _sure(self) -> pd.DataFrame:
        table = contrast(self.run[patterns], self.group.members, self.other.members)
        return table[table["sure"]]

    def patterns(self, count: int, *, more: bool = True, sequences: bool | None = None) -> pd.DataFrame:
        """What the group does `more` often, or less: text, here, elsewhere. Sequences only, none of them, or any."""
        return self._remembered(f"patterns {count} {more} {sequences}", lambda: self._patterns(count, more, sequences))

    def journeys(self, steps: int) -> Journeys:
        run = self.run
        return self._remembered(f"journeys {steps}", lambda: journeys(run[sample], run[lexicon], self.rows, steps))

    def drop_offs(self) -> pd.DataFrame:
        return self._remembered("drop-offs", lambda: drop_offs(self.run[sample], self.run[lexicon], self.rows))

    def attributes(self, values: int = 3) -> pd.DataFrame:
        """attribute, value, here, elsewhere: the commonest `values` of each attribute in the group."""
        return self._remembered(f"attributes {values}", lambda: self._attributes(values))

    def central(self, count: int) -> np.ndarray:
        """The rows in the log of the visitors nearest the group's centre."""
        return self._remembered(f"central {count} {self.run.key(vectors)}", lambda: self._central(count))

    def _remembered(self, name: str, make: Callable[[], T]) -> T:
        """By who is on each side, and never by a name or a key, which can come to mean others."""
        return self.run.remembered(patterns, f"{self._sides} {name}", make)

    @cached_property
    def _sides(self) -> str:
        sides = np.zeros((2, len(self.run[cohort].rows)), bool)
        sides[0, self.group.members] = sides[1, self.other.members] = True
        return hashlib.sha256(np.packbits(sides).tobytes()).hexdigest()

    def _patterns(self, count: int, more: bool, sequences: bool | None) -> pd.DataFrame:
        table = self._sure[(self._sure["strength"] > 0) == more]
        if sequences is not None:
            table = table[(table["kind"] == "sequence") == sequences]
        return telling(self.run[patterns], table, self.group.members, self.other.members, count)

    def _attributes(self, values: int) -> pd.DataFrame:
        found = []
        for name, column in self.run.log.attributes.items():
            here, elsewhere = (column.iloc[side.rows].value_counts(normalize=True) for side in (self, self.reverse))
            kept = (
                ["true"] if set(here.index.union(elsewhere.index)) - {""} <= {"true", "false"} else here.index[:values]
            )
            found += [(name, value or "unknown", here.get(value, 0), elsewhere.get(value, 0)) for value in kept]
        return pd.DataFrame(found, columns=["attribute", "value", "here", "elsewhere"])

    def _central(self, count: int) -> np.ndarray:
        own = self.run[vectors][self.group.members]
        closeness = similarity(own, dense(own.sum(axis=0))[None])[:, 0]
        return self.rows[pd.Series(closeness).nlargest(count).index]
