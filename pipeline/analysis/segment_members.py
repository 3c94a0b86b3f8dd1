"""Who meets a segment's conditions, on all events within the dates, and how the conditions read."""

import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, Protocol

import numpy as np
import pandas as pd

from clickscape.pipeline.analysis import tables
from clickscape.pipeline.analysis.context import Context
from clickscape.pipeline.analysis.redaction.catalog import HIDDEN_DEEDS
from clickscape.pipeline.behaviour.goals.conversions import in_order
from clickscape.pipeline.behaviour.goals.stages import indexed_log
from clickscape.pipeline.behaviour.health.stages import by_day
from clickscape.pipeline.behaviour.indexing import NEVER, Occurrences
from clickscape.pipeline.behaviour.segments.definition import (
    AT_LEAST,
    AT_MOST,
    EXACTLY,
    Came,
    Condition,
    Did,
    Has,
    InOrder,
    Within,
    days_in_words,
    parsed,
    written,
)
from clickscape.pipeline.behaviour.segments.stages import visit_days
from clickscape.pipeline.errors import InputError
from clickscape.pipeline.privacy.redactor import HIDDEN

WHERE, SAVED = "where", "segment"  # the kinds of key
SEALED = "~"  # before a token that stands for a definition
COMPARISONS = {AT_LEAST: operator.ge, AT_MOST: operator.le, EXACTLY: operator.eq}
NO_DATES = "This log has no dates."
UNREADABLE = "This segment cannot be worked out. Stop presenting to see why."


class Named(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def rows(self) -> np.ndarray: ...

    @property
    def remark(self) -> str: ...

    @property
    def of_people(self) -> bool: ...


class Met(NamedTuple):
    """One condition on one log."""

    chosen: np.ndarray  # (visitors,) whether each meets it
    words: str  # as may be shown; they follow "who", or "whose" for an attribute
    remark: str = ""  # how a cluster or a selection in it differs from the one that was asked for


@dataclass(frozen=True, eq=False)
class Matcher:
    """`group` finds the group that a condition names by its key."""

    context: Context
    group: Callable[[str], Named]

    def met(self, condition: Condition) -> Met:
        match condition:
            case Did():
                return self._did(condition)
            case InOrder():
                return self._in_order(condition)
            case Has():
                return self._has(condition)
            case Within(key, negated):
                group = self.group(key)
                words = f"are {'not ' * negated}among “{group.name}”"
                return Met(self._flags(group.rows) != negated, words, "" if group.of_people else group.remark)
            case Came():
                return self._came(condition)

    def _did(self, did: Did) -> Met:
        deeds, log = " or ".join(self._deeds(did.steps)), self.context.run[indexed_log]
        distinct = dict.fromkeys(map(log.key, did.steps))
        counts = sum(np.bincount(self._occurrences(step).visitor, minlength=self._size) for step in distinct)
        times = {1: "once", 2: "twice"}.get(did.times, f"{did.times:,} times")
        short = {(AT_LEAST, 1): deeds, (EXACTLY, 0): f"never {deeds}", (AT_MOST, 0): f"never {deeds}"}
        words = short.get((did.bound, did.times), f"{deeds} {did.bound} {times}")
        return Met(COMPARISONS[did.bound](counts, did.times), words)

    def _in_order(self, order: InOrder) -> Met:
        steps = (*order.steps, order.then_never) if order.then_never else order.steps
        deeds = self._deeds(steps)
        done = in_order(list(map(self._occurrences, steps)), self._size) < NEVER
        if order.then_never:
            return Met(done[-2] & ~done[-1], f"{', then '.join(deeds[:-1])}, and after that never {deeds[-1]}")
        return Met(done[-1], ", then ".join(deeds))

    def _has(self, has: Has) -> Met:
        """Everyone is judged by their real value, so that a segment has the same visitors for every reader."""
        context, every = self.context, self.context.run.log.attributes
        if has.attribute not in every:
            known = f" It has: {', '.join(every.columns)}." if len(every.columns) else ""
            raise InputError(f"This log has no attribute “{has.attribute}”.{known}")
        chosen = every[has.attribute].isin(has.values).to_numpy() != has.negated
        if has.attribute not in context.attributes:
            return Met(chosen, "hidden attribute has certain values")
        values = context.shown(tables.ATTRIBUTES, pd.DataFrame({"value": has.values}))["value"]
        words = " or ".join(dict.fromkeys(values.replace({"": "unknown", HIDDEN: "something hidden"})))
        return Met(chosen, f"{has.attribute} is {'not ' * has.negated}{words}")

    def _came(self, came: Came) -> Met:
        run = self.context.run
        if run[by_day][0].empty:
            raise InputError(NO_DATES)
        rows = run[visit_days].between(came.since, came.until, came.first)
        return Met(self._flags(rows), f"{'first ' * came.first}came {days_in_words(came.since, came.until)}")

    def _deeds(self, steps: Sequence[str]) -> list[str]:
        """`viewed “Pricing”`. A name that the user gave an event has no verb of its own."""
        own = set(self.context.run[indexed_log].names.dropna())
        labels = [HIDDEN_DEEDS["custom"] if each == HIDDEN else each for each in self.context.step_labels(steps)]
        return [f"did “{label}”" if label in own else label[:1].lower() + label[1:] for label in labels]

    def _occurrences(self, step: str) -> Occurrences:
        run = self.context.run
        return run.remembered(indexed_log, f"occurrences {step}", partial(run[indexed_log].occurrences, [step]))[0]

    def _flags(self, rows: np.ndarray) -> np.ndarray:
        return np.bincount(rows, minlength=self._size) > 0

    @property
    def _size(self) -> int:
        return len(self.context.run.log.visitors)


def sentence(conditions: Sequence[Condition], met: Sequence[Met]) -> str:
    """`Visitors who did “add to cart” and never did “purchase”, and whose device is mobile`."""
    pairs = list(zip(conditions, met, strict=True))
    deeds = [each.words for condition, each in pairs if not isinstance(condition, Has)]
    facts = [f"whose {each.words}" for condition, each in pairs if isinstance(condition, Has)]
    comma, last = ("; ", "; and ") if any(isinstance(each, InOrder) for each in conditions) else (", ", " and ")
    who = ["who " + last.join(filter(None, [comma.join(deeds[:-1]), deeds[-1]]))] if deeds else []
    return "Visitors " + f"{comma}and ".join([*who, *facts])


def steps_in(conditions: Sequence[Condition]) -> list[str]:
    steps = [step for each in conditions if isinstance(each, Did | InOrder) for step in each.steps]
    return steps + [each.then_never for each in conditions if isinstance(each, InOrder) and each.then_never]


def key_of(context: Context, conditions: Sequence[Condition]) -> str:
    """A definition quotes the log unredacted, so in a redacted analysis a random token stands for it."""
    text = written(conditions)
    return f"{WHERE}:{SEALED}{context.notes.seal(text)}" if context.redaction and context.notes else f"{WHERE}:{text}"


def conditions_in(context: Context, text: str) -> tuple[Condition, ...]:
    """Of a definition, or of the token that stands for one."""
    sealed = context.notes.unseal(text.removeprefix(SEALED)) if context.notes and text.startswith(SEALED) else None
    return parsed(sealed or text)


def saved(context: Context) -> dict[str, tuple[str, str]]:
    """The name, as it may be shown, and the definition of each of the dataset's segments, by id."""
    table = pd.DataFrame(context.notes.segments() if context.notes else [], columns=["id", "name", "definition"])
    names = context.shown(tables.NAMES, table[["name"]])["name"]
    return dict(zip(table["id"], zip(names, table["definition"], strict=True), strict=True))


def saved_one(context: Context, segment: str) -> tuple[str, str]:
    if segment not in (kept := saved(context)):
        raise InputError("This dataset has no such segment. It may have been deleted.")
    return kept[segment]


def path_key(context: Context, steps: Sequence[str], then_never: str = "", within: str = "", never: str = "") -> str:
    """See `Segments.path_key`."""
    conditions: list[Condition] = [Within(within)] if within else []
    conditions.append(InOrder(tuple(steps), then_never) if then_never or len(steps) > 1 else Did(tuple(steps)))
    return key_of(context, [*conditions, Did((never,), EXACTLY, 0)] if never else conditions)
