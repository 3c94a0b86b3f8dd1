"""The Data page's list of URL templates, where a user splits one or merges several."""

from typing import Any

import pandas as pd
from dash import Dash, Input, Output, State, ctx, html

from clickscape.dashboard.components.grid import grid, number, records
from clickscape.dashboard.components.panel import panel
from clickscape.dashboard.components.states import redraw
from clickscape.dashboard.components.undo import offer_undo
from clickscape.dashboard.view import Services
from clickscape.pipeline.errors import InputError
from clickscape.pipeline.wording import counted

MOST_TEMPLATES = 3000
COLUMNS = [
    {"field": "path", "headerName": "Template", "flex": 1, "tooltipField": "path"},
    number("urls", "URLs", width=85),
    number("events", "Events", width=95),
    number("cluster", "Cluster", width=95) | {"headerTooltip": "The cluster of URLs in schemes B, D and E"},
]


def templates_panel(templates: pd.DataFrame) -> html.Section:
    buttons = [html.Button(label, id=f"{label.lower()}-templates", className="button") for label in ("Split", "Merge")]
    return panel(
        "Pages",
        "Tick one with :id to split it, or several to merge them.",
        grid("templates", COLUMNS, "This log has no URLs.", selectable=True, key="template", rows=_rows(templates)),
        tools=html.Div(buttons, className="row"),
    )


def register_templates(app: Dash, services: Services) -> None:
    @app.callback(
        Input("split-templates", "n_clicks"),
        Input("merge-templates", "n_clicks"),
        State("templates", "selectedRows"),
        State("view", "data"),
        prevent_initial_call=True,
    )
    def edit(_: int, __: int, ticked: list[dict[str, Any]] | None, search: str) -> None:
        view, splitting = services.view(search), ctx.triggered_id == "split-templates"
        if not ticked or (splitting and len(ticked) > 1):
            raise InputError("Tick one template to split." if splitting else "Tick the pages to merge.")
        annotations, templates = view.lenient_analysis.annotations, [row["template"] for row in ticked]
        if splitting:
            change, done = annotations.split_template(templates[0]), f"Split {ticked[0]['path']}."
        else:
            which = counted(len(ticked), "page") if len(ticked) > 1 else f"{ticked[0]['path']} with the pages beside it"
            change, done = annotations.merge_templates(templates), f"Merged {which}."
        offer_undo(view, change, done)
        redraw()

    @app.callback(Output("templates", "rowData"), Input("view", "data"), prevent_initial_call=True)
    def refresh(search: str) -> list[dict[str, Any]]:
        return _rows(services.view(search).lenient_analysis.inventory.template_table())


def _rows(templates: pd.DataFrame) -> list[dict[str, Any]]:
    return records(templates.head(MOST_TEMPLATES), [{"field": "template"}, *COLUMNS])
