"""Loading, empty and error states."""

import time

import dash_mantine_components as dmc
from dash import html, set_props

from clickscape.dashboard.components.icon import icon


def loading() -> html.Div:
    return html.Div([html.Div(className=f"ghost {part}") for part in ("title", "wide", "narrow")], className="ghosts")


def problem(title: str, message: str, retry: bool = False) -> html.Div:
    actions = [html.A("Start over", href="/", className="button")]
    if retry:
        actions.insert(0, dmc.Button("Run again", id={"retry": "job"}, size="xs"))
    return html.Div(
        [icon("alert"), html.H1(title), html.P(message), html.Div(actions, className="row")],
        className="state",
        role="alert",
    )


def empty(message: str) -> html.P:
    return html.P(message, className="empty")


def redraw() -> None:
    """From inside a callback that has written something: draw the page again."""
    set_props("written", {"data": time.time()})


def notify(message: str, color: str = "red") -> None:
    """Show a passing message, from inside a callback."""
    set_props("notices", {"sendNotifications": [{"action": "show", "message": message, "color": color}]})
