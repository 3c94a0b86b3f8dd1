"""The rows of the segment builder, and the way from conditions to their fields and back.

A *draft* is one row: the values of its fields by name. It may be unfinished, and then stands for no condition.
"""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import dash_mantine_components as dmc
from dash import html

from clickscape.dashboard.components.controls import event_options
from clickscape.dashboard.components.group_choice import listed_groups, under_headings
from clickscape.dashboard.components.panel import aria
from clickscape.dashboard.components.payload import fitting
from clickscape.dashboard.view import View
from clickscape.pipeline.analysis.segments import AT_LEAST, BOUNDS, EXACTLY, Came, Condition, Did, Has, InOrder, Within
from clickscape.pipeline.errors import InputError

Draft = dict[str, Any]

DID, NEVER, ORDER, HAS, WITHIN, CAME, FIRST_CAME = "did", "never", "order", "has:", "within", "came", "first"
IS, IS_NOT = "is", "is not"
LISTED_EVENTS, LISTED_VALUES = 2000, 500
LISTS_BYTES, LIST_BYTES = 1_200_000, 200_000  # of all lists, and of one
BLANK: Draft = {"kind": DID}
LIST = {"searchable": True, "limit": 60, "nothingFoundMessage": "Nothing found"}
CLEARABLE: dict[str, Any] = {"clearable": True, "clearButtonProps": aria(label="Clear")}
DAY: dict[str, Any] = {
    "valueFormat": "YYYY-MM-DD",
    "placeholder": "any day",
    "debounce": True,
    "className": "day",
    **CLEARABLE,
}


def draft_of(condition: Condition) -> Draft:
    match condition:
        case Did(steps, bound, times):
            kind = NEVER if (bound, times) == (EXACTLY, 0) else DID
            return {"kind": kind, "events": list(steps)} | ({"bound": bound, "times": times} if kind == DID else {})
        case InOrder(steps, then_never):
            return {"kind": ORDER, "events": list(steps), "never": then_never or None}
        case Has(attribute, values, negated):
            return {"kind": HAS + attribute, "values": [_option(each) for each in values], "is": _verb(negated)}
        case Within(key, negated):
            return {"kind": WITHIN, "group": key, "is": _verb(negated)}
        case Came(since, until, first):
            return {"kind": FIRST_CAME if first else CAME, "since": since or None, "until": until or None}


def condition_of(draft: Draft) -> Condition | None:
    """Fields that are left over from another kind of row are passed over. Raises InputError for an impossible one."""
    kind, events, negated = draft["kind"], tuple(draft.get("events") or ()), draft.get("is") == IS_NOT
    if kind == DID and events:
        times = str(draft.get("times", 1))
        return Did(events, draft.get("bound") or AT_LEAST, int(times) if times.isdecimal() else 1)
    if kind == NEVER and events:
        return Did(events, EXACTLY, 0)
    if kind == ORDER and events:
        return InOrder(events, draft.get("never") or "")
    if kind.startswith(HAS) and draft.get("values"):
        return Has(kind.removeprefix(HAS), tuple(each[1:] for each in draft["values"]), negated)
    if kind == WITHIN and draft.get("group"):
        return Within(draft["group"], negated)
    if kind in (CAME, FIRST_CAME) and (draft.get("since") or draft.get("until")):
        return Came(draft.get("since") or "", draft.get("until") or "", kind == FIRST_CAME)
    return None


def drafts_in(fields: Iterable[Mapping[str, Any]]) -> dict[int, Draft]:
    """By row, from the ids and values that a callback gets for all fields."""
    drafts: dict[int, Draft] = {}
    for each in fields:
        drafts.setdefault(each["id"]["row"], {})[each["id"].get("field", "kind")] = each.get("value")
    return dict(sorted(drafts.items()))


@dataclass(frozen=True)
class Builder:
    view: View
    drafts: list[Draft]

    def rows(self) -> list[html.Div]:
        return [self._row(at, draft) for at, draft in enumerate(self.drafts)]

    def _row(self, at: int, draft: Draft) -> html.Div:
        kind = dmc.Select(
            id={"row": at, "chooses": "kind"},
            data=self._kinds(draft["kind"]),
            value=draft["kind"],
            allowDeselect=False,
            size="xs",
            className="condition-kind",
            maxDropdownHeight=420,
            comboboxProps={"width": "max-content", "position": "bottom-start", "shadow": "md"},
            **aria(label=f"Condition {at + 1}"),
        )
        remove = html.Button("×", id={"remove_row": at}, className="remove", **aria(label=f"Remove condition {at + 1}"))
        fields = html.Div([kind, *self._fields(at, draft)], className="row wrap")
        return html.Div([html.Span("and" if at else "Who", className="joint"), fields, remove], className="condition")

    def _fields(self, at: int, draft: Draft) -> list[Any]:
        def field(control: Any, name: str, label: str, default: Any = None, **props: Any) -> Any:
            value, named = draft.get(name), aria(label=f"{label} of condition {at + 1}")
            value = default if value is None else value
            return control(id={"row": at, "field": name}, value=value, size="xs", **named, **props)

        def events(hint: str, between: str = "or") -> Any:
            options = self._events(draft.get("events") or [])
            return _wide(
                field(dmc.MultiSelect, "events", "Events", [], data=options, placeholder=hint, **LIST), between
            )

        def one_of(name: str, label: str, options: Iterable[str]) -> Any:
            first, *_ = listed = list(options)
            return field(dmc.Select, name, label, first, data=listed, allowDeselect=False, className="short")

        kind = draft["kind"]
        if kind == DID:
            times = field(dmc.NumberInput, "times", "Times", 1, min=0, max=10**6, allowDecimal=False, className="times")
            return [events("any of these events…"), _phrase(one_of("bound", "Bound", BOUNDS), times, "times")]
        if kind == NEVER:
            return [events("any of these events…")]
        if kind == ORDER:
            options = self._events(filter(None, [draft.get("never")]))
            last = field(dmc.Select, "never", "Last event", data=options, placeholder="optional", **LIST, **CLEARABLE)
            return [events("one event, then the next…", "then"), _phrase("and then never", _wide(last))]
        if kind == WITHIN:
            groups = field(dmc.Select, "group", "Group", data=self._groups(draft), placeholder="a group…", **LIST)
            return [one_of("is", "Relation", (IS, IS_NOT)), _wide(groups)]
        if kind in (CAME, FIRST_CAME):
            days = [f"{day:%Y-%m-%d}" for day in self.view.analysis.inventory.period or ()]
            look = DAY | dict(zip(("minDate", "maxDate"), days, strict=False))
            since, until = (
                field(dmc.DateInput, *each, **look) for each in (("since", "First day"), ("until", "Last day"))
            )
            return [_phrase("from", since), _phrase("to", until)]
        values = field(dmc.MultiSelect, "values", "Values", [], data=self._values(draft), placeholder="any of…", **LIST)
        return [one_of("is", "Relation", (IS, IS_NOT)), _wide(values)]

    def _kinds(self, chosen: str) -> list[dict[str, Any]]:
        attributes = [*self._every_value["attribute"], *([chosen.removeprefix(HAS)] if chosen.startswith(HAS) else [])]
        dated = len(self.view.analysis.trends.days) or chosen in (CAME, FIRST_CAME)
        return under_headings(
            {
                "What they did": {DID: "did", NEVER: "never did", ORDER: "did in order"},
                "Who they are": {HAS + name: name for name in attributes} | {WITHIN: "cluster or group"},
                "When": {CAME: "came", FIRST_CAME: "first came"} if dated else {},
            }
        )

    def _events(self, chosen: Iterable[str]) -> list[dict[str, str]]:
        """A definition may name an event in another way than by its key, or one that is too rare to be listed."""
        listed, others = {option["value"] for option in self._common_events}, {}
        for step in chosen:
            if step not in listed:
                others[step] = step
                with suppress(InputError):  # the result says what is wrong
                    others[step] = self.view.analysis.segments.event_text(step)
        return [*event_options(others, others.values()), *self._common_events]

    def _values(self, draft: Draft) -> list[dict[str, str]]:
        every = self._every_value
        listed = map(_option, every["value"][every["attribute"] == draft["kind"].removeprefix(HAS)])
        options = dict.fromkeys([*(draft.get("values") or []), *listed])
        return fitting([{"value": each, "label": each[1:] or "unknown"} for each in options], self._room)

    def _groups(self, draft: Draft) -> list[dict[str, Any]]:
        listed, key = listed_groups(self.view, values=False), draft.get("group")
        if key:
            listed["Chosen"] = {key: key}
            with suppress(InputError):
                listed["Chosen"] = {key: self.view.analysis.group(key).name}
        return under_headings(listed)

    @cached_property
    def _common_events(self) -> list[dict[str, str]]:
        events = self.view.analysis.segments.events(LISTED_EVENTS)
        return fitting(event_options(events["key"], events["text"]), self._room)

    @cached_property
    def _every_value(self) -> Any:
        return self.view.analysis.segments.values(LISTED_VALUES)

    @property
    def _room(self) -> int:
        """The bytes that one list may take. A row has two at most."""
        return min(LIST_BYTES, LISTS_BYTES // (2 * len(self.drafts)))


def _phrase(*parts: Any) -> html.Div:
    """Words and fields that stay on one line."""
    return html.Div([html.Span(each) if isinstance(each, str) else each for each in parts], className="row phrase")


def _wide(control: Any, between: str = "or") -> html.Div:
    """It takes the rest of its line. The style sheet writes a word `between` the items that are chosen in it."""
    return html.Div(control, className="grows", style={"--between": f'"{between}"'})


def _option(value: str) -> str:
    """Mantine cannot choose an empty text, which is the unknown value."""
    return f"={value}"


def _verb(negated: bool) -> str:
    return IS_NOT if negated else IS
