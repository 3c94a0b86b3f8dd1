"""The dialog that asks before an action that cannot be undone. It stays as it is while the lists behind it change."""

import dash_mantine_components as dmc
from dash import html, set_props

DIALOG = "confirmation"


def dialog() -> dmc.Modal:
    return dmc.Modal(id=DIALOG, closeButtonProps={"aria-label": "Close"})


def ask(title: str, warning: str, button: html.Button) -> None:
    """From inside a callback. The `button` carries the id of the thing that the `warning` is about."""
    content = html.Div([html.P(warning), html.Div(button)], className="fields")
    set_props(DIALOG, {"opened": True, "title": title, "children": content})


def close() -> None:
    set_props(DIALOG, {"opened": False})
