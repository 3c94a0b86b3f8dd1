"""Visitor: what did this person do, and who is like them?"""

from typing import Any

import numpy as np
import pandas as pd
from dash import Dash, Input, Output, State, dcc, html
from plotly.graph_objects import Figure

from clickscape.dashboard.components.map import chosen_colouring, map_chart, map_of, register_map
from clickscape.dashboard.components.panel import heading, link_button, panel
from clickscape.dashboard.components.portrait import visitor_links
from clickscape.dashboard.components.states import empty
from clickscape.dashboard.components.timeline import timeline_list
from clickscape.dashboard.components.visitor_marks import marks_panel, register_marks
from clickscape.dashboard.figures.colouring import Series
from clickscape.dashboard.figures.theme import ACCENT, DANGER
from clickscape.dashboard.page import Page
from clickscape.dashboard.view import Services, View
from clickscape.pipeline.analysis import Need, Visitor
from clickscape.pipeline.analysis.interests import VISITOR
from clickscape.pipeline.wording import counted, duration, percent

SIMILAR = 8
FETCHES = {
    "styles": "Styles",
    "scripts": "Scripts",
    "images": "Images",
    "fonts": "Fonts",
    "favicons": "Favicon",
    "robots_txt": "robots.txt",
}
AGENTS = {"": "The log has no user agents.", "-": "They sent no user agent."}


def layout(view: View) -> html.Div:
    visitor = view.analysis.visitor(view["id"])
    score, alike, lines = visitor.oddity, visitor.similar(SIMILAR), visitor.timeline()
    cosines = alike["cosine"].clip(0, 1)
    story = (
        timeline_list(view, lines, (score["start"], score["stop"]))
        if len(lines)
        else empty("The URL filters leave none of their events.")
    )
    side = [] if view.presenting else [marks_panel(view)]
    if visitor.client is not None:
        side.insert(0, _client(visitor.client))
    if len(alike):
        side += [
            panel(
                "Most similar visitors",
                "By the cosine of their vectors.",
                visitor_links(view, alike["visitor"], cosines, map(percent, cosines), ACCENT),
            ),
            panel("On the map", "The large dot is this visitor.", map_chart("visitor-map", "small", lasso=False)),
        ]
    return html.Div(
        [
            heading(
                view["id"],
                _facts(view, visitor),
                link_button("Interests", view.link("/interests", whose=VISITOR + view["id"])),
            ),
            _automation(view, visitor),
            _reason(view, visitor) if score["outlier_reason"] else None,
            html.Div(
                [
                    panel("Timeline", "Events by session and page, in UTC. Repeats are collapsed.", story),
                    html.Div(side, className="stack"),
                ],
                className="grid wide-narrow",
            ),
        ],
        className="stack",
    )


def register(app: Dash, services: Services) -> None:
    register_map(app, "visitor-map")
    register_marks(app, services)

    @app.callback(Output("visitor-map", "figure"), Input("visitor-map", "id"), State("view", "data"))
    def draw_map(_: str, search: str) -> Figure:
        view = services.view(search)
        member = view.analysis.map.members([view["id"]])
        colouring = chosen_colouring(view)
        colouring = colouring.only(np.flatnonzero(np.isin(colouring.groups, colouring.groups[member])))
        drawn, _remark = map_of(view, colouring.marking(member, Series("This visitor", DANGER, 3)), False, small=True)
        return drawn.update_layout(dragmode="zoom")


def _facts(view: View, visitor: Visitor) -> list[Any]:
    own, result = visitor.habits, visitor.table.iloc[0]
    link = view.link("/cluster", group=result["cluster"])
    return [
        dcc.Link(result["cluster_name"], href=link) if result["cluster"] >= 0 else result["cluster_name"],
        f" · {counted(own['events'], 'event')} in {counted(own['sessions'], 'session')}",
        f" · {duration(own['seconds'])} " if view.analysis.inventory.period else " ",
        *(html.Span(f"{name}: {value}", className="tag") for name, value in visitor.attributes.items()),
    ]


def _client(client: pd.Series) -> html.Section:
    rows = [html.Tr([html.Td(words), html.Td(f"{client[name]:,}")]) for name, words in FETCHES.items()]
    head = html.Thead(html.Tr([html.Th("Asked for"), html.Th("Requests")]))
    return panel(
        "No address" if client["address"] == "-" else client["address"],
        AGENTS.get(client["agent"], client["agent"]),
        html.Table([head, html.Tbody(rows)], className="plain"),
        kind="client",
    )


def _automation(view: View, visitor: Visitor) -> html.Div | None:
    own = visitor.automation
    if not own["automated_reason"]:
        return None
    title = f"{'Automated' if visitor.is_automated else 'Perhaps automated'}: a score of {own['automated']:.2f}"
    fleet = next((each.group for each in view.analysis.robots.fleets if visitor.row in each.group.rows), None)
    link = link_button("See the fleet", view.link("/cluster", group=fleet.key)) if fleet else None
    return html.Div([html.Div([html.H2(title), html.P(own["automated_reason"])]), link], className="banner spread")


def _reason(view: View, visitor: Visitor) -> html.Div:
    own = visitor.oddity
    title = f"Outlier no. {own['rank']:,}" if own["odd"] else "Somewhat unusual"
    return html.Div(
        [
            html.Div([html.H2(f"{title}: {own['signal'].lower()}"), html.P(own["outlier_reason"])]),
            link_button("Find more like this", view.link("/outliers", like=visitor.id)),
        ],
        className="banner spread",
    )


PAGE = Page(
    "/visitor",
    "Visitor",
    (Need.CLUSTERS,),
    layout,
    register,
    presentable=True,
    question="What did this one person do, and who is like them?",
)
