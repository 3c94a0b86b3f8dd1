"""Loading, empty and error states."""

import time

import dash_mantine_components as dmc
from dash import html, set_props

from clickscape.dashboard.components.icon import icon
from clickscape.dashboard.links import relative
from clickscape.pipeline.workspace.jobs import Job


def loading() -> html.Div:
    ghosts = [html.Div(className=f"ghost {part}") for part in ("title", "wide", "narrow")]
    return html.Div([*ghosts, html.Span("Loading…", className="unseen")], className="ghosts")


def server_lost() -> html.Div:
    """assets/server.js shows it, and says what happened."""
    parts = [html.Span(id="lost-words"), html.Button("Reload", id="reload", className="button")]
    return html.Div(parts, id="lost", className="banner spread", role="alert", hidden=True)


def problem(title: str, message: str, retry: bool = False) -> html.Div:
    actions = [html.A("Start over", href="./", className="button")]
    if retry:
        actions.insert(0, dmc.Button("Run again", id={"retry": "job"}, size="xs"))
    return html.Div(
        [icon("alert"), html.H1(title), html.P(message), html.Div(actions, className="row")],
        className="state",
        role="alert",
    )


def empty(message: str) -> html.P:
    return html.P(message, className="empty")


def failure(job: Job | None) -> html.Div | None:
    return html.Div(job.error, className="banner refusal", role="alert") if job and job.state == "failed" else None


def go_to(address: str) -> None:
    """From inside a callback: follow a link."""
    path, _, query = address.partition("?")
    set_props("url", {"pathname": relative(path), "search": f"?{query}"})


def leave_for(address: str) -> None:
    """From inside a callback: load a page afresh, with the list of datasets as it now is."""
    set_props("leave", {"data": relative(address)})


def redraw() -> None:
    """From inside a callback that has written something: draw the page again."""
    set_props("written", {"data": time.time()})


def notify(message: str, color: str = "red") -> None:
    """Show a passing message, from inside a callback."""
    set_props("notices", {"sendNotifications": [{"action": "show", "message": message, "color": color}]})
