"""Clusters: which kinds of visitors are there?"""

from typing import Any

from dash import ClientsideFunction, Dash, Input, Output, State, html
from plotly.graph_objects import Figure

from clickscape.dashboard.components.bars import Bar, bars
from clickscape.dashboard.components.controls import choice
from clickscape.dashboard.components.map import chosen_colouring, colourings, map_of
from clickscape.dashboard.components.panel import chart, download, heading, panel
from clickscape.dashboard.figures.choice_of_k import curve, silhouette_plot
from clickscape.dashboard.figures.theme import colour
from clickscape.dashboard.page import Page
from clickscape.dashboard.view import Services, View
from clickscape.pipeline import results, stages
from clickscape.pipeline.wording import counted


def layout(view: View) -> html.Div:
    return html.Div(
        [
            html.Div(id="clusters-heading"),
            html.Div(
                [
                    panel(
                        "Map",
                        html.Span(id="map-caption"),
                        chart(id="map", kind="large", tools=("zoom2d", "pan2d", "resetScale2d")),
                        tools=choice("colour", "Colour by", colourings(view), view["colour"]),
                    ),
                    panel("Sizes", "Visitors in each cluster.", html.Div(id="sizes")),
                ],
                className="grid wide-narrow",
            ),
            html.Div(
                [
                    panel("Elbow", "Past the bend, more clusters explain little. Click to set k.", chart(id="elbow")),
                    panel("Silhouette", "Higher means cleaner clusters. Click to set k.", chart(id="silhouette")),
                    panel(
                        "Fit of each cluster",
                        "Visitors below zero would fit a neighbouring cluster better.",
                        chart(id="fits"),
                    ),
                ],
                className="grid thirds",
            ),
        ],
        className="stack",
    )


def register(app: Dash, services: Services) -> None:
    @app.callback(
        Output("map", "figure"), Output("map-caption", "children"), Input("view", "data"), State("webgl", "data")
    )
    def draw_map(search: str, webgl: bool) -> tuple[Figure, str]:
        view = services.view(search)
        return map_of(view, chosen_colouring(view), webgl)

    @app.callback(
        Output("clusters-heading", "children"),
        Output("sizes", "children"),
        Output("elbow", "figure"),
        Output("silhouette", "figure"),
        Output("fits", "figure"),
        Input("view", "data"),
    )
    def describe(search: str) -> tuple[Any, ...]:
        view = services.view(search)
        about, curves, table = results.summary(view.run), results.curve_table(view.run), results.cluster_table(view.run)
        marks = {"recommended": about["recommended_k"]}
        return (
            _heading(view, about),
            bars(
                [
                    Bar(row.cluster_name, row.visitors, f"{row.visitors:,}", colour(row.cluster))
                    for row in table.itertuples()
                ]
            ),
            curve(curves, "sse", "Squared error", about["k"], marks | {"elbow": about["elbow_k"]}),
            curve(curves, "silhouette", "Mean silhouette", about["k"], marks),
            silhouette_plot(results.silhouette_table(view.run), table["cluster_name"]),
        )

    for name in ("elbow", "silhouette"):
        app.clientside_callback(ClientsideFunction("clickscape", "pickK"), Input(name, "clickData"))


def _heading(view: View, about: dict[str, Any]) -> html.Div:
    facts: list[Any] = [f"{counted(about['visitors'], 'visitor')} and {counted(about['events_read'], 'event')}. "]
    if view.dataset.simulated:
        facts.insert(0, html.Span("Simulated data", className="tag warning"))
    if about["visitors_set_aside"]:
        facts.append(
            f"{about['visitors_set_aside']:,} with fewer than {counted(about['min_events'], 'event')} are set aside. "
        )
    facts += [
        f"Skipped {counted(skip['rows'], 'row')}: {skip['reason']} (as in {skip['example']}). "
        for skip in about["skipped"]
    ]
    return heading(
        f"{counted(about['k'], 'kind')} of visitor",
        facts,
        download("Visitors", view.link("/download/visitors.csv")),
        download("Clusters", view.link("/download/clusters.csv")),
    )


PAGE = Page("/", "Clusters", (stages.places, stages.clusters), layout, register, icon="clusters", live=True)
