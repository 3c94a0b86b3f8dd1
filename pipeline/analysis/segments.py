"""Segments: groups that are known by a definition, and so apply to data that is added later."""

import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import pandas as pd

from clickscape.pipeline.analysis import segment_members, tables
from clickscape.pipeline.analysis.context import Context
from clickscape.pipeline.analysis.groups import Group, lasting_key, saved_group, segment_group
from clickscape.pipeline.behaviour.goals.stages import indexed_log, people
from clickscape.pipeline.behaviour.segments.definition import (
    AT_LEAST,
    BOUNDS,
    EXACTLY,
    Came,
    Condition,
    Did,
    Has,
    InOrder,
    Within,
    parsed,
    written,
)
from clickscape.pipeline.errors import InputError
from clickscape.pipeline.privacy.redactor import HIDDEN
from clickscape.pipeline.workspace.folder import dataset_id
from clickscape.pipeline.workspace.journal import Change
from clickscape.pipeline.workspace.notes import Notes

__all__ = [
    "AT_LEAST", "BOUNDS", "EXACTLY", "Came", "Condition", "Did", "Has", "InOrder", "Segment", "Segments", "Within",
    "parsed", "written",
]  # fmt: skip

LONGEST_NAME = 80


class Segment(NamedTuple):
    """A saved one."""

    id: str
    name: str
    group: Group | None  # it may be empty; None if there is a `problem`
    problem: str = ""  # why it does not apply to the log as it is now


@dataclass(frozen=True, eq=False)
class Segments:
    """A definition is a text, such as `did add_to_cart and device is mobile`: see docs/segments.md."""

    _context: Context = field(repr=False)

    def group(self, definition: str) -> Group:
        """All who meet a definition, who may be none. Raises InputError for one that does not fit the log."""
        self._context.refuse_if_redacted()
        return segment_group(self._context, parsed(definition))

    @property
    def saved(self) -> list[Segment]:
        """The dataset's, by name."""
        found = []
        for segment, name in self.names.items():
            try:
                found.append(Segment(segment, name, saved_group(self._context, segment)))
            except InputError as error:
                found.append(Segment(segment, name, None, str(error)))
        return found

    @property
    def names(self) -> dict[str, str]:
        """Those of the saved segments, by id."""
        return {segment: name for segment, (name, _) in segment_members.saved(self._context).items()}

    def definition(self, segment: str) -> str:
        """That of a saved segment, by its id."""
        return self._kept(segment)[1]

    def save(self, name: str, definition: str, replacing: str = "") -> tuple[str, Change]:
        """Keep a definition with the dataset, in place of the segment with the id `replacing`, if given.

        Returns its id, and the change to undo it by.
        """
        notes, name = self._notes, " ".join(name.split())
        if not 0 < len(name) <= LONGEST_NAME:
            raise InputError(f"Give the segment a name of up to {LONGEST_NAME} characters.")
        if any(other.casefold() == name.casefold() and each != replacing for each, other, _ in notes.segments()):
            raise InputError(f"Another segment is called “{name}”.")
        segment, conditions = replacing or secrets.token_hex(4), parsed(definition)
        segment_group(self._context, conditions, (segment,))
        return segment, notes.keep_segment(segment, name, written(list(map(self._lasting, conditions))))

    def delete(self, segment: str) -> Change:
        self._kept(segment)
        return self._notes.keep_segment(segment, "", "")

    def path_key(self, steps: Sequence[str], then_never: str = "", within: str = "", never: str = "") -> str:
        """The key of those who did some steps in order, and from then on not `then_never`.

        They can be limited to the group with the key `within`, and to those who did not do `never` at any time.
        """
        return segment_members.path_key(self._context, steps, then_never, within, never)

    def events(self, count: int) -> pd.DataFrame:
        """key, text: the `count` events that most visitors did, whatever the filters, for a definition to name."""
        self._context.refuse_if_redacted()
        log = self._context.run[indexed_log]
        found = log.events[log.counts].nlargest(count, "visitors")
        named = log.names.notna()[found.index]
        texts = found["label"].where(named | ~found["label"].duplicated(keep=False), found["text"])
        return self._context.shown(tables.INVENTORY, found[["key"]].assign(text=texts)).reset_index(drop=True)

    def event_text(self, step: str) -> str:
        """How an event reads that is not among the `events`. Raises InputError for one that the log does not have."""
        return self._context.step_labels([step])[0]

    def values(self, count: int) -> pd.DataFrame:
        """attribute, value, visitors: the `count` commonest values of each attribute among people.

        An unknown value is empty, and a hidden one is left out.
        """
        context, found = self._context, [pd.DataFrame(columns=["attribute", "value", "visitors"])]
        for name, column in context.attributes.items():
            counts = column[context.run[people]].value_counts().head(count)
            values = context.shown(tables.ATTRIBUTES, pd.DataFrame({"value": counts.index}))
            found.append(values.assign(attribute=name, visitors=counts.to_numpy())[values["value"] != HIDDEN])
        return pd.concat(found, ignore_index=True).astype({"visitors": int})

    def _lasting(self, condition: Condition) -> Condition:
        """An event's text and a cluster's number can come to mean something else, and their keys cannot."""
        key = self._context.run[indexed_log].key
        match condition:
            case Did(steps):
                return replace(condition, steps=tuple(map(key, steps)))
            case InOrder(steps, then_never):
                return InOrder(tuple(map(key, steps)), then_never and key(then_never))
            case Within():
                return replace(condition, key=lasting_key(self._context, condition.key))
        return condition

    def _kept(self, segment: str) -> tuple[str, str]:
        self._context.refuse_if_redacted()
        return segment_members.saved_one(self._context, segment)

    @property
    def _notes(self) -> Notes:
        self._context.refuse_if_redacted("Nothing can be changed while presenting.")
        return self._context.needed_workspace().notes(self._context.run[dataset_id])


def named_groups(context: Context, given: Mapping[str, str]) -> list[Group]:
    """The saved segments that apply to the log, and then those `given` by name, which replace any of the same name."""
    saved = [each.group for each in Segments(context).saved if each.group and each.name not in given]
    defined = {name: segment_group(context, parsed(text)) for name, text in given.items()}
    return [*saved, *(replace(group, name=name, note=f"{group.name}.") for name, group in defined.items())]
