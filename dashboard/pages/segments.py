"""Segments: who did this and not that, and how do they fare?

The builder's fields make the definition, which assets/segments.js writes into the address. The rows are drawn from the
address only when something else has changed it, so that a field keeps the focus while it is used.
"""

from typing import Any

import dash_mantine_components as dmc
from dash import ALL, ClientsideFunction, Dash, Input, Output, State, ctx, dcc, html, no_update

from clickscape.dashboard.components.panel import heading, link_button, panel
from clickscape.dashboard.components.segment_builder import BLANK, HAS, Builder, condition_of, draft_of, drafts_in
from clickscape.dashboard.components.segment_list import saved_segments, segment_figures, segment_links
from clickscape.dashboard.components.states import empty, go_to, notify, redraw
from clickscape.dashboard.components.undo import offer_undo
from clickscape.dashboard.page import CLUSTERING, DATA, MODEL, Page
from clickscape.dashboard.view import Services, View
from clickscape.pipeline.analysis import Need
from clickscape.pipeline.analysis.segments import parsed, written
from clickscape.pipeline.errors import InputError

KINDS, FIELDS = {"row": ALL, "chooses": "kind"}, {"row": ALL, "field": ALL}
PROMPT = "Choose an event, an attribute or a date, and the count appears here."


def layout(view: View) -> html.Div:
    caption = "Each is kept as its definition, so it also applies to data that is added later."
    return html.Div(
        [
            heading("Segments", "Groups that you define. They are counted on all people, however brief their visit."),
            None if view.presenting else html.Div([_conditions(), _result()], className="grid wide-narrow builder"),
            panel("Saved segments", caption, html.Div(id="saved-segments")),
        ],
        className="stack",
    )


def _conditions() -> html.Section:
    text = dmc.TextInput(
        id="segment-text",
        label="As text",
        description="For Python and the command line. You can also type here, and press Enter.",
        placeholder="did add_to_cart and did not purchase",
        size="xs",
        className="as-text",
    )
    return panel(
        "Build a segment",
        "A visitor is in it if they meet every condition, in any of their sessions.",
        html.Div(id="conditions"),
        html.Button("+ Add a condition", id="add-condition", className="button"),
        text,
        *(dcc.Store(id=f"segment-{name}") for name in ("opened", "definition", "address")),
        tools=html.Div(id="new-segment"),
    )


def _result() -> html.Section:
    name = dmc.TextInput(id="segment-name", label="Name", placeholder="such as Cart abandoners", size="xs")
    saving = html.Div([name, dmc.Button("Save", id="save-segment", size="xs", disabled=True)], className="row saving")
    return panel("Who they are", "", html.Div(id="segment-result", role="status"), saving, kind="glance")


def result(view: View, definition: str) -> list[Any]:
    group = view.analysis.segments.group(definition)
    return [
        segment_figures(view, group),
        html.P(f"{group.name}.", className="description"),
        html.P(group.remark, className="caption"),
        html.Div(segment_links(view, group), className="row wrap"),
    ]


def register(app: Dash, services: Services) -> None:
    _register_builder(app, services)
    _register_saving(app, services)
    app.clientside_callback(
        ClientsideFunction("segments", "opened"),
        Output("segment-opened", "data"),
        Input("view", "data"),
        State("segment-address", "data"),
    )
    app.clientside_callback(
        ClientsideFunction("segments", "keep"),
        Output("segment-address", "data"),
        Input("segment-definition", "data"),
        prevent_initial_call=True,
    )


def _register_builder(app: Dash, services: Services) -> None:
    @app.callback(
        Output("conditions", "children"),
        Output("segment-name", "value"),
        Output("save-segment", "children"),
        Output("new-segment", "children"),
        Input("segment-opened", "data"),
        State("view", "data"),
    )
    def open_segment(_: object, search: str) -> tuple[Any, ...]:
        view, drafts = services.view(search), [BLANK]
        try:
            drafts = list(map(draft_of, parsed(view["where"]))) if view["where"] else drafts
        except InputError as error:
            notify(str(error))
        name = view.analysis.segments.names.get(view["segment"], "")
        afresh = link_button("Start a new one", view.link("/segments")) if name else None
        return Builder(view, drafts).rows(), name, "Save changes" if name else "Save", afresh

    @app.callback(
        Output("conditions", "children", allow_duplicate=True),
        Input("add-condition", "n_clicks"),
        Input({"remove_row": ALL}, "n_clicks"),
        Input(KINDS, "value"),
        State(FIELDS, "value"),
        State("view", "data"),
        prevent_initial_call=True,
    )
    def rearrange(*values: Any) -> Any:
        """Dash also calls it when rows appear, with all of their controls as the cause."""
        if len(ctx.triggered) != 1 or not ctx.triggered[0]["value"]:
            return no_update
        drafts, cause = drafts_in([*ctx.inputs_list[2], *ctx.states_list[0]]), ctx.triggered_id
        if cause == "add-condition":
            drafts[len(drafts)] = BLANK
        elif "remove_row" in cause:
            del drafts[cause["remove_row"]]
        elif drafts[cause["row"]]["kind"].startswith(HAS):
            drafts[cause["row"]].pop("values", None)
        return Builder(services.view(values[-1]), list(drafts.values()) or [BLANK]).rows()

    @app.callback(
        Output("segment-result", "children"),
        Output("segment-definition", "data"),
        Output("segment-text", "value"),
        Output("save-segment", "disabled"),
        Input(FIELDS, "value"),
        State(KINDS, "value"),
        State("view", "data"),
    )
    def count(_: object, __: object, search: str) -> tuple[Any, ...]:
        if not (drafts := drafts_in([*ctx.states_list[0], *ctx.inputs_list[0]])):
            return empty(PROMPT), no_update, no_update, True
        definition: Any = no_update
        try:
            definition = written(list(filter(None, map(condition_of, drafts.values()))))
            shown = result(services.view(search), definition) if definition else empty(PROMPT)
        except InputError as error:
            return html.P(str(error), className="banner refusal"), definition, definition, True
        return shown, definition, definition, not definition

    @app.callback(
        Input("segment-text", "n_submit"),
        State("segment-text", "value"),
        State("view", "data"),
        prevent_initial_call=True,
    )
    def read_text(_: int, text: str, search: str) -> None:
        view = services.view(search)
        go_to(view.link("/segments", segment=view["segment"], where=written(parsed(text)) if text.strip() else ""))


def _register_saving(app: Dash, services: Services) -> None:
    @app.callback(Output("saved-segments", "children"), Input("view", "data"))
    def list_saved(search: str) -> list[Any]:
        return saved_segments(services.view(search))

    @app.callback(
        Input("save-segment", "n_clicks"),
        Input("segment-name", "n_submit"),
        State("segment-name", "value"),
        State("segment-definition", "data"),
        State("view", "data"),
        prevent_initial_call=True,
    )
    def save(_: int, __: int, name: str | None, definition: str | None, search: str) -> None:
        view = services.view(search)
        segments = view.analysis.segments
        replacing = view["segment"] if view["segment"] in segments.names else ""
        segment, change = segments.save(name or "", definition or "", replacing)
        offer_undo(view, change, f"Saved “{segments.names[segment]}”.")
        go_to(view.link("/segments", segment=segment, where=segments.definition(segment)))
        redraw()

    @app.callback(Input({"delete_segment": ALL}, "n_clicks"), State("view", "data"), prevent_initial_call=True)
    def delete(clicks: list[int | None], search: str) -> None:
        if any(clicks):
            view, segment = services.view(search), ctx.triggered_id["delete_segment"]
            name = view.analysis.segments.names.get(segment)
            offer_undo(view, view.analysis.segments.delete(segment), f"Deleted “{name}”.")
            redraw()


PAGE = Page(
    "/segments",
    "Segments",
    (Need.CLUSTERS, Need.FINDINGS),
    layout,
    register,
    icon="segments",
    live=True,
    presentable=True,
    question="Who did this and not that, and how do they fare?",
    toolbar=(DATA, MODEL, CLUSTERING),
)
