"""A titled panel, a chart, and a page's heading."""

import json
from typing import Any

import dash_mantine_components as dmc
from dash import dcc, html
from plotly.graph_objects import Figure

from clickscape.dashboard.components.icon import icon
from clickscape.dashboard.figures.theme import figure
from clickscape.dashboard.links import relative


def heading(title: Any, subtitle: Any, *actions: Any) -> html.Div:
    return html.Div(
        [html.Div([html.H1(title), html.P(subtitle)]), html.Div(list(actions), className="row")], className="heading"
    )


def panel(title: Any, caption: Any, *content: Any, tools: Any = None, kind: str = "") -> html.Section:
    """`caption` says in a line how to read the content."""
    head = [
        html.Div([html.H2(title), html.P(caption, className="caption")], className="panel-title"),
        html.Div(tools, className="row"),
    ]
    return html.Section([html.Div(head, className="panel-head"), *content], className=f"panel {kind}")


def chart(
    drawn: Figure | None = None,
    *,
    name: str,
    kind: str = "",
    tools: tuple[str, ...] = (),
    chooses: bool = False,
    **props: Any,
) -> html.Div:
    """`name` is for those who cannot see it. It `chooses` if a click does something. See assets/chart-keys.js."""
    config: Any = {
        "displaylogo": False,
        "showSendToCloud": False,  # that button uploads the chart
        "modeBarButtons": [list(tools)],
        "displayModeBar": bool(tools),
        "showTips": False,
    }
    graph = dcc.Graph(figure=drawn or figure(blank=True), config=config, responsive=True, **props)
    saves = [html.Button(each.upper(), title=f"Save as {each.upper()}", **data(save=each)) for each in ("png", "svg")]
    named = aria(label=name)
    keys = html.Div(className="keys chooses" if chooses else "keys", role="application", tabIndex=0, **named)
    return html.Div([keys, graph, html.Div(saves, className="save")], className=f"chart {kind}", role="figure", **named)


def popover(label: Any, *fields: Any, **props: Any) -> dmc.Popover:
    """A button that opens a small form."""
    # Mantine puts the popover's state on the box around its target, so that box has to be the button.
    target = dmc.PopoverTarget(label, boxWrapperProps={"component": "button", "className": "button"})
    dropdown = dmc.PopoverDropdown(list(fields), className="fields")
    return dmc.Popover(
        [target, dropdown], width=310, shadow="md", position="bottom-end", trapFocus=True, returnFocus=True, **props
    )


def link_button(label: str, href: str, primary: bool = False) -> dcc.Link:
    return dcc.Link(label, href=relative(href), className="button primary" if primary else "button")


def change_button(label: str, **params: object) -> html.Button:
    """Sets parameters of the URL, and leaves the others and the scroll position as they are."""
    return html.Button(label, className="button", **data(change=json.dumps(params)))


def download(label: str, href: str, primary: bool = False) -> html.A:
    kind = "button primary" if primary else "button"
    return html.A([icon("download"), label], href=relative(href), download="", className=kind)


def aria(**values: str) -> dict[str, Any]:
    return {f"aria-{name}": value for name, value in values.items()}


def data(**values: str) -> dict[str, Any]:
    """`data-` attributes for the style sheet to print. Dash draws one element much faster than several."""
    return {f"data-{name}": value for name, value in values.items()}
