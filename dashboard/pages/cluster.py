"""Cluster: what sets this group, a cluster or a selection, apart from the rest?"""

from typing import Any

import dash_mantine_components as dmc
from dash import Dash, Input, State, html

from clickscape.dashboard.components.controls import event_choice
from clickscape.dashboard.components.journeys import drop_off_panel, journey_panels
from clickscape.dashboard.components.panel import heading, link_button, panel, popover
from clickscape.dashboard.components.portrait import (
    attribute_lines,
    figures,
    sample_remark,
    size_of,
    stability_tag,
    telling_lines,
    tinted,
    visitor_links,
)
from clickscape.dashboard.components.split_tree import split_tree
from clickscape.dashboard.components.states import redraw
from clickscape.dashboard.figures.plots import colour_of
from clickscape.dashboard.page import CLUSTERING, DATA, MODEL, Page
from clickscape.dashboard.view import Services, View
from clickscape.pipeline.analysis import Need, Portrait
from clickscape.pipeline.wording import counted

LINES = 6
BARS = "The bar is their share, and the tick everyone else’s."


def layout(view: View) -> html.Div:
    portrait = view.analysis.portrait(view["group"] or "0")
    group, central = portrait.group, portrait.central(LINES)
    flow, entries, exits = journey_panels(portrait, steps=4)
    ids, lengths = central["visitor"], central["events"]

    def patterns(title: str, caption: str, **which: bool) -> html.Section:
        return panel(title, caption, *telling_lines(portrait, LINES, "elsewhere", **which))

    parts = [
        _heading(view, portrait),
        panel(
            "At a glance",
            "Medians for length and pace; shares of visitors for the rest.",
            figures(view, portrait, "elsewhere"),
            tools=event_choice("goal", "Goal", view),
            kind="glance",
        ),
        html.Div(
            [
                patterns("What they do more", BARS, sequences=False),
                patterns("Paths they take more", "Steps in a row, within one session.", sequences=True),
            ],
            className="grid halves",
        ),
        flow,
        drop_off_panel(portrait),
        html.Div([entries, exits], className="grid halves"),
        html.Div(
            [
                patterns("What they do less", BARS, more=False, sequences=False),
                patterns("Paths they take less", "Steps in a row, within one session.", more=False, sequences=True),
                panel(
                    "Attributes",
                    "Facts from the log that played no part in the clustering.",
                    *attribute_lines(portrait),
                ),
                panel(
                    "Most typical visitors",
                    "Those nearest the centre. Open one to read their visit.",
                    visitor_links(view, ids, lengths, [counted(n, "event") for n in lengths], colour_of(group)),
                ),
            ],
            className="grid halves",
        ),
    ]
    if group.cluster >= 0:
        caption = "Takes away what these visitors share, and clusters them again on what is left."
        parts.append(panel("Kinds within this cluster", caption, split_tree(view, group)))
    return html.Div(parts, className="stack", style=tinted(group))


def register(app: Dash, services: Services) -> None:
    @app.callback(
        Input("save-note", "n_clicks"),
        Input("cluster-name", "n_submit"),
        State("cluster-name", "value"),
        State("cluster-note", "value"),
        State("view", "data"),
        prevent_initial_call=True,
    )
    def save(clicks: int | None, submits: int | None, name: str | None, note: str | None, search: str) -> None:
        if clicks or submits:
            view = services.view(search)
            view.analysis.annotations.name_cluster(
                view.analysis.group(view["group"] or "0").cluster, name or "", note or ""
            )
            redraw()


def _heading(view: View, portrait: Portrait) -> html.Div:
    group = portrait.group
    facts: list[Any] = [size_of(group), " ", stability_tag(group)]
    if remark := sample_remark(portrait):
        facts.append(f" {remark}" if facts[-1] else f"· {remark}")
    actions: list[Any] = [link_button("Compare", view.link("/compare", a=group.key))]
    actions.append(link_button("Interests", view.link("/interests", whose=group.key)))
    if group.is_cluster:
        facts.append(html.Span(group.note, className="note") if group.note else None)
        fields = [
            dmc.TextInput(id="cluster-name", label="Name", value=group.name, placeholder=group.found_name, size="xs"),
            dmc.Textarea(id="cluster-note", label="Note", value=group.note, autosize=True, minRows=3, size="xs"),
            dmc.Button("Save", id="save-note", size="xs"),
        ]
        actions.insert(0, popover("Rename or add a note", *fields))
    elif group.cluster >= 0:
        parent = group.parent
        actions.insert(
            0, link_button(f"Part of {parent.name}", view.link("/cluster", group=parent.key, split=parent.key))
        )
    return heading(html.Span(group.name, className="swatched"), facts, *actions)


PAGE = Page(
    "/cluster",
    "Cluster",
    (Need.CLUSTERS,),
    layout,
    register,
    presentable=True,
    question="What sets this group of visitors apart from the rest?",
    toolbar=(DATA, MODEL, CLUSTERING),
)
