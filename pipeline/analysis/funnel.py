"""The goal and its funnel: how many reach each step, where the others go, and how they differ."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import numpy as np
import pandas as pd

from clickscape.pipeline.analysis import tables
from clickscape.pipeline.analysis.context import Context
from clickscape.pipeline.analysis.groups import Group, cluster_groups
from clickscape.pipeline.analysis.segment_members import path_key
from clickscape.pipeline.behaviour.explanations.contrast import differences, z_scores
from clickscape.pipeline.behaviour.goals.conversions import Conversions, in_order
from clickscape.pipeline.behaviour.goals.leaving import LEFT, done_before, next_stops, telling_attributes
from clickscape.pipeline.behaviour.goals.stages import conversions, indexed_log, people, present
from clickscape.pipeline.behaviour.indexing import NEVER, Stream
from clickscape.pipeline.behaviour.inputs import NO_GOAL
from clickscape.pipeline.errors import InputError
from clickscape.pipeline.privacy.redactor import HIDDEN

__all__ = ["NO_GOAL", "Funnel", "Outcome", "checked_funnel", "funnel_events", "funnel_of", "goal_problem"]

EVERYONE = "Everyone"
BEYOND_CHANCE = 2.5  # standard errors, for the worst of a few steps
DETAILED_BATCHES = 2  # are read for a step's details: two million events, which stay in memory
SAME_VISITORS = 0.8  # the Jaccard overlap from which two earlier deeds say the same
CANDIDATES = 40
MOST_STEPS = 12


class Outcome(NamedTuple):
    """What some visitors came to."""

    visitors: int
    reached: int
    amounts: dict[str, float]  # by currency, which is "" if the log names none; empty if the goal has no worth

    @property
    def amount(self) -> float | None:
        """The goal's worth. None where it has none, or is in several currencies, which cannot be added."""
        return next(iter(self.amounts.values())) if len(self.amounts) == 1 else None

    @property
    def rate(self) -> float:
        return self.reached / self.visitors if self.visitors else np.nan


@dataclass(frozen=True, eq=False)
class Funnel:
    """It is counted on all events within the dates. Without a group it is of everyone but robots, however brief.

    Steps are numbered from 1, and the last is the goal. A visitor comes to a step by doing it after all the earlier
    ones, in any session.
    """

    _context: Context = field(repr=False)

    @cached_property
    def names(self) -> list[str]:
        """How each step reads."""
        return self._context.step_labels(self._found.steps)

    @property
    def goal(self) -> str:
        return self.names[-1]

    @property
    def keys(self) -> tuple[str, ...]:
        """What a link or an edit should hold for each step."""
        self._context.refuse_if_redacted()
        return self._found.steps

    @property
    def is_proposed(self) -> bool:
        """Whether the goal is the log's obvious one, as nobody has chosen any."""
        return self._found.is_proposed

    @property
    def is_edited(self) -> bool:
        return self._found.is_edited

    @property
    def is_sampled(self) -> bool:
        """Whether `went_instead` and `differences` rest on a random part of the visitors."""
        return len(self._context.run.log.batches) > DETAILED_BATCHES

    @property
    def before(self) -> str:
        """The value of `Settings.before` that stops each visit where the funnel begins."""
        self._context.refuse_if_redacted()
        return funnel_events(self._context)

    def with_step(self, step: str) -> list[str]:
        """The steps before the goal and one more, at the place where the most visitors get through them all."""
        log, count = self._context.run[indexed_log], len(self._found.reached)
        *known, added = log.occurrences([*self.keys, step])
        through = [(in_order([*known[:at], added, *known[at:]], count)[-1] < NEVER).sum() for at in range(len(known))]
        at = int(np.argmax(through))
        return [*self.keys[:at], step, *self.keys[at:-1]]

    def outcome(self, group: Group | None = None) -> Outcome:
        """Those who reached the goal count whether or not they took every step."""
        rows, found = self._rows(group), self._found
        return Outcome(len(rows), int(found.reached[rows].sum()), found.amounts(rows))

    def steps(self, group: Group | None = None, against: Group | None = None) -> pd.DataFrame:
        """step, name, visitors, went_on (the share who came to the next step), others, worst.

        `others` is that share in the group that it is set `against`, or else among everyone else.
        For a group, the `worst` step is where it loses most visitors beyond the others' rate, if that is no chance. For
        everyone, it is the one from which the smallest share goes on.
        """
        own, others = self._counts(self._rows(group)), self._counts(against.rows if against else self._others(group))
        went_on, usual = (
            np.append(each[1:] / np.where(each[:-1], each[:-1], np.nan), np.nan) for each in (own, others)
        )
        sure = np.append(z_scores(own[1:], own[:-1], others[1:], others[:-1]) <= -BEYOND_CHANCE, False)
        loss = np.nan_to_num(own * (usual - went_on) * sure if group else 1 - went_on)
        step = np.arange(1, len(own) + 1)
        worst = (step == loss.argmax() + 1) & (loss > 0)
        table = pd.DataFrame({"step": step, "visitors": own, "went_on": went_on, "others": usual, "worst": worst})
        table = self._context.shown(tables.FUNNEL, table)
        table.insert(1, "name", self.names)
        return table

    def table(self, segments: Sequence[Group] = ()) -> pd.DataFrame:
        """group, step, name, visitors: for everyone, each cluster and then some segments, as in funnel.csv."""
        groups = [(EVERYONE, None), *((group.name, group) for group in (*cluster_groups(self._context), *segments))]
        found = pd.concat([self.steps(group).assign(group=name) for name, group in groups], ignore_index=True)
        return found[["group", "step", "name", "visitors"]]

    def side_keys(self, step: int, group: Group | None = None) -> tuple[str, str]:
        """The keys of two groups: those who went on from a step, and those who stopped there."""
        steps, within = self._found.steps, group.key if group else ""
        went_on = path_key(self._context, steps[: step + 1], within=within)
        return went_on, path_key(self._context, steps[:step], steps[step], within=within, never=steps[-1])

    def went_instead(self, step: int, group: Group | None = None, count: int = 5) -> pd.DataFrame:
        """name, share: what those who stopped at a step did after their last try. An empty name: the session ended."""
        log, (_, stopped) = self._context.run[indexed_log], self._sides(step, group)
        counts = next_stops(log, self._streams(), self._found.steps[step - 1], self._times(step, stopped))
        names = log.events["label"].reindex(counts.index).mask(counts.index == LEFT, "")
        table = pd.DataFrame({"name": names, "share": counts / counts.sum()}).reset_index(drop=True)
        shares = self._context.shown(tables.FUNNEL, table).groupby("name")["share"].sum()
        return shares.nlargest(count).reset_index()

    def differences(self, step: int, group: Group | None = None, count: int = 6) -> pd.DataFrame:
        """text, here (the share of those who went on from a step), elsewhere (of those who stopped there).

        They are what the two had done before they came to the step, and their attributes, where they differ beyond
        chance. The strongest come first.
        """
        context, streams = self._context, self._streams()
        read = streams[-1].first + len(streams[-1].log.visitors)
        went_on, stopped = (side[side < read] for side in self._sides(step, group))
        facts = self._facts(streams, self._times(step, np.concatenate([went_on, stopped])))
        here, elsewhere = (facts["text"][facts["visitor"].isin(side)].value_counts() for side in (went_on, stopped))
        table = pd.DataFrame(differences(here.to_numpy(), len(went_on), elsewhere[here.index].to_numpy(), len(stopped)))
        table = table.assign(text=here.index.astype("str"))[table["sure"]]
        table = table.iloc[np.argsort(-table["strength"].abs().to_numpy(), kind="stable")[:CANDIDATES]]
        holders = {text: set(facts["visitor"][facts["text"] == text]) for text in table["text"]}
        told: list[str] = []
        for text, own in holders.items():
            if all(len(own & holders[each]) < SAME_VISITORS * len(own | holders[each]) for each in told):
                told.append(text)
        table = table[table["text"].isin(told[:count])].reset_index(drop=True)
        return context.shown(tables.CONTRASTS, table[["here", "elsewhere"]]).assign(text=table["text"])

    def _facts(self, streams: list[Stream], until: np.ndarray) -> pd.DataFrame:
        """visitor, text (categorical, and past the redactor): what was true of each visitor who has a time."""
        context, log, rows = self._context, self._context.run[indexed_log], np.flatnonzero(until < NEVER)
        done = done_before(log, streams, until)
        deeds = context.shown(tables.FUNNEL, pd.DataFrame({"name": log.events["label"].reindex(done["event"]).array}))
        facts = [done[["visitor"]].assign(text=deeds["name"].mask(done["event"] < 0, "Had come in an earlier session"))]
        for name, values in context.shown(tables.ATTRIBUTES, telling_attributes(context.attributes).iloc[rows]).items():
            known = ~values.isin(["", HIDDEN]).to_numpy()
            facts.append(pd.DataFrame({"visitor": rows[known], "text": f"{name}: " + values[known].array}))
        found = pd.concat(facts, ignore_index=True).drop_duplicates()
        return found[found["text"] != HIDDEN].astype({"text": "category"})

    @cached_property
    def _found(self) -> Conversions:
        return self._context.run[conversions]

    def _rows(self, group: Group | None) -> np.ndarray:
        run = self._context.run
        return group.rows[run[present][group.rows]] if group else np.flatnonzero(run[people])

    def _others(self, group: Group | None) -> np.ndarray:
        return np.setdiff1d(self._rows(None), self._rows(group), assume_unique=True)

    def _counts(self, rows: np.ndarray) -> np.ndarray:
        at_each = np.bincount(self._found.depth[rows], minlength=len(self._found.steps) + 1)
        return at_each[::-1].cumsum()[::-1][1:]

    def _sides(self, step: int, group: Group | None) -> tuple[np.ndarray, np.ndarray]:
        """The rows of those who went on from a step, and of those who stopped there and never reached the goal."""
        if not 1 <= step < len(self._found.steps):
            raise InputError(f"This funnel has no step {step} before its goal.")
        rows = self._rows(group)
        depth = self._found.depth[rows]
        return rows[depth > step], rows[(depth == step) & ~self._found.reached[rows]]

    def _times(self, step: int, rows: np.ndarray) -> np.ndarray:
        """When some visitors came to a step, and NEVER for the rest."""
        times = np.full(len(self._found.reached), NEVER)
        times[rows] = self._found.time_of(step - 1)[rows]
        return times

    def _streams(self) -> list[Stream]:
        return list(islice(self._context.run[indexed_log].streams(), DETAILED_BATCHES))


def funnel_of(context: Context) -> Funnel | None:
    """None without a goal."""
    return Funnel(context) if context.run[conversions].steps else None


def goal_problem(context: Context) -> str:
    """Why the goal that was chosen is not in force, or nothing."""
    problem = context.run[conversions].problem
    return "The goal is an event that this log does not have." if problem and context.redaction else problem


def checked_funnel(context: Context, steps: Sequence[str]) -> tuple[str, tuple[str, ...]]:
    """The goal, and some steps before it, by their keys. Raises InputError if they make no funnel."""
    goal = _needed(context)[-1]
    keys = tuple(map(context.run[indexed_log].key, steps))
    if len({*keys, goal}) <= len(keys):
        raise InputError("A funnel can have each step only once, and its goal is the last.")
    if len(keys) >= MOST_STEPS:
        raise InputError(f"A funnel can have at most {MOST_STEPS} steps.")
    return goal, keys


def funnel_events(context: Context) -> str:
    """The value of `Settings.before` that stops each visit where the funnel begins."""
    log = context.run[indexed_log]
    return "\n".join(log.events["key"][log.matching_any(_needed(context))])


def _needed(context: Context) -> tuple[str, ...]:
    if not (steps := context.run[conversions].steps):
        raise InputError(goal_problem(context) or "This needs a goal, and the log has no obvious one. Choose one.")
    return steps
