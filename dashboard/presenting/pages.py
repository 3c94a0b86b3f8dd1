"""A page as it is presented, and the switch."""

from dataclasses import replace
from functools import partial
from typing import Any

from dash import ClientsideFunction, Dash, Input, Output, html

from clickscape.dashboard.components.icon import icon
from clickscape.dashboard.components.panel import aria, data, link_button
from clickscape.dashboard.page import Page
from clickscape.dashboard.view import View
from clickscape.pipeline.analysis import Need


def switch() -> html.Button:
    title = "Start or stop presenting: larger type, aliases for visitors, and private or sensitive text hidden"
    return html.Button([icon("present"), html.Span("Present")], title=title, **data(present="switch"))


def presented(page: Page) -> Page:
    """A page is not shown unless it says that it is `presentable`."""
    if not page.presentable:
        return Page(page.path, page.title, (), partial(_withheld, page))
    return replace(page, needs=(*page.needs, Need.CLUSTERS), layout=partial(_with_stepper, page))


def register(app: Dash) -> None:
    app.clientside_callback(
        ClientsideFunction("clickscape", "stepper"),
        Output("step-place", "children"),
        Output("step-previous", "disabled"),
        Output("step-next", "disabled"),
        Output("step-turn", "children"),
        Input("stepper", "data-clusters"),
    )


def _withheld(page: Page, view: View) -> html.Div:
    actions = [link_button("Go to the overview", view.link("/"), primary=True), _button("switch", "Stop presenting")]
    return html.Div(
        [
            icon("present"),
            html.H1(f"{page.title} is not shown while presenting"),
            html.P("It is a working tool, and could show real ids or sensitive pages."),
            html.Div(actions, className="row"),
        ],
        className="state presented",
    )


def _with_stepper(page: Page, view: View) -> html.Div:
    """assets/presenting.js fills the stepper in, and works its buttons and the keys."""
    parts = [
        _button("previous", "←", id="step-previous", **aria(label="Previous")),
        html.Span(id="step-place", role="status"),
        _button("next", "→", id="step-next", **aria(label="Next")),
        html.Span(" ".join(["Visitors go by aliases.", *view.analysis.conditions]), className="caption"),
        _button("turn", [html.Span(id="step-turn"), html.Kbd("I")]),
        _button("switch", ["Stop presenting", html.Kbd("Esc")]),
    ]
    keys = " ".join(group.key for group in view.analysis.groups)
    stepper = html.Div(parts, id="stepper", className="stepper", **data(clusters=keys))
    return html.Div([stepper, page.layout(view)], className="presented")


def _button(action: str, label: Any, **props: Any) -> html.Button:
    return html.Button(label, className="button", **data(present=action), **props)
