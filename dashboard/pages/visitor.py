"""Visitor: what did this person do, and who is like them?"""

from typing import Any

import dash_mantine_components as dmc
import numpy as np
from dash import Dash, Input, Output, State, dcc, html
from plotly.graph_objects import Figure

from clickscape.dashboard.components.label_editor import label_field
from clickscape.dashboard.components.map import chosen_colouring, map_chart, map_of, register_map
from clickscape.dashboard.components.panel import heading, link_button, panel
from clickscape.dashboard.components.portrait import visitor_links
from clickscape.dashboard.components.states import empty, notify, redraw
from clickscape.dashboard.components.timeline import timeline_list
from clickscape.dashboard.figures.theme import ACCENT, DANGER
from clickscape.dashboard.figures.visitor_map import Series
from clickscape.dashboard.page import Page
from clickscape.dashboard.view import Services, View
from clickscape.pipeline.analysis import results
from clickscape.pipeline.analysis.cluster_notes import named_clusters
from clickscape.pipeline.analysis.interests import VISITOR
from clickscape.pipeline.analysis.own_labels import label_as, own_classes
from clickscape.pipeline.analysis.visitors import row_of, similar
from clickscape.pipeline.behaviour import stages
from clickscape.pipeline.behaviour.explanations.stages import habits
from clickscape.pipeline.behaviour.explanations.timeline import timeline
from clickscape.pipeline.behaviour.inputs import excluded_visitors
from clickscape.pipeline.behaviour.outliers.stages import outliers
from clickscape.pipeline.wording import counted, duration, percent

SIMILAR = 8
UNMARKED = "unmarked"


def layout(view: View) -> html.Div:
    run = view.run
    row = row_of(run, view["id"])
    score, alike = run[outliers].iloc[row], similar(run, row, SIMILAR)
    lines = timeline(*stages.visit_of(run, row))
    story = (
        timeline_list(view, lines, (score["start"], score["stop"]))
        if len(lines)
        else empty("The URL filters leave none of their events.")
    )
    side = [] if view.presenting else [_marks(view)]
    if len(alike):
        side += [
            panel(
                "Most similar visitors",
                "By the cosine of their vectors.",
                visitor_links(view, alike.index, alike, map(percent, alike.clip(0, 1)), ACCENT),
            ),
            panel("On the map", "The large dot is this visitor.", map_chart("visitor-map", "small", lasso=False)),
        ]
    return html.Div(
        [
            heading(
                view["id"],
                _facts(view, row),
                link_button("Interests", view.link("/interests", whose=VISITOR + view["id"])),
            ),
            _reason(view, row) if score["reason"] else None,
            html.Div(
                [
                    panel("Timeline", "Events by session and page, in UTC. Repeats are collapsed.", story),
                    html.Div(side, className="stack"),
                ],
                className="grid wide-narrow",
            ),
        ],
        className="stack",
    )


def register(app: Dash, services: Services) -> None:
    register_map(app, "visitor-map")

    @app.callback(Output("visitor-map", "figure"), Input("visitor-map", "id"), State("view", "data"))
    def draw_map(_: str, search: str) -> Figure:
        view = services.view(search)
        member = _member(view, row_of(view.run, view["id"]))
        colouring = chosen_colouring(view)
        colouring = colouring.only(np.flatnonzero(colouring.groups == colouring.groups[member]))
        return map_of(view, colouring.marking(member, Series("This visitor", DANGER, 3)), False, small=True)[
            0
        ].update_layout(dragmode="zoom")

    @app.callback(Input("verdict", "value"), State("view", "data"), prevent_initial_call=True)
    def judge(verdict: str, search: str) -> None:
        view = services.view(search)
        if verdict != _verdict(view):
            view.notes.mark("verdict", [view["id"]], "" if verdict == UNMARKED else verdict)
            notify("Mark saved.", "green")

    @app.callback(Input("visitor-label", "value"), State("view", "data"), prevent_initial_call=True)
    def label(name: str | None, search: str) -> None:
        view = services.view(search)
        if (name or "") != _label(view):
            label_as(view.notes, [view["id"]], name or "")
            notify("Label saved." if name else "Label removed.", "green")

    @app.callback(Input("excluded", "checked"), State("view", "data"), prevent_initial_call=True)
    def exclude(excluded: bool, search: str) -> None:
        view = services.view(search)
        if excluded != (view["id"] in view.run[excluded_visitors]):
            view.notes.mark("excluded", [view["id"]], "yes" * excluded)
            redraw()


def _member(view: View, row: int) -> np.ndarray:
    return np.flatnonzero(view.run[stages.cohort].rows == row)


def _verdict(view: View) -> str:
    return view.notes.marks("verdict").get(view["id"], UNMARKED)


def _label(view: View) -> str:
    return view.notes.marks("label").get(view["id"], "")


def _facts(view: View, row: int) -> list[Any]:
    run, own = view.run, view.run[habits].iloc[row]
    belongs: Any = "Set aside"
    for cluster in run[stages.clusters][_member(view, row)]:
        belongs = dcc.Link(named_clusters(run)["name"][cluster], href=view.link("/cluster", group=cluster))
    tags = [
        html.Span(f"{name}: {value}", className="tag") for name, value in run.log.attributes.iloc[row].items() if value
    ]
    return [
        belongs,
        f" · {counted(own['events'], 'event')} in {counted(own['sessions'], 'session')}",
        f" · {duration(own['seconds'])} " if run.log.timed else " ",
        *tags,
    ]


def _reason(view: View, row: int) -> html.Div:
    scores = view.run[outliers]
    own = scores.iloc[row]
    rank = int((scores["score"] > own["score"]).sum()) + 1
    title = f"Outlier no. {rank:,}" if own["odd"] else "Somewhat unusual"
    return html.Div(
        [
            html.Div([html.H2(f"{title}: {own['signal'].lower()}"), html.P(own["reason"])]),
            link_button("Find more like this", view.link("/outliers", like=view["id"])),
        ],
        className="banner spread",
    )


def _marks(view: View) -> html.Section:
    verdicts = [{"value": value, "label": value.capitalize()} for value in (UNMARKED, "suspicious", "fine")]
    fields = [
        dmc.SegmentedControl(id="verdict", data=verdicts, value=_verdict(view), size="xs", fullWidth=True),
        label_field("visitor-label", own_classes(view.notes), label="Label", value=_label(view), debounce=True),
        dmc.Switch(
            id="excluded", label="Exclude from clustering", checked=view["id"] in view.run[excluded_visitors], size="xs"
        ),
    ]
    return panel("Your marks", "Kept in the workspace.", html.Div(fields, className="fields"))


PAGE = Page(
    "/visitor",
    "Visitor",
    results.NEEDS,
    layout,
    register,
    presentable=True,
    question="What did this one person do, and who is like them?",
)
