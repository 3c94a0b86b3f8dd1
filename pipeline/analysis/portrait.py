"""A group against another: the tables behind a cluster's card, its page and a comparison."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TypeVar

import numpy as np
import pandas as pd

from clickscape.pipeline.analysis import tables
from clickscape.pipeline.analysis.context import Context
from clickscape.pipeline.analysis.groups import Group
from clickscape.pipeline.analysis.redaction.stages import MOSTLY, hidden_shares
from clickscape.pipeline.analysis.visitors import visitor_rows
from clickscape.pipeline.behaviour.explanations.contrast import contrast, telling
from clickscape.pipeline.behaviour.explanations.habits import typical
from clickscape.pipeline.behaviour.explanations.journeys import Journeys, drop_offs, journeys
from clickscape.pipeline.behaviour.explanations.stages import habits
from clickscape.pipeline.behaviour.stages import lexicon, sample, vectors
from clickscape.pipeline.engine.arrays import dense, similarity
from clickscape.pipeline.errors import InputError
from clickscape.pipeline.privacy.redactor import HIDDEN

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Portrait:
    """Habits, the goal and attributes are of all members. Patterns and journeys are of those in the sample."""

    _context: Context = field(repr=False)
    group: Group
    other: Group

    @cached_property
    def reverse(self) -> "Portrait":
        """The other group against this one."""
        return Portrait(self._context, self.other, self.group)

    @cached_property
    def habits(self) -> pd.Series:
        """The medians of events, sessions, pages, seconds and pace, and the shares with errors and with rage clicks."""
        return self._remembered("habits", lambda: typical(self._context.run[habits].iloc[self.group.rows]))

    @property
    def recorded_types(self) -> set[str]:
        """The types of event that the log has. Without errors in it, a share with errors means nothing."""
        return set(self._context.run[lexicon].actions["type"].unique())

    @property
    def goal_rate(self) -> float | None:
        """The share who reached the analysis's goal. None without one, or if it is ignored or not in the log."""
        try:
            reached = self._context.did(self._context.goal) if self._context.goal else None
        except InputError:
            return None
        return None if reached is None else float(reached[self.group.rows].mean())

    @property
    def sampled(self) -> int:
        """How many of the group are in the sample."""
        return len(self._context.run[self._context.patterns].covered(self.group.rows))

    @property
    def mostly_hidden(self) -> bool:
        """Whether the analysis is redacted, and hides most of what sets this group apart from the other."""
        sides = self.group.rows, self.other.rows
        parts = np.repeat([0, 1], list(map(len, sides)))

        def share() -> float:
            return hidden_shares(self._context.run, np.concatenate(sides), parts)[0]

        return bool(self._context.redaction and self._remembered("hidden share", share) > MOSTLY)

    def patterns(self, count: int = 6, *, more: bool = True, sequences: bool | None = None) -> pd.DataFrame:
        """What the group does `more` often, or less: text, here, elsewhere. Sequences only, none of them, or any."""
        return self._remembered(f"patterns {count} {more} {sequences}", lambda: self._patterns(count, more, sequences))

    def journeys(self, steps: int = 4) -> Journeys:
        """The first steps of the group's sessions, and where those begin and end."""
        return self._remembered(f"journeys {steps}", lambda: self._journeys(steps))

    def drop_offs(self) -> pd.DataFrame:
        """stop, here, elsewhere: the pages that end more than their share of sessions, the costliest first."""
        context, log = self._context, self._context.run[sample]
        found = self._remembered("drop-offs", lambda: drop_offs(log, context.lexicon, self.group.rows))
        return context.shown(tables.CONTRASTS, found)

    def attributes(self, values: int = 3) -> pd.DataFrame:
        """attribute, value, here, elsewhere: the commonest `values` of each attribute in the group."""
        table = self._context.shown(
            tables.CONTRASTS, self._remembered(f"values {values}", lambda: self._values(values))
        )
        return table[table["value"] != HIDDEN]

    def central(self, count: int) -> pd.DataFrame:
        """visitor, events: those nearest the group's centre."""
        name = f"central {count} {self._context.run.key(vectors)}"
        return visitor_rows(self._context, self._remembered(name, lambda: self._central(count)))

    def _remembered(self, name: str, make: Callable[[], T]) -> T:
        """Kept by who is on each side, and never by a name or a key, which can come to mean others."""
        return self._context.run.remembered(self._context.patterns, f"{self._sides} {name}", make)

    @cached_property
    def _sides(self) -> str:
        sides = np.zeros((2, len(self._context.run.log.visitors)), bool)
        sides[0, self.group.rows] = sides[1, self.other.rows] = True
        return hashlib.sha256(np.packbits(sides).tobytes()).hexdigest()

    @cached_property
    def _beyond_chance(self) -> pd.DataFrame:
        table = contrast(self._context.run[self._context.patterns], self.group.rows, self.other.rows)
        return table[table["sure"]]

    def _patterns(self, count: int, more: bool, sequences: bool | None) -> pd.DataFrame:
        table = self._beyond_chance[(self._beyond_chance["strength"] > 0) == more]
        if sequences is not None:
            table = table[(table["kind"] == "sequence") == sequences]
        table = telling(self._context.run[self._context.patterns], table, self.group.rows, self.other.rows, count)
        return self._context.shown(tables.CONTRASTS, table[["text", "here", "elsewhere"]])

    def _journeys(self, steps: int) -> Journeys:
        context = self._context
        found = journeys(context.run[sample], context.lexicon, self.group.rows, steps)
        shown = {name: context.shown(tables.JOURNEYS, getattr(found, name)) for name in ("flows", "entries", "exits")}
        return replace(found, **shown)

    def _values(self, count: int) -> pd.DataFrame:
        found = []
        for name, column in self._context.attributes.items():
            here, elsewhere = (column.iloc[side.rows].value_counts(normalize=True) for side in (self.group, self.other))
            yes_or_no = set(here.index.union(elsewhere.index)) - {""} <= {"true", "false"}
            kept = ["true"] if yes_or_no else here.index[:count]
            found += [(name, value, here.get(value, 0), elsewhere.get(value, 0)) for value in kept]
        return pd.DataFrame(found, columns=["attribute", "value", "here", "elsewhere"])

    def _central(self, count: int) -> np.ndarray:
        if len(self.group.members) < self.group.size:  # not all have vectors, so their lengths have to tell
            lengths = pd.Series(self._context.run.log.lengths[self.group.rows], self.group.rows)
            return (lengths - lengths.median()).abs().nsmallest(count).index.to_numpy()
        own = self._context.run[vectors][self.group.members]
        closeness = similarity(own, dense(own.sum(axis=0))[None])[:, 0]
        return self.group.rows[pd.Series(closeness).nlargest(count).index]
