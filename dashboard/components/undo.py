"""The message that says what an action touched, with a button that takes it back.

Dash's callbacks do not reach into a message, so assets/undo.js hands the click to a property of `notices`.
"""

import json
import secrets
from collections.abc import Callable
from typing import Any

from dash import ClientsideFunction, Dash, Input, html, set_props

from clickscape.dashboard.components.panel import data
from clickscape.dashboard.components.states import redraw
from clickscape.dashboard.view import Services, View
from clickscape.pipeline.analysis import Change
from clickscape.pipeline.wording import counted

NOTES = "notes"
SHOWN_MILLISECONDS = 30_000
DONE_MILLISECONDS = 4_000


def offer_undo(view: View, change: Change, message: str) -> None:
    """From inside a callback. The button is bound to this dataset and this change, wherever the tab goes next."""
    send(change_notice(view, change, message))


def change_notice(view: View, change: Change, message: str) -> dict[str, Any]:
    """The message of `offer_undo`. It has no button if nothing changed."""
    if not change.id:
        return {"message": message, "color": "indigo"}
    return undo_notice(message, NOTES, view.dataset.id, change.id)


def undo_notice(message: str, kind: str, *arguments: str) -> dict[str, Any]:
    """A message whose button passes the `arguments` to the function that `on_undo` has for this `kind`."""
    identifier = f"undo-{secrets.token_hex(6)}"
    button = html.Button("Undo", className="button", **data(undo=kind, asked=json.dumps([identifier, *arguments])))
    content = html.Div([html.Span(message), button], className="spread undo")
    return {"id": identifier, "message": content, "color": "indigo", "autoClose": SHOWN_MILLISECONDS}


def send(notice: dict[str, Any]) -> None:
    """From inside a callback: show a message."""
    set_props("notices", {"sendNotifications": [notice]})


def tally(change: Change, noun: str) -> str:
    """`3 labels added, 1 replaced.`"""
    counts = {"added": change.added, "replaced": change.replaced, "removed": change.removed}
    parts = [(count, verb) for verb, count in counts.items() if count]
    words = [f"{f'{count:,}' if at else counted(count, noun)} {verb}" for at, (count, verb) in enumerate(parts)]
    return f"{', '.join(words) or f'No {noun} changed'}."


def on_undo(app: Dash, kind: str, take_back: Callable[..., str]) -> None:
    """`take_back` gets the arguments of an `undo_notice`, and returns the words that replace its message."""

    @app.callback(Input("notices", f"data-undo-{kind}"), prevent_initial_call=True)
    def undo(asked: str) -> None:
        identifier, *arguments = json.loads(asked)
        send({"action": "update", "id": identifier, "message": take_back(*arguments), "autoClose": DONE_MILLISECONDS})
        redraw()


def register(app: Dash, services: Services) -> None:
    def take_back(dataset: str, change: str) -> str:
        restored = View(services, {"data": dataset}).analysis.annotations.undo(change)
        return f"Undone: {counted(restored, 'change')}." if restored else "It has been changed since, and that stays."

    on_undo(app, NOTES, take_back)
    app.clientside_callback(
        ClientsideFunction("clickscape", "closeOldOffers"),
        Input("notices", "sendNotifications"),
        prevent_initial_call=True,
    )
