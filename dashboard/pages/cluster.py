"""Cluster: what sets this group, a cluster or a selection, apart from the rest?"""

from typing import Any

import dash_mantine_components as dmc
from dash import ALL, Dash, Input, State, ctx, html

from clickscape.dashboard.components import cluster_names
from clickscape.dashboard.components.funnel import funnel_panel
from clickscape.dashboard.components.journeys import drop_off_panel, journey_panels
from clickscape.dashboard.components.panel import heading, link_button, panel, popover
from clickscape.dashboard.components.portrait import (
    attribute_lines,
    description,
    export_button,
    figures,
    filled,
    group_remark,
    sample_remark,
    size_of,
    stability_tag,
    telling_lines,
    tinted,
    visitor_links,
)
from clickscape.dashboard.components.robots import deny_menu, fleet_panel
from clickscape.dashboard.components.split_tree import split_tree
from clickscape.dashboard.components.states import go_to
from clickscape.dashboard.components.trends import trend_panel
from clickscape.dashboard.components.undo import offer_undo
from clickscape.dashboard.figures.plots import colour_of
from clickscape.dashboard.page import CLUSTERING, DATA, MODEL, Page
from clickscape.dashboard.view import Services, View
from clickscape.pipeline.analysis import Group, Need, Portrait
from clickscape.pipeline.wording import counted

LINES, STEPS = 6, 4
BARS = "The bar is their share, and the tick everyone else’s."


def layout(view: View) -> html.Div:
    portrait = view.analysis.portrait(view["group"])
    group, central = portrait.group, portrait.central(LINES)
    flow, entries, exits = journey_panels(portrait, STEPS) if portrait.journeys(STEPS).sessions else (None, None, None)
    ids, lengths = central["visitor"], central["events"]

    def patterns(title: str, caption: str, **which: bool) -> html.Section | None:
        return filled(title, caption, telling_lines(portrait, LINES, "elsewhere", **which))

    parts = [
        _heading(view, portrait),
        group_remark(group),
        *(fleet_panel(view, each, linked=False) for each in view.analysis.robots.fleets if each.group.key == group.key),
        panel(
            "At a glance",
            "Medians for length and pace; shares of visitors for the rest.",
            description(portrait),
            figures(portrait, "elsewhere"),
            kind="glance",
        ),
        _halves(
            patterns("What they do more", BARS, sequences=False),
            patterns("Paths they take more", "Steps in a row, within one session.", sequences=True),
        ),
        funnel_panel(view, group),
        trend_panel(view, group),
        flow,
        drop_off_panel(portrait),
        _halves(entries, exits),
        _halves(
            patterns("What they do less", BARS, more=False, sequences=False),
            patterns("Paths they take less", "Steps in a row, within one session.", more=False, sequences=True),
            filled(
                "Attributes",
                "Facts from the log that played no part in the clustering. Each opens as a group.",
                attribute_lines(view, portrait),
            ),
            panel(
                "Most typical visitors",
                "Typical in length, and in what they do. Open one to read their visit.",
                visitor_links(view, ids, lengths, [counted(n, "event") for n in lengths], colour_of(group)),
            ),
        ),
    ]
    if group.cluster >= 0:
        caption = "Takes away what these visitors share, and clusters them again on what is left."
        parts.append(panel("Kinds within this cluster", caption, split_tree(view, group)))
    return html.Div(parts, className="stack", style=tinted(group))


def register(app: Dash, services: Services) -> None:
    cluster_names.register(app, services)

    @app.callback(Input({"set_aside": ALL}, "n_clicks"), State("view", "data"), prevent_initial_call=True)
    def set_aside(clicks: list[int | None], search: str) -> None:
        if any(clicks):
            view = services.view(search)
            ids = view.analysis.group(ctx.triggered_id["set_aside"]).ids
            change = view.analysis.annotations.mark("excluded", ids, "yes")
            offer_undo(view, change, f"Excluded {counted(change.touched, 'visitor')} from the clusters.")
            go_to(view.link("/"))


def _halves(*panels: html.Section | None) -> html.Div | None:
    """Those panels that there are, two to a row."""
    kept = [each for each in panels if each is not None]
    return html.Div(kept, className="grid halves filled") if kept else None


def _heading(view: View, portrait: Portrait) -> html.Div:
    group = portrait.group
    facts: list[Any] = [size_of(group), " ", stability_tag(group)]
    if remark := sample_remark(portrait):
        facts.append(f" {remark}" if facts[-1] else f"· {remark}")
    actions: list[Any] = [link_button("Compare", view.link("/compare", a=group.key))]
    actions.append(link_button("Interests", view.link("/interests", whose=group.key)))
    if not view.presenting:
        actions += [export_button(view, group), deny_menu(view, group)]
        actions += [_exclusion(group)] if portrait.other.size and len(group.members) else []
    facts.append(html.Span(group.note, className="note") if group.note else None)
    if group.is_cluster:
        actions.insert(0, cluster_names.name_form(group))
    elif group.cluster >= 0:
        parent = group.parent
        actions.insert(
            0, link_button(f"Part of {parent.name}", view.link("/cluster", group=parent.key, split=parent.key))
        )
    return heading(html.Span(group.name, className="swatched"), facts, *actions)


def _exclusion(group: Group) -> dmc.Popover:
    who = counted(group.size, "visitor")
    words = html.P(f"The others are clustered again without these {who}. They stay in the log.", className="caption")
    return popover("Exclude", words, dmc.Button(f"Exclude {who}", id={"set_aside": group.key}, size="xs"))


PAGE = Page(
    "/cluster",
    "Cluster",
    (Need.CLUSTERS, Need.FINDINGS),
    layout,
    register,
    default_groups=lambda _: {"group": "0"},
    presentable=True,
    question="What sets this group of visitors apart from the rest?",
    toolbar=(DATA, MODEL, CLUSTERING),
)
