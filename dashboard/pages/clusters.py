"""Clusters: which kinds of visitors are there?"""

from typing import Any

from dash import ClientsideFunction, Dash, Input, Output, State, dcc, html
from plotly.graph_objects import Figure

from clickscape.dashboard.components.cluster_names import unplaced_names
from clickscape.dashboard.components.controls import choice, event_choice
from clickscape.dashboard.components.findings import findings_strip
from clickscape.dashboard.components.goal import before_switch, circular_remark, goal_choice
from clickscape.dashboard.components.kinds import OpenKind, card_order, cards, cards_title, open_kind, sizes
from clickscape.dashboard.components.map import chosen_colouring, colourings, map_chart, map_of, register_map
from clickscape.dashboard.components.panel import change_button, chart, download, heading, link_button, panel
from clickscape.dashboard.components.portrait import (
    description,
    export_button,
    figures,
    sample_remark,
    size_of,
    telling_lines,
    tinted,
)
from clickscape.dashboard.components.refining import refining, register_refining
from clickscape.dashboard.components.robots import automated_line
from clickscape.dashboard.components.states import empty
from clickscape.dashboard.figures.colouring import Colouring, Series, by_part
from clickscape.dashboard.figures.plots import Plots
from clickscape.dashboard.figures.theme import FADED, MUTED, PIN
from clickscape.dashboard.page import Page
from clickscape.dashboard.view import Services, View
from clickscape.pipeline.analysis import Group, Need
from clickscape.pipeline.errors import InputError
from clickscape.pipeline.wording import counted

MAP_CAPTION = "Each dot is a visitor, and alike ones lie close."
CLEARED = {"lasso": "", "did": ""}
PINNED = Series("Pinned", PIN, 1.3)
HINT = (
    "A cluster is a group of visitors who use the site in much the same way. Click its name to see what sets it "
    "apart, or › for its finer kinds. "
    "On the map, click a dot to read that visit, or drag around many to have them explained."
)
FINER_HINT = "The cards below set each finer kind against the others. Click a name to have it explained in full."


def layout(view: View) -> html.Div:
    colour = None if view.presenting else choice("colour", "Colour", colourings(view), view["colour"])
    tools = [event_choice("did", "Light up", view), colour]
    above_cards = html.Div([html.H2(cards_title(None))], id="above-cards", className="spread inline wrap")
    curves = [
        panel(
            "Elbow",
            "Past the bend, more clusters explain little. Click to set k.",
            chart(name="Error by k", id="elbow", chooses=True),
        ),
        panel(
            "Silhouette",
            "Higher means cleaner clusters. Click to set k.",
            chart(name="Silhouette by k", id="silhouette", chooses=True),
        ),
        panel(
            "Fit of each cluster",
            "Visitors left of zero would fit a neighbour better.",
            chart(name="Silhouettes by cluster", id="fits"),
        ),
    ]
    return html.Div(
        [
            html.Div(id="clusters-heading", className="stack"),
            html.Div(
                [
                    panel("Map", html.Span(id="map-caption"), *refining(), map_chart("map"), tools=tools),
                    html.Div(id="beside-map", className="cell"),
                ],
                className="grid wide-narrow",
            ),
            above_cards,
            html.Div(id="cards", className="grid cards"),
            html.Div(id="unplaced"),
            html.H2("How many kinds?"),
            html.Div(curves, className="grid thirds"),
        ],
        className="stack",
    )


def register(app: Dash, services: Services) -> None:
    register_map(app, "map")
    register_refining(app, services, Input("map-caption", "children"))
    for name in ("elbow", "silhouette"):
        app.clientside_callback(ClientsideFunction("clickscape", "pickK"), Input(name, "clickData"))

    @app.callback(
        Output("clusters-heading", "children"),
        Output("map", "figure"),
        Output("map-caption", "children"),
        Output("beside-map", "children"),
        Input("view", "data"),
        State("webgl", "data"),
    )
    def above_the_fold(search: str, webgl: bool) -> tuple[Any, ...]:
        view = services.view(search)
        kind, trail = open_kind(view)
        try:
            selection = _selection(view)
            beside = _explained(view, selection) if selection else _sizes(view, kind)
        except InputError as error:
            selection, beside = None, panel("Selection", "", empty(str(error)), change_button("Clear", **CLEARED))
        colouring = _colouring(view, kind, selection)
        pinned, pin = _pin(view)
        colouring = colouring.marking(pinned.members, PINNED) if pinned else colouring
        drawn, remark = map_of(view, colouring, webgl, named=kind.parts if kind else None)
        return (
            [_heading(view), findings_strip(view), trail],
            drawn,
            MAP_CAPTION + remark,
            [pin, beside],
        )

    # It waits for the map, so that the browser paints that first.
    @app.callback(
        Output("above-cards", "children"),
        Output("cards", "children"),
        Output("unplaced", "children"),
        Output("elbow", "figure"),
        Output("silhouette", "figure"),
        Output("fits", "figure"),
        Input("map-caption", "children"),
        State("view", "data"),
    )
    def below_the_fold(_: str, search: str) -> tuple[list[Any], list[Any], Any, Figure, Figure, Figure]:
        view = services.view(search)
        kind, plots = open_kind(view)[0], Plots(view.analysis)
        curves = plots.elbow(), plots.silhouette(), plots.silhouettes()
        controls = html.Div([goal_choice(view), card_order(view), before_switch(view)], className="row wrap inline")
        return (
            [html.H2(cards_title(kind), id="cards-title"), controls, circular_remark(view)],
            cards(view, kind),
            unplaced_names(view),
            *curves,
        )


def _colouring(view: View, kind: OpenKind | None, selection: Group | None) -> Colouring:
    """All fade but the selection, or else but the open kind."""
    if kind and view["colour"] in ("", "cluster"):
        colouring = by_part(view.analysis, kind.parts, MUTED if selection else FADED)
        return colouring.only(selection.members) if selection else colouring
    colouring, shown = chosen_colouring(view), selection or (kind.whole if kind else None)
    return colouring.only(shown.members) if shown else colouring


def _selection(view: View) -> Group | None:
    kind = next((kind for kind in ("did", "lasso") if view[kind]), None)
    return view.analysis.group(f"{kind}:{view[kind]}") if kind else None


def _pin(view: View) -> tuple[Group | None, html.Div | None]:
    """The pinned group, and the line that says so and can take it away."""
    if not view["pinned"]:
        return None, None
    try:
        group = view.analysis.group(view["pinned"])
        words = f"Pinned: {group.name}, {counted(group.size, 'visitor')}. {group.remark}"
    except InputError as error:
        group, words = None, f"Pinned: {error}"
    return group, html.Div([html.Span(words), change_button("Unpin", pinned="")], className="banner spread pin pinned")


def _sizes(view: View, kind: OpenKind | None) -> html.Section:
    caption, hint = ("Visitors in each finer kind.", FINER_HINT) if kind else ("Visitors in each cluster.", HINT)
    return panel("Sizes", caption, sizes(view, kind), html.P(hint, className="hint"), kind="sizes")


def _explained(view: View, group: Group) -> html.Div:
    portrait, pinned = view.analysis.portrait(group), view.params.get("pinned")
    actions = [
        link_button("Explain in full", view.link("/cluster", group=group.key), primary=True),
        link_button("Compare", view.link("/compare", a=group.key, b="rest")),
        link_button("Compare with pinned", view.link("/compare", a=pinned, b=group.key))
        if pinned
        else change_button("Pin, and select another", **CLEARED | {"pinned": group.key}),
        None if view.presenting else export_button(view, group),
        change_button("Clear", **CLEARED),
    ]
    content = [
        description(portrait),
        *telling_lines(portrait, 5),
        figures(portrait),
        html.Div(actions, className="row wrap"),
    ]
    if remark := f"{group.remark} {sample_remark(portrait)}".strip():
        content.insert(0, html.P(remark, className="caption"))
    return html.Div(
        panel(group.name, size_of(group), *content, kind="selection"), className="cell", style=tinted(group)
    )


def _heading(view: View) -> html.Div:
    about = view.analysis.summary
    facts: list[Any] = [f"{counted(about['visitors'], 'visitor')} and {counted(about['events_read'], 'event')}. "]
    automated = view.analysis.automated_remark
    health = [notice["text"] for notice in about["health"]]
    facts.append(" ".join(remark for remark in view.analysis.remarks if remark not in (*health, automated)))
    if health and not view.presenting:
        notes = f"{counted(len(health), 'note')} on the health of the data"
        facts += [" ", dcc.Link(notes, href=view.link("/data")), "."]
    facts += automated_line(view)
    if view.dataset.simulated:
        facts.insert(0, html.Span("Simulated data", className="tag warning"))
    return heading(
        f"{counted(about['k'], 'kind')} of visitor" if about["clear_groups"] else "No clear groups",
        facts,
        download("Visitors", view.link("/download/visitors.csv")),
        download("Clusters", view.link("/download/clusters.csv")),
    )


PAGE = Page(
    "/",
    "Clusters",
    (Need.CLUSTERS, Need.FINDINGS),
    layout,
    register,
    icon="clusters",
    live=True,
    presentable=True,
    question="Which kinds of visitors does the site have?",
)
