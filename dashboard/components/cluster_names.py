"""Naming a cluster, and the list of the names that fit none of today's clusters."""

from typing import Any

import dash_mantine_components as dmc
from dash import ALL, Dash, Input, State, ctx, dcc, html

from clickscape.dashboard.components.panel import link_button, panel, popover
from clickscape.dashboard.components.states import redraw
from clickscape.dashboard.components.undo import offer_undo
from clickscape.dashboard.view import Services, View
from clickscape.pipeline.analysis import Group, UnplacedName
from clickscape.pipeline.wording import percent

UNPLACED = "They are kept, and come back under settings that find their visitors as a cluster."


def name_form(group: Group) -> dmc.Popover:
    fields = [
        dcc.Store(id="cluster-shown", data={"key": group.key, "name": group.name, "note": group.note}),
        dmc.TextInput(id="cluster-name", label="Name", value=group.name, placeholder=group.found_name, size="xs"),
        dmc.Textarea(id="cluster-note", label="Note", value=group.note, autosize=True, minRows=3, size="xs"),
        dmc.Button("Save", id="save-note", size="xs"),
    ]
    return popover("Rename or add a note", *fields)


def unplaced_names(view: View) -> html.Section | None:
    if view.presenting or not (names := view.analysis.unplaced_names):
        return None
    return panel("Names that fit no cluster here", UNPLACED, *(_unplaced(view, each) for each in names))


def register(app: Dash, services: Services) -> None:
    @app.callback(
        Input("save-note", "n_clicks"),
        Input("cluster-name", "n_submit"),
        State("cluster-name", "value"),
        State("cluster-note", "value"),
        State("cluster-shown", "data"),
        State("view", "data"),
        prevent_initial_call=True,
    )
    def save(clicks: int, submits: int, name: str | None, note: str | None, shown: dict[str, str], search: str) -> None:
        """Only a field that was edited here is written, so what another tab saved in the other one stays."""
        if clicks or submits:
            view, typed = services.view(search), {"name": name or "", "note": note or ""}
            edited = {field: text for field, text in typed.items() if text != shown[field]}
            change = view.analysis.annotations.name_cluster(shown["key"], **edited)
            if change.replaced or change.removed:
                offer_undo(view, change, f"Changed the {' and the '.join(edited)} of 1 cluster.")
            redraw()

    @app.callback(Input({"unplaced": ALL, "to": ALL}, "n_clicks"), State("view", "data"), prevent_initial_call=True)
    def settle(_: list[int | None], search: str) -> None:
        if len(ctx.triggered) != 1 or not ctx.triggered[0]["value"]:
            return
        view, key, to = services.view(search), ctx.triggered_id["unplaced"], ctx.triggered_id["to"]
        annotations = view.analysis.annotations
        change = annotations.move_name(key, to) if to else annotations.name_cluster(key, "", "")
        offer_undo(view, change, f"{'Moved' if to else 'Forgot'} 1 name, with its note.")
        redraw()


def _unplaced(view: View, each: UnplacedName) -> html.Div:
    where = "None of its visitors is clustered under these settings."
    actions: list[Any] = [html.Button("Forget", id={"unplaced": each.key, "to": ""}, className="button")]
    if heir := each.heir:
        where = f"{percent(each.share)} of its visitors are in “{heir.name}”."
        if heir.name == heir.found_name and not heir.note:
            actions.insert(
                0, html.Button("Move it there", id={"unplaced": each.key, "to": heir.key}, className="button")
            )
        actions.insert(0, link_button("Open", view.link("/cluster", group=each.key)))
    words = [html.H3(each.name or "A note"), html.P(where, className="caption")]
    words += [html.P(each.note, className="note")] if each.note else []
    return html.Div([html.Div(words), html.Div(actions, className="row")], className="spread unplaced")
