"""A cluster opened into its finer kinds, which are its parts. The URL's `kind` is the key of the one that is open."""

import json
from dataclasses import dataclass, replace
from typing import Any

import dash_mantine_components as dmc
from dash import dcc, html

from clickscape.dashboard.components.bars import Bar, bars
from clickscape.dashboard.components.controls import choice
from clickscape.dashboard.components.panel import aria, data, link_button
from clickscape.dashboard.components.portrait import card, cluster_sizes, size_of, tinted
from clickscape.dashboard.figures.plots import colour_of
from clickscape.dashboard.view import View
from clickscape.pipeline.analysis import Group
from clickscape.pipeline.errors import InputError
from clickscape.pipeline.wording import counted

ORDERS = {"visitors": "Size", "rate": "Goal rate", "reached": "Goal count", "amount": "Amount"}  # fields of Outcome
UNSPLIT = "These visitors are too few, or too alike, to split."


@dataclass(frozen=True)
class OpenKind:
    whole: Group
    parts: list[Group]  # each in a colour of its own; just the whole if it cannot be split

    @property
    def is_split(self) -> bool:
        return len(self.parts) > 1


def open_kind(view: View) -> tuple[OpenKind | None, html.Div | None]:
    """The kind that is open, and the line that says so and leads back."""
    if not view["kind"]:
        return None, None
    back = link_button("← All kinds", _address(view, ""))
    try:
        whole = view.analysis.group(view["kind"])
        if whole.cluster < 0:
            raise InputError("This group is not a cluster, so it has no finer kinds.")
    except InputError as error:
        return None, html.Div([back, html.P(str(error))], className="banner opened")
    parts = [replace(part, colour=whole.colour + number) for number, part in enumerate(whole.parts())]
    told = f", in {counted(len(parts), 'finer kind')}." if parts else f". {UNSPLIT}"
    words = html.P([html.Strong(whole.name), f" {size_of(whole)}{told} {whole.remark}"])
    more = link_button("Explain in full", view.link("/cluster", group=whole.key))
    return OpenKind(whole, parts or [whole]), html.Div([back, words, more], className="banner opened")


def sizes(view: View, kind: OpenKind | None) -> html.Div:
    """The clusters, each with a button that opens it, or else the parts of the open one."""
    if kind:
        lines = [
            Bar(part.name, part.size, f"{part.size:,}", colour_of(part), view.link("/cluster", group=part.key))
            for part in kind.parts
        ]
        return bars(lines)
    openers = [
        html.Button(
            "›",
            title="Open into finer kinds",
            **aria(label=f"Finer kinds of {group.name}"),
            **data(change=json.dumps({"kind": group.key, "colour": ""})),
        )
        for group in view.analysis.groups
    ]
    return html.Div([cluster_sizes(view), html.Div(openers, className="openers")], className="openable")


def cards(view: View, kind: OpenKind | None) -> list[Any]:
    """A card for each cluster, with a link that opens it, or else one for each part against the other parts."""
    analysis = view.analysis
    if kind:
        return [
            card(view, analysis.portrait(part, kind.whole.without(part) if kind.is_split else None))
            for part in _in_order(view, kind.parts)
        ]
    return [
        html.Div(
            [card(view, analysis.portrait(group)), dcc.Link("Finer kinds ›", href=_address(view, group.key))],
            className="kind",
            style=tinted(group),
        )
        for group in _in_order(view, analysis.groups)
    ]


def card_order(view: View) -> dmc.Select | None:
    """There is a choice only with a goal."""
    if not (funnel := view.analysis.funnel) or view.presenting:
        return None
    options = {name: words for name, words in ORDERS.items() if name != "amount" or funnel.outcome().amount is not None}
    return choice("sort", "Sort by", options, view["sort"] if view["sort"] in options else "")


def _in_order(view: View, groups: list[Group]) -> list[Group]:
    if not (funnel := view.analysis.funnel) or view["sort"] not in ORDERS:
        return groups
    return sorted(groups, key=lambda group: -(group.size and (getattr(funnel.outcome(group), view["sort"]) or 0)))


def cards_title(kind: OpenKind | None) -> str:
    return "What sets each finer kind apart from the others" if kind and kind.is_split else "What sets each kind apart"


def _address(view: View, key: str) -> str:
    return view.link("/", kind=key, pinned=view.params.get("pinned"))
