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
from clickscape.pipeline.analysis.funnel import Outcome, funnel_of
from clickscape.pipeline.analysis.groups import Group
from clickscape.pipeline.analysis.redaction.stages import MOSTLY, hidden_shares
from clickscape.pipeline.analysis.visitors import visitor_rows
from clickscape.pipeline.behaviour.explanations.contrast import contrast, telling
from clickscape.pipeline.behaviour.explanations.description import (
    as_absences,
    commonest,
    describe,
    highlights,
    worth_saying,
)
from clickscape.pipeline.behaviour.explanations.habits import typical, unmeasured
from clickscape.pipeline.behaviour.explanations.journeys import Journeys, drop_offs, journeys
from clickscape.pipeline.behaviour.explanations.patterns import THEN, subjects_of
from clickscape.pipeline.behaviour.explanations.stages import habits
from clickscape.pipeline.behaviour.goals.stages import happy_endings
from clickscape.pipeline.behaviour.segments.rates import Difference, difference
from clickscape.pipeline.behaviour.stages import lengths, lexicon, sample, vectors
from clickscape.pipeline.engine.arrays import dense, similarity
from clickscape.pipeline.privacy.redactor import HIDDEN
from clickscape.pipeline.wording import counted

T = TypeVar("T")
SENTENCE = 3  # highlights that a description is made from; a card shows as many
USUAL_LENGTHS = 0.2  # the share of a group, nearest its median length, among whom the most typical are sought
SAME_GROUP = 0.02  # a pattern that is this close to all of a selection, and to none of the others, restates it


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
        """The medians of events, sessions, pages, seconds and pace, and the shares with errors and with rage clicks.

        What the log cannot measure is NaN: time without times, say, or rage clicks without elements.
        """
        run = self._context.run
        found = self._remembered("habits", lambda: typical(run[habits].iloc[self.group.rows]))
        lacking = run.remembered(lexicon, "unmeasured", lambda: unmeasured(run[sample], run[lexicon]))
        return found.mask(found.index.isin(lacking))

    @property
    def description(self) -> str:
        """One sentence on what they do, and do not do, with words such as "all" and "most" by the actual shares."""
        exact = self.sampled == self.group.size
        if len(found := worth_saying(self._highlights(SENTENCE, every_ground=True), self.group.grounds)):
            return describe(self._shown(found), exact)
        common = self._shown(self._remembered("common", lambda: commonest(self._contrast)))
        if common.empty:
            return f"The median visitor has {counted(self.habits['events'], 'event')}." if self.group.size else ""
        return describe(common.assign(elsewhere=0), exact, distinct=not self.other.size)

    @cached_property
    def outcome(self) -> Outcome | None:
        """How many of them reached the goal. None without one."""
        funnel = funnel_of(self._context)
        return funnel.outcome(self.group) if funnel else None

    @property
    def goal_difference(self) -> Difference | None:
        """Their goal rate less the other group's, with its 95% interval. None without a goal, or an empty side."""
        own, other = self.outcome, self.reverse.outcome
        if own is None or other is None or not (own.visitors and other.visitors):
            return None
        return difference(own.reached, own.visitors, other.reached, other.visitors)

    @property
    def overlap(self) -> int:
        """How many visitors are in both groups."""
        return len(np.intersect1d(self.group.rows, self.other.rows, assume_unique=True))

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

    def highlights(self, count: int = 3) -> pd.DataFrame:
        """text, here, elsewhere: what its name rests on, and then the most telling of what they do or never do."""
        return as_absences(self._shown(self._highlights(count)))

    def journeys(self, steps: int = 4) -> Journeys:
        """The first steps of the group's sessions, and where those begin and end."""
        return self._remembered(f"journeys {steps}", lambda: self._journeys(steps))

    def drop_offs(self) -> pd.DataFrame:
        """stop, here, elsewhere: the pages that end more than their share of sessions, the costliest first.

        A session that reaches the goal is no drop-off, wherever it ends.
        """
        context, run = self._context, self._context.run
        found = self._remembered(
            f"drop-offs {run.key(happy_endings)}",
            lambda: drop_offs(run[sample], context.lexicon, self.group.rows, run[happy_endings]),
        )
        return context.shown(tables.CONTRASTS, found)

    def attributes(self, values: int = 3) -> pd.DataFrame:
        """attribute, value, here, elsewhere: the commonest `values` of each attribute in the group."""
        table = self._context.shown(
            tables.CONTRASTS, self._remembered(f"values {values}", lambda: self._values(values))
        )
        return table[(table["value"] != HIDDEN) & ~table["attribute"].map(self._selects_by).astype(bool)]

    def central(self, count: int) -> pd.DataFrame:
        """visitor, events (those of interest): of the visitors of a usual length, those nearest the centre."""
        name = f"central {count} {self._context.run.key(vectors)}"
        rows = self._remembered(name, lambda: self._central(count))
        return visitor_rows(self._context, rows).assign(events=self._context.run[lengths][rows])

    def _remembered(self, name: str, make: Callable[[], T]) -> T:
        """Kept by who is on each side, and never by a name or a key, which can come to mean others."""
        return self._context.run.remembered(self._context.patterns, f"{self._sides} {self._restated} {name}", make)

    @cached_property
    def _sides(self) -> str:
        sides = np.zeros((2, len(self._context.run.log.visitors)), bool)
        sides[0, self.group.rows] = sides[1, self.other.rows] = True
        return hashlib.sha256(np.packbits(sides).tobytes()).hexdigest()

    @cached_property
    def _restated(self) -> list[str]:
        """The subjects of the events by which either side was selected."""
        texts = [*self.group.by_events, *self.other.by_events]
        words = self._context.lexicon
        return subjects_of(words)[words.actions["text"].isin(texts)].tolist() if texts else []

    def _selects_by(self, attribute: str) -> bool:
        return attribute in (*self.group.by_attributes, *self.other.by_attributes)

    @cached_property
    def _contrast(self) -> pd.DataFrame:
        """Without the patterns that restate the selection."""
        table = contrast(self._context.run[self._context.patterns], self.group.rows, self.other.rows)
        if not self._restated:
            return table
        about_it = table["about"].map(lambda about: not set(about.split(THEN)).isdisjoint(self._restated))
        return table[~about_it & ((table["here"] - table["elsewhere"]).abs() < 1 - SAME_GROUP)]

    def _shown(self, table: pd.DataFrame) -> pd.DataFrame:
        return self._context.shown(tables.CONTRASTS, table[["text", "here", "elsewhere"]])

    def _highlights(self, count: int, every_ground: bool = False) -> pd.DataFrame:
        group, found = self.group, self._context.run[self._context.patterns]
        return self._remembered(
            f"highlights {count} {group.grounds} {every_ground}",
            lambda: highlights(found, self._contrast, group.rows, self.other.rows, count, group.grounds, every_ground),
        )

    def _patterns(self, count: int, more: bool, sequences: bool | None) -> pd.DataFrame:
        table = self._contrast[self._contrast["sure"] & ((self._contrast["strength"] > 0) == more)]
        if sequences is not None:
            table = table[(table["kind"] == "sequence") == sequences]
        if not more:  # less of one depth is more of another, and is told as that
            table = table[table["kind"] != "habit"]
        found = self._context.run[self._context.patterns]
        return self._shown(telling(found, table, self.group.rows, self.other.rows, count))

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
        rank = pd.Series(self._context.run[lengths][self.group.rows]).rank()
        off = (rank - rank.median()).abs()
        if len(self.group.members) < self.group.size:  # not all have vectors, so their lengths have to tell
            return self.group.rows[off.nsmallest(count).index]
        usual = off.nsmallest(max(count, round(USUAL_LENGTHS * len(off))), keep="all").index
        own = self._context.run[vectors][self.group.members]
        closeness = similarity(own[usual.to_numpy()], dense(own.sum(axis=0))[None])[:, 0]
        return self.group.rows[pd.Series(closeness, usual).nlargest(count).index]
