"""Loading, empty and error states."""

import dash_mantine_components as dmc
from dash import html, set_props

from clickscape.dashboard.components.icon import icon


def loading() -> html.Div:
    return html.Div([html.Div(className=f"ghost {part}") for part in ("title", "wide", "narrow")], className="ghosts")


def problem(title: str, message: str, retry: bool = False) -> html.Div:
    actions = [html.A(dmc.Button("Start over", variant="default", tabIndex=-1), href="/")]
    if retry:
        actions.insert(0, dmc.Button("Run again", id={"retry": "job"}))
    return html.Div(
        [icon("alert"), html.H1(title), html.P(message), html.Div(actions, className="row")],
        className="state",
        role="alert",
    )


def empty(message: str) -> html.P:
    return html.P(message, className="empty")


def notify(message: str, color: str = "red") -> None:
    """Show a passing message, from inside a callback."""
    set_props("notices", {"sendNotifications": [{"action": "show", "message": message, "color": color}]})
