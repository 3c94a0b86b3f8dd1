"""Outliers: who is odd, and why?"""

from typing import Any

import dash_mantine_components as dmc
import numpy as np
import pandas as pd
from dash import ALL, ClientsideFunction, Dash, Input, Output, State, ctx, html, set_props
from plotly.graph_objects import Figure

from clickscape.dashboard.components.controls import choice, param
from clickscape.dashboard.components.grid import VISITOR_COLUMN, grid, number, records, register_ticks, stretchy
from clickscape.dashboard.components.label_editor import label_field, typed_label
from clickscape.dashboard.components.map import chosen_colouring, map_chart, map_of, register_map
from clickscape.dashboard.components.panel import chart, data, download, heading, link_button, panel
from clickscape.dashboard.components.states import redraw
from clickscape.dashboard.components.undo import offer_undo, tally
from clickscape.dashboard.figures.colouring import Series
from clickscape.dashboard.figures.plots import Plots
from clickscape.dashboard.figures.theme import ACCENT, DANGER
from clickscape.dashboard.page import Page
from clickscape.dashboard.view import Services, View
from clickscape.pipeline.analysis import Change, Need
from clickscape.pipeline.settings import OUTLIER_SCORES
from clickscape.pipeline.wording import counted
from clickscape.pipeline.workspace.notes import Mark

MOST_ROWS = 2000
FILTERS = ("like", "lasso", "above", "signal", "who")
WHO = {"people": "People", "all": "People and robots"}
ANY, LABEL, CLEAR = "any", "Label", "Clear marks"
OFTEN = {  # what lies behind a signal, for someone who comes looking for one kind of visitor
    "Steady beat": "scrapers, scripts",
    "Pace": "scrapers, password guessing",
    "Loop": "monitors, mass exports",
    "Repetition": "rage clicks, trying ids",
    "Going in circles": "stuck visitors",
    "Errors": "error loops, dead links",
    "Missing step": "bypassed forms, lost events",
}
COLUMNS = [
    number("rank", "#", width=54) | {"filter": False},
    VISITOR_COLUMN | stretchy(126, 178),
    number("outlier_score", "Score", ".2f", 72),
    {"field": "signal", "headerName": "Signal", **stretchy(96, 124)},
    {
        "field": "outlier_reason",
        "headerName": "Reason",
        "flex": 3,
        "minWidth": 180,
        "wrapText": True,
        "autoHeight": True,
    },
    number("events", "Events", width=88),
    {"field": "cluster_name", "headerName": "Cluster", **stretchy(104, 180)},
    {"field": "mark", "headerName": "Mark", **stretchy(92, 120)},
]
MARKS: dict[str, tuple[Mark, str]] = {
    "Suspicious": ("verdict", "suspicious"),
    "Fine": ("verdict", "fine"),
    "Exclude from clustering": ("excluded", "yes"),
}


def layout(view: View) -> html.Div:
    buttons = [
        label_field("ticked-label", [], w=140, **{"aria-label": "Label as"}),
        *(
            dmc.Button(name, id={"mark": name}, variant="default", size="xs", disabled=True)
            for name in (LABEL, *MARKS, CLEAR)
        ),
        dmc.Button("More like this", id="more-like", variant="default", size="xs", disabled=True),
        html.Span(id="ticked-count", className="caption", role="status"),
    ]
    score = choice("outlier_score", "Score", OUTLIER_SCORES, view["outlier_score"])
    return html.Div(
        [
            html.Div(id="outliers-heading"),
            html.Div(
                [
                    panel("Where they are", html.Span(id="outlier-map-caption"), map_chart("outlier-map", "short")),
                    panel(
                        "How odd",
                        "Red bars are outliers. Click a bar to list from there up.",
                        chart(name="Visitors by outlier score", id="scores", chooses=True, kind="short"),
                        tools=score,
                    ),
                ],
                className="grid halves",
            ),
            panel(
                "Ranking",
                html.Span(id="ranking-caption"),
                html.Div(buttons, className="row wrap ticked-actions", **data(edit="")),
                grid("ranking", COLUMNS, "Nobody stands out.", selectable=True),
                tools=[
                    choice("who", "Who", WHO, view["who"]),
                    choice("signal", "Kind of oddity", _kinds(view), view["signal"]),
                ],
            ),
        ],
        className="stack",
    )


def listed_outliers(view: View) -> pd.DataFrame:
    """The ranking, less those that the view's filters leave out."""
    table = view.analysis.outliers.ranking(view["like"], automated=view["who"] == "all")
    if view["lasso"]:
        table = table[table.index.isin(view.analysis.group(f"lasso:{view['lasso']}").rows)]
    if view["above"]:
        table = table[table["outlier_score"] >= pd.to_numeric(view["above"], errors="coerce")]
    if view["signal"]:
        table = table[table["signal"] == view["signal"]]
    return table


def exported_outliers(view: View, shown: list[str] | None = None) -> pd.DataFrame:
    """The whole list, or the visitors whom the grid has `shown`, in that order."""
    table = listed_outliers(view).drop(columns=["x", "y"])
    if shown is None:
        return table
    rows = pd.Index(table["visitor"]).get_indexer(pd.Index(shown, dtype="str"))
    return table.iloc[rows[rows >= 0]]


def register(app: Dash, services: Services) -> None:
    register_map(app, "outlier-map")
    app.clientside_callback(ClientsideFunction("clickscape", "pickScore"), Input("scores", "clickData"))
    app.clientside_callback(
        ClientsideFunction("clickscape", "moreLike"), Input("more-like", "n_clicks"), State("ranking", "selectedRows")
    )
    app.clientside_callback(
        ClientsideFunction("clickscape", "needSelection"),
        Output({"mark": ALL}, "disabled"),
        Output("more-like", "disabled"),
        Input("ranking", "selectedRows"),
    )
    register_ticks(app, "ranking", "ticked-count")

    @app.callback(
        Output("outliers-heading", "children"),
        Output("ranking-caption", "children"),
        Output("ranking", "rowData"),
        Input("view", "data"),
    )
    def rank(search: str) -> tuple[html.Div, str, list[dict[str, Any]]]:
        view = services.view(search)
        table = listed_outliers(view)
        shown = table.head(MOST_ROWS)
        rows = records(shown.assign(mark=_marks(shown)), COLUMNS)
        caption = (
            f"The first {len(rows):,} of {len(table):,}; the export has all, unless you sort or filter by a column."
            if len(table) > len(rows)
            else f"{counted(len(table), 'visitor')}."
        )
        return _heading(view), caption + " Tick rows to label or mark them." * (not view.presenting), rows

    @app.callback(Output(param("signal", ANY), "data"), Output("ticked-label", "data"), Input("view", "data"))
    def offer(search: str) -> tuple[list[dict[str, str]], list[str]]:
        view = services.view(search)
        kinds = [{"value": key, "label": text} for key, text in _kinds(view).items()]
        return kinds, [] if view.presenting else view.analysis.annotations.values("label")

    @app.callback(
        Output("outlier-map", "figure"),
        Output("outlier-map-caption", "children"),
        Output("scores", "figure"),
        Input("view", "data"),
        Input("ranking", "selectedRows"),
    )
    def draw(search: str, selected: list[dict[str, Any]] | None) -> tuple[Figure, str, Figure]:
        view = services.view(search)
        where, ticked = view.analysis.map, [row["visitor"] for row in selected or []]
        colouring = (
            chosen_colouring(view)
            .only(np.empty(0, int))
            .marking(np.flatnonzero(where.odd), Series("Outlier", DANGER, 1.3))
            .marking(where.members(ticked), Series("Ticked", ACCENT, 3))
        )
        drawn, remark = map_of(view, colouring, False, small=True)
        return (
            drawn,
            f"Red dots are outliers. Lasso some to list them.{remark}",
            Plots(view.analysis).outlier_scores(ticked, automated=view["who"] == "all"),
        )

    @app.callback(
        Input({"mark": ALL}, "n_clicks"),
        State("ranking", "selectedRows"),
        State("ticked-label", "value"),
        State("view", "data"),
        prevent_initial_call=True,
    )
    def mark(clicks: list[int | None], selected: list[dict[str, Any]] | None, label: str | None, search: str) -> None:
        if not any(clicks):
            return
        view, visitors = services.view(search), [row["visitor"] for row in selected or []]
        offer_undo(view, *_act(view, ctx.triggered_id["mark"], visitors, label))
        set_props("ranking", {"selectedRows": []})
        redraw()


def _act(view: View, action: str, visitors: list[str], label: str | None) -> tuple[Change, str]:
    """Carry out a button's action, and say what it touched."""
    notes, whom = view.analysis.annotations, counted(len(visitors), "visitor")
    if action == LABEL:
        change = notes.mark("label", visitors, typed_label(label))
        return change, f"Labelled {whom}. {tally(change, 'label')} “Find the rest” is at the top of the page."
    if action == CLEAR:
        change = notes.clear_marks(visitors)
        return change, f"Cleared {whom}. {tally(change, 'mark')}"
    kind, value = MARKS[action]
    change = notes.mark(kind, visitors, value)
    done = f"Marked {whom} as {value}" if kind == "verdict" else f"Excluded {whom}"
    return change, f"{done}. {tally(change, 'mark')}"


def _kinds(view: View) -> dict[str, str]:
    """The signals that give someone a reason, and the one in the link."""
    scores = view.analysis.outliers.scores
    listed = scores["explained"] & (~scores["robot"] | (view["who"] == "all"))
    found = {*scores.loc[listed, "signal"].unique(), view["signal"]} - {"", ANY}
    return {ANY: "Any"} | {name: f"{name}: {OFTEN[name]}" if name in OFTEN else name for name in sorted(found)}


def _marks(shown: pd.DataFrame) -> list[str]:
    parts = (shown["label"], shown["verdict"], np.where(shown["excluded"], "excluded", ""))
    return [", ".join(filter(None, marks)) for marks in zip(*parts, strict=True)]


def _find_the_rest(view: View) -> list[Any]:
    """The way on to the Labels page, once there is something to learn from."""
    if view.presenting:
        return []
    notes = view.analysis.annotations
    if not (notes.values("label") or "suspicious" in notes.values("verdict")):
        return []
    return [link_button("Find the rest", view.link("/labels", labels=""), primary=True)]


def _heading(view: View) -> html.Div:
    scores, filters = view.analysis.outliers.scores, {name: view[name] for name in FILTERS}
    actions: list[Any] = [
        html.Div(download("Export", view.link("/download/outliers.csv", **filters)), **data(grid="ranking"))
    ]
    hidden = scores["robot"] & (view["who"] != "all")
    about = f"Of {counted((~hidden).sum(), 'visitor')}. The list goes on into those who are only somewhat unusual."
    about += f" It leaves out {counted(hidden.sum(), 'automated visitor')}." * bool(hidden.any())
    if any(value for name, value in filters.items() if name != "who"):
        parts = {
            "like": f"most like {view['like']}",
            "lasso": "inside the lasso",
            "above": f"scoring {view['above']} or more",
            "signal": f"whose strongest signal is “{view['signal']}”",
        }
        about = "Listing those " + " and ".join(words for name, words in parts.items() if view[name]) + "."
        actions.insert(0, link_button("Show all", view.link("/outliers")))
    return heading(counted((scores["odd"] & ~hidden).sum(), "outlier"), about, *actions, *_find_the_rest(view))


PAGE = Page(
    "/outliers",
    "Outliers",
    (Need.CLUSTERS,),
    layout,
    register,
    icon="outliers",
    live=True,
    presentable=True,
    question="Who behaves oddly, and why?",
)
