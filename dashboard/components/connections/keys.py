"""Analysis keys, which open the datasets' routes of the API."""

from dash import Dash, Input, Output, State, html

from clickscape.dashboard.components.connections.parts import entries, entry, moment, naming, revoke_button, secret
from clickscape.dashboard.components.panel import panel
from clickscape.dashboard.view import Services
from clickscape.pipeline.errors import InputError
from clickscape.pipeline.interests.live import Credentials, Kind


def keys_panel(listed: html.Ul) -> html.Section:
    form = naming("key", "What the key is for", "Make a key")
    return panel(
        "Analysis keys",
        "With a key, a script can ask the API for clusters and outlier scores. It opens no profile.",
        html.Div(listed, id="keys"),
        html.Div([form, html.Div(id="key", role="status")], className="offer"),
    )


def key_list(credentials: Credentials) -> html.Ul:
    rows = [
        entry(
            key.id,
            key.label or "Key",
            [f"Made {moment(key.created)}"],
            revoke_button("Revoke", "key", key.label or "Key", "key", key.id),
        )
        for key in credentials.listed(Kind.ANALYSIS)
    ]
    return entries(rows, "There is no key.")


def register(app: Dash, services: Services) -> None:
    @app.callback(
        Output("key", "children"),
        Output("key-name", "value"),
        Input("key-make", "n_clicks"),
        Input("key-name", "n_submit"),
        State("key-name", "value"),
        prevent_initial_call=True,
    )
    def make(clicks: int | None, submits: int | None, name: str | None) -> tuple[html.Div | None, str]:
        if not (clicks or submits):
            return None, ""
        if not (name or "").strip():
            raise InputError("Say what the key is for, so that you can tell it from others.")
        key = services.workspace.live.credentials.issue(Kind.ANALYSIS, label=name or "")
        return secret("Analysis key", key.secret, "Copy it now: it is not shown again."), ""
