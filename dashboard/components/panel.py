"""A titled panel, a chart, and a page's heading."""

from typing import Any

import dash_mantine_components as dmc
from dash import dcc, html
from plotly.graph_objects import Figure

from clickscape.dashboard.components.icon import icon
from clickscape.dashboard.figures.theme import figure


def heading(title: Any, subtitle: Any, *actions: Any) -> html.Div:
    return html.Div(
        [html.Div([html.H1(title), html.P(subtitle)]), html.Div(list(actions), className="row")], className="heading"
    )


def panel(title: Any, caption: Any, *content: Any, tools: Any = None, kind: str = "") -> html.Section:
    """`caption` says in a line how to read the content."""
    head = [html.Div([html.H2(title), html.P(caption, className="caption")]), html.Div(tools, className="row")]
    return html.Section([html.Div(head, className="panel-head"), *content], className=f"panel {kind}")


def chart(drawn: Figure | None = None, *, kind: str = "", tools: tuple[str, ...] = (), **props: Any) -> html.Div:
    config: Any = {
        "displaylogo": False,
        "showSendToCloud": False,  # that button uploads the chart
        "modeBarButtons": [[*tools, "toImage"]],
        "displayModeBar": True if tools else "hover",
        "showTips": False,
    }
    graph = dcc.Graph(figure=drawn or figure(blank=True), config=config, responsive=True, **props)
    return html.Div(graph, className=f"chart {kind}")


def download(label: str, href: str, **props: Any) -> html.A:
    button = dmc.Button(label, leftSection=icon("download"), variant="default", size="xs", tabIndex=-1)
    return html.A(button, href=href, download="", **props)
