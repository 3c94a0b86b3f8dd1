"""A page as it is presented, and the switch."""

from dataclasses import replace
from functools import partial
from typing import Any
from urllib.parse import urlencode

from dash import html

from clickscape.dashboard.components.icon import icon
from clickscape.dashboard.components.panel import data, link_button
from clickscape.dashboard.components.states import leave_for, loading
from clickscape.dashboard.page import Page
from clickscape.dashboard.presenting.address import safe_params
from clickscape.dashboard.view import View
from clickscape.pipeline.analysis.masking.run import NEEDS
from clickscape.pipeline.behaviour import stages

OVERVIEW = -1


def switch() -> html.Button:
    title = "Start or stop presenting: larger type, aliases for visitors and no sensitive interests"
    return html.Button([icon("present"), html.Span("Present")], title=title, **data(present="switch"))


def presented(page: Page) -> Page:
    """A page is not shown unless it says that it is `presentable`."""
    if not page.presentable:
        return Page(page.path, page.title, (), partial(_withheld, page))
    return replace(page, needs=(*page.needs, *NEEDS, stages.k), layout=partial(_with_stepper, page))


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
    if (params := safe_params(view)) != view.params:  # more is known now than when the address was first checked
        leave_for(f"{page.path}?{urlencode(params)}")
        return loading()
    return html.Div([_stepper(page, view), page.layout(view)], className="presented")


def _stepper(page: Page, view: View) -> html.Div:
    """assets/presenting.js works the buttons and the keys."""
    count, interests = view.run[stages.k], page.path == "/interests"
    key = {"/cluster": view["group"] or "0", "/interests": view["whose"]}.get(page.path, "").partition(".")[0]
    at = int(key) if key.isdecimal() else OVERVIEW
    overview = page.path == "/" or (interests and not key)
    place = f"Cluster {at + 1} of {count}" if at != OVERVIEW else "Overview" if overview else page.title
    parts = [
        _button("previous", "←", disabled=overview, **{"aria-label": "Previous"}),
        html.Span(place, role="status"),
        _button("next", "→", disabled=at == count - 1, **{"aria-label": "Next"}),
        html.Span("Use the arrow keys. Visitors go by aliases.", className="caption"),
        _button("turn", ["Behaviour" if interests else "Interests", html.Kbd("I")]),
        _button("switch", ["Stop presenting", html.Kbd("Esc")]),
    ]
    return html.Div(parts, className="stepper", **data(clusters=str(count)))


def _button(action: str, label: Any, **props: Any) -> html.Button:
    return html.Button(label, className="button", **data(present=action), **props)
