"""The unlabelled visitors from the most like a label, with a cut that the user moves."""

from typing import Any

import dash_mantine_components as dmc
import numpy as np
from dash import ALL, ClientsideFunction, Dash, Input, Output, State, ctx, html, no_update, set_props

from clickscape.dashboard.components.controls import param
from clickscape.dashboard.components.grid import VISITOR_COLUMN, grid, number, records
from clickscape.dashboard.components.label_editor import class_colour, give
from clickscape.dashboard.components.label_source import from_a_column, labelling_of, ranked_label, with_labels
from clickscape.dashboard.components.panel import aria, change_button, chart, panel
from clickscape.dashboard.figures.ranking import ranking_curve
from clickscape.dashboard.view import Services, View
from clickscape.pipeline.analysis.labelling import UNKNOWN, Labelling
from clickscape.pipeline.wording import counted

MOST_ROWS = 2000
CUT = param("cut")
COLUMNS = [
    number("rank", "Rank", width=95),
    VISITOR_COLUMN,
    {"field": "side", "headerName": "Cut", "width": 95, "cellClassRules": {"above-cut": "params.value == 'Above'"}},
    {"field": "label", "headerName": "Predicted", "width": 170},
    number("events", "Events"),
    {
        "field": "outlier_reason",
        "headerName": "What is odd",
        "flex": 1,
        "minWidth": 220,
        "tooltipField": "outlier_reason",
    },
]


def ranking_panel(view: View) -> html.Section:
    cut = dmc.NumberInput(
        id=CUT, label="Cut after rank", value=view["cut"], min=0, allowDecimal=False, debounce=400, size="xs"
    )
    return panel(
        html.Span(id="likeness-title"),
        html.Span(id="likeness-caption"),
        html.Div(id="ranked-labels", className="row wrap"),
        chart(name="Likeness by rank", id="likeness-curve", kind="short", chooses=True),
        grid("predictions", COLUMNS, "Every visitor has a label."),
        tools=[cut, html.Div(id="likeness-actions", className="row")],
        kind="ranking",
    )


def register_ranking(app: Dash, services: Services) -> None:
    app.clientside_callback(
        ClientsideFunction("clickscape", "pickCut"), Input("likeness-curve", "clickData"), prevent_initial_call=True
    )

    @app.callback(
        Output("likeness-title", "children"),
        Output("likeness-caption", "children"),
        Output("ranked-labels", "children"),
        Output("likeness-actions", "children"),
        Output("likeness-curve", "figure"),
        Output("predictions", "rowData"),
        Output(CUT, "placeholder"),
        Input("view", "data"),
    )
    def rank(search: str) -> tuple[Any, ...]:
        view = services.view(search)
        labelling = labelling_of(view)
        if not (label := ranked_label(view, labelling)):
            return (no_update,) * 7
        found, table, cut = labelling.prediction, labelling.ranking(label, MOST_ROWS), labelling.cut(label)
        rows = records(table.assign(side=np.where(table["rank"] <= cut, "Above", "Below")), COLUMNS)
        suggested = with_labels(view).labelling.cut(label)
        caption = f"The suggested cut, after {suggested:,}, is an estimate. Click the chart or type a rank to move it."
        if len(rows) < (unlabelled := np.count_nonzero(found.known == UNKNOWN)):
            caption += f" The first {len(rows):,} of {unlabelled:,} are listed; the export ranks all."
        curve = ranking_curve(table, cut, class_colour(found, found.classes.index(label)))
        choices, actions = _choices(labelling, label), _actions(view, label, cut)
        return f"Most like “{label}”", caption, choices, actions, curve, rows, str(suggested)

    @app.callback(Input({"accept": ALL, "count": ALL}, "n_clicks"), State("view", "data"), prevent_initial_call=True)
    def accept(clicks: list[int | None], search: str) -> None:
        if any(clicks):
            view, label, count = services.view(search), ctx.triggered_id["accept"], ctx.triggered_id["count"]
            give(view, labelling_of(view).ranking(label, count)["visitor"].tolist(), label)
            set_props(CUT, {"value": ""})  # it would now stand for the next so many


def _choices(labelling: Labelling, chosen: str) -> list[html.Button]:
    found = labelling.prediction
    names = [found.classes[at] for at in found.sought]
    return [
        html.Button(name, className="button primary", **aria(current="true"))
        if name == chosen
        else change_button(name, find=name, cut="")
        for name in (names if len(names) > 1 else [])
    ]


def _actions(view: View, label: str, cut: int) -> list[html.Button]:
    actions = [change_button("Reset", cut="")] if view["cut"] else []
    if cut and not from_a_column(view):
        words = f"Label {counted(cut, 'visitor')} above the cut"
        actions.append(html.Button(words, id={"accept": label, "count": cut}, className="button primary"))
    return actions
