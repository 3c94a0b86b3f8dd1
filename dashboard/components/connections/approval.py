"""The dialog in which an owner chooses what an app sees."""

from typing import Any

import dash_mantine_components as dmc
import pandas as pd
from dash import Dash, Input, Output, State, ctx, dcc, html, set_props

from clickscape.dashboard.components.connections.ownership import own
from clickscape.dashboard.components.states import notify
from clickscape.dashboard.view import Services
from clickscape.pipeline.analysis.interests import ROOT, is_sensitive, trail_of, within
from clickscape.pipeline.interests.live import DEPTHS, App, Live, shared_part
from clickscape.pipeline.wording import counted, percent

FIRST_DEPTH = 2
PREVIEWED = 4
EXAMPLES = {1: ", as in Science", 2: ", as in Science › Math", 3: ", as in Science › Math › Algebra"}
DEPTH_NAMES = {depth: counted(depth, "level") + EXAMPLES.get(depth, "") for depth in DEPTHS}


def dialog() -> dmc.Modal:
    depths: Any = [{"value": str(depth), "label": name} for depth, name in DEPTH_NAMES.items()]
    topics = dmc.CheckboxGroup(html.Div(id="topic-boxes"), id="topics", label="Topics to share", value=[])
    fields = [
        dcc.Store(id="reviewed"),
        html.P(id="purpose"),
        dmc.Select(id="depth", label="Depth", data=depths, value=str(FIRST_DEPTH), allowDeselect=False),
        topics,
        html.Div(
            [html.Button(f"Select {name}", id=f"topics-{name}", className="button") for name in ("all", "none")],
            className="row",
        ),
        html.P(id="preview", role="status"),
        html.P(
            "Pages, pruned categories, health, religion, sexuality and politics are never shared.", className="caption"
        ),
        dmc.Button("Approve", id="approve"),
    ]
    content = html.Div(fields, className="fields")
    return dmc.Modal(content, id="approval", size=560, closeButtonProps={"aria-label": "Close"})


def review(live: Live, app: App) -> None:
    """Open the dialog for an app. Call it from inside a callback."""
    offered = pd.Series(sorted({*_topics(live), *(app.categories or ())} - {ROOT}), dtype="str")
    boxes = [dmc.Checkbox(label=trail_of(path), value=path) for path in offered]
    set_props("reviewed", {"data": {"profile": app.profile, "app": app.id, "offered": offered.tolist()}})
    set_props("approval", {"opened": True, "title": f"What may {app.name} see?"})
    set_props("purpose", {"children": f"It says: “{app.purpose}”" if app.purpose else "It gives no reason."})
    set_props("topic-boxes", {"children": boxes})
    set_props("topics", {"value": offered[within(offered, app.categories or [ROOT])].tolist()})
    set_props("depth", {"value": str(app.depth or FIRST_DEPTH)})


def register(app: Dash, services: Services) -> None:
    live = services.workspace.live

    @app.callback(
        Output("topics", "value"),
        Input("topics-all", "n_clicks"),
        Input("topics-none", "n_clicks"),
        State("reviewed", "data"),
        prevent_initial_call=True,
    )
    def select(_all: int, _none: int, reviewed: dict[str, Any] | None) -> list[str]:
        return reviewed["offered"] if reviewed and ctx.triggered_id == "topics-all" else []

    @app.callback(
        Output("preview", "children"),
        Output("approve", "disabled"),
        Input("depth", "value"),
        Input("topics", "value"),
        Input("reviewed", "data"),
        prevent_initial_call=True,
    )
    def preview(depth: str, topics: list[str], reviewed: dict[str, Any] | None) -> tuple[str, bool]:
        if not (reviewed and topics):
            return "Choose at least one topic.", True
        tree = shared_part(live.profile(own(services, reviewed["profile"]).id), int(depth), topics).tree
        leaves = tree[~tree["category"].isin(tree["parent"])]
        named = [f"{trail_of(node.category)} {percent(node.share)}" for node in leaves.head(PREVIEWED).itertuples()]
        more = f" and {len(leaves) - PREVIEWED} more" if len(leaves) > PREVIEWED else ""
        return f"Today it would see {', '.join(named) or 'nothing, as no visit is in these topics'}{more}.", False

    @app.callback(
        Input("approve", "n_clicks"),
        State("depth", "value"),
        State("topics", "value"),
        State("reviewed", "data"),
        prevent_initial_call=True,
    )
    def approve(clicks: int | None, depth: str, topics: list[str], reviewed: dict[str, Any]) -> None:
        if clicks:
            live.consent.approve(own(services, reviewed["profile"]).id, reviewed["app"], int(depth), topics)
            set_props("approval", {"opened": False})
            notify("Approved. You can change or revoke this at any time.", "green")


def _topics(live: Live) -> list[str]:
    paths = live.ontology.classifier().categories
    topics = pd.Series(paths[paths.str.count("/") == 1])
    return topics[~is_sensitive(topics) | topics.str.endswith("/Society")].tolist()  # much below Society is harmless
