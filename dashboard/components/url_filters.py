"""The filters on URLs. What is typed is a draft, which is counted; assets/url-filters.js applies it."""

from collections.abc import Mapping

import dash_mantine_components as dmc
from dash import ALL, MATCH, ClientsideFunction, Dash, Input, Output, State, ctx, html

from clickscape.dashboard.components.panel import data
from clickscape.dashboard.view import Services, View
from clickscape.pipeline.errors import InputError
from clickscape.pipeline.wording import counted

TEXTS = {
    "url_contains": ("Only URLs that contain", "such as /docs|/blog, or a pasted URL"),
    "url_lacks": ("Leave out URLs that contain", "such as /admin"),
}
PATTERNS = {
    "include": ("Only URLs that match", "as logged, letter case included"),
    "exclude": ("Leave out URLs that match", "as logged, letter case included"),
}
PAUSE_MILLISECONDS = 300  # in typing, after which the draft is counted


def url_filters(values: Mapping[str, str], at: str) -> html.Div:
    """`at` tells apart the forms on one page."""

    def fields(described: Mapping[str, tuple[str, str]]) -> list[dmc.TextInput]:
        return [
            dmc.TextInput(
                id={"draft": name, "at": at},
                name=name,
                label=label,
                placeholder=hint,
                value=values.get(name, ""),
                debounce=PAUSE_MILLISECONDS,
                size="xs",
            )
            for name, (label, hint) in described.items()
        ]

    patterns = html.Details(
        [html.Summary("Regular expressions", className="caption"), html.Div(fields(PATTERNS), className="fields")],
        id={"patterns": "url", "at": at},
        open=any(values.get(name) for name in PATTERNS),
    )
    count = html.Span(id={"kept": "url", "at": at}, className="caption", role="status")
    apply = html.Div([html.Button("Apply", className="button", **data(apply="")), count], className="url-count")
    return html.Div([*fields(TEXTS), patterns, apply], className="fields url-filters")


def register(app: Dash, services: Services) -> None:
    drafts = {"draft": ALL, "at": MATCH}
    app.clientside_callback(
        ClientsideFunction("urlFilters", "follow"),
        Output(drafts, "value"),
        Output({"patterns": "url", "at": MATCH}, "open"),
        Output({"kept": "url", "at": MATCH}, "hidden"),
        Input("url", "search"),
        State(drafts, "value"),
    )

    @app.callback(
        Output({"kept": "url", "at": MATCH}, "children"),
        Output({"kept": "url", "at": MATCH}, "hidden", allow_duplicate=True),
        Input(drafts, "value"),
        State("url", "search"),
        prevent_initial_call=True,
    )
    def count(_: list[str], search: str) -> tuple[str, bool]:
        view = services.view(search)
        typed = {each["id"]["draft"]: (each.get("value") or "").strip() for each in ctx.inputs_list[0]}
        if view.presenting or all(text == view[name].strip() for name, text in typed.items()):
            return "", True
        return _what_is_kept(View(services, {**view.params, **typed})), False


def _what_is_kept(view: View) -> str:
    try:
        kept = view.analysis.inventory.kept()
    except InputError as error:
        return str(error)
    about = "" if kept.exact else "about "
    return f"Would keep {about}{counted(kept.events, 'event')} of {counted(kept.visitors, 'visitor')}."
