"""The message that says what an action touched, with a button that takes it back."""

import dash_mantine_components as dmc
from dash import ALL, Dash, Input, ctx, html, set_props

from clickscape.dashboard.components.states import notify, redraw
from clickscape.dashboard.view import Services, View
from clickscape.pipeline.analysis import Change

NOTICE = "undo"
SHOWN_MILLISECONDS = 30_000


def offer_undo(view: View, change: Change, message: str) -> None:
    """From inside a callback. The button is bound to this dataset and this change, wherever the tab goes next."""
    button = dmc.Button("Undo", id={"undo": change.id, "of": view.dataset.id}, variant="default", size="compact-xs")
    notice = {
        "action": "show",
        "id": f"{NOTICE} {change.id}",
        "message": html.Div([html.Span(message), button if change.id else None], className="spread"),
        "color": "indigo",
        "autoClose": SHOWN_MILLISECONDS if change.id else True,
    }
    set_props("notices", {"sendNotifications": [notice]})


def register(app: Dash, services: Services) -> None:
    @app.callback(Input({"undo": ALL, "of": ALL}, "n_clicks"), prevent_initial_call=True)
    def undo(_: list[int | None]) -> None:
        if len(ctx.triggered) != 1 or not ctx.triggered[0]["value"]:
            return
        change = ctx.triggered_id["undo"]
        restored = View(services, {"data": ctx.triggered_id["of"]}).analysis.annotations.undo(change)
        set_props("notices", {"hideNotifications": [f"{NOTICE} {change}"]})
        notify("Undone." if restored else "It has been changed again since, and that stays.", "indigo")
        redraw()
