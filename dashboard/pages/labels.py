"""Labels: I know these few; who else?"""

from typing import Any

import numpy as np
import pandas as pd
from dash import Dash, Input, Output, State, html
from plotly.graph_objects import Figure

from clickscape.dashboard.components.controls import choice
from clickscape.dashboard.components.label_editor import class_colour, class_lines, editor, export_link, register_editor
from clickscape.dashboard.components.label_ranking import ranking_panel, register_ranking
from clickscape.dashboard.components.label_results import quality_panel, queue_panel
from clickscape.dashboard.components.label_source import (
    SHARES,
    chosen_source,
    from_a_column,
    label_source,
    labelling_of,
    ranked_label,
    with_labels,
)
from clickscape.dashboard.components.map import map_chart, map_of, register_map
from clickscape.dashboard.components.panel import change_button, download, heading, link_button, panel
from clickscape.dashboard.figures.colouring import Colouring, Series
from clickscape.dashboard.figures.theme import FADED, MUTED
from clickscape.dashboard.page import Page
from clickscape.dashboard.view import Services, View
from clickscape.pipeline.analysis import Need
from clickscape.pipeline.analysis.labelling import (
    ATTRIBUTE,
    NEGATIVE,
    POSITIVE,
    UNKNOWN,
    VERDICTS,
    Prediction,
)
from clickscape.pipeline.errors import InputError
from clickscape.pipeline.settings import LABEL_METHODS
from clickscape.pipeline.wording import counted

TRIAL_SHARE = "20"
TRIALS = 3
KNOWN_SCALE = 1.9


def exported_labels(view: View) -> pd.DataFrame:
    """Everyone, or only those with one label, the known and then by rank."""
    labelling = labelling_of(view)
    table = labelling.table()
    if not view["only"]:
        return table
    if view["only"] not in labelling.prediction.classes:
        raise InputError(f"There is no label “{view['only']}”.")
    table, rank = table[table["label"] == view["only"]], f"rank_{view['only']}"
    if rank in table:
        return table.sort_values(rank, na_position="first")
    return table.sort_values(["known", "confidence"], ascending=False)


def layout(view: View) -> html.Div:
    method = choice("method", "Method", LABEL_METHODS, view["method"])
    share = html.Div(choice("known", "Keep as known", SHARES, view["known"]), id="label-share", hidden=True)
    shown = [ranking_panel(view), html.Div(id="label-judgement", className="grid halves")]
    return html.Div(
        [
            html.Div(id="labels-heading", className="stack"),
            html.Div(
                [
                    panel("Map", html.Span(id="label-map-caption"), map_chart("label-map"), tools=method),
                    editor(label_source(view), share),
                ],
                className="grid wide-narrow",
            ),
            html.Div(html.Div(shown, className="stack"), id="label-results", hidden=True),
        ],
        className="stack",
    )


def register(app: Dash, services: Services) -> None:
    register_map(app, "label-map")
    register_editor(app, services)
    register_ranking(app, services)

    @app.callback(
        Output("labels-heading", "children"),
        Output("label-share", "hidden"),
        Output("label-classes", "children"),
        Output("label-results", "hidden"),
        Output("label-judgement", "children"),
        Input("view", "data"),
    )
    def judge(search: str) -> tuple[Any, ...]:
        view = services.view(search)
        labelling = labelling_of(view)
        found = labelling.prediction
        top = _heading(view, found) if found.classes else _invitation(view)
        label = ranked_label(view, labelling)
        judgement = [quality_panel(labelling, label), queue_panel(view, labelling)] if label else []
        return top, not from_a_column(view), class_lines(view, found), not found.classes, judgement

    @app.callback(
        Output("label-map", "figure"),
        Output("label-map-caption", "children"),
        Input("view", "data"),
        State("webgl", "data"),
    )
    def draw(search: str, webgl: bool) -> tuple[Figure, str]:
        view = services.view(search)
        found = labelling_of(view).prediction
        drawn, remark = map_of(view, _colouring(found, view.analysis.map.rows), webgl)
        caption = (
            "Coloured by label. Known visitors are drawn larger." if found.classes else "Alike visitors lie close."
        )
        if unmapped := np.count_nonzero(found.known >= 0) - np.count_nonzero(found.known[view.analysis.map.rows] >= 0):
            caption += f" Known, but not clustered and so not on the map: {unmapped:,}."
        _one_entry_each(drawn)
        return drawn, caption + remark


def _colouring(found: Prediction, rows: np.ndarray) -> Colouring:
    """The commonest label lies beneath, and the known on top."""
    size, labels = len(found.classes), found.labels[rows]
    groups = np.where(found.known[rows] >= 0, labels + size, labels)
    order = np.argsort(-np.bincount(labels[labels >= 0], minlength=size), kind="stable").tolist()
    legend = {UNKNOWN: Series("Not sure", FADED) if size else Series("No label", MUTED)}
    legend |= {at: Series(found.classes[at], class_colour(found, at)) for at in order}
    legend |= {at + size: Series(found.classes[at], class_colour(found, at), KNOWN_SCALE) for at in order}
    return Colouring(groups, {group: series for group, series in legend.items() if group in groups})


def _one_entry_each(drawn: Figure) -> None:
    """A label's known and predicted dots share an entry in the legend."""
    listed = set()
    for trace in drawn.data:
        trace.update(legendgroup=trace.name, showlegend=trace.name not in listed)
        listed.add(trace.name)


def _heading(view: View, found: Prediction) -> list[Any]:
    known, guesses = np.count_nonzero(found.known >= 0), found.labels[found.known == UNKNOWN]
    title = f"{counted(int(np.sum(guesses >= 0)), 'visitor')} labelled from {known:,} known"
    about = "Predicted from behaviour alone. See below how far to trust it."
    if found.positives_only:
        title = f"{np.count_nonzero(guesses == POSITIVE):,} more like “{found.classes[POSITIVE]}”"
        about = (
            f"Learning from positives only: a single class is set against the crowd. "
            f"Correct a wrong guess with “{found.classes[NEGATIVE]}”."
        )
        if POSITIVE not in guesses:
            about += " Nobody is a clear match: the nearest head the list below."
    if not len(guesses):
        title, about = "Every label is known", "Keep only a share as known to see how well the rest are predicted."
    if unsure := int(np.sum(guesses == UNKNOWN)):
        about += f" {counted(unsure, 'visitor')} left as “not sure”: like none of the labels."
    if not found.positives_only:
        return [heading(title, about, download("Export", export_link(view)))]
    matches = f"Export {np.count_nonzero(found.labels == POSITIVE):,} “{found.classes[POSITIVE]}”"
    sought = download(matches, export_link(view, found.classes[POSITIVE]))
    return [heading(title, about, sought, download("Export everyone", export_link(view)))]


def _invitation(view: View) -> list[Any]:
    columns = view.analysis.inventory.attributes.sort_values(kind="stable").index[:TRIALS]
    offers: list[Any] = [change_button(f"Try “{name}”", labels=ATTRIBUTE + name, known=TRIAL_SHARE) for name in columns]
    title = "See it work"
    words = f"Keep {SHARES[TRIAL_SHARE]} of a column as known, and have the rest predicted from behaviour alone."
    if chosen_source(view) == VERDICTS:
        title, words = "No marks yet", "Mark a few outliers as suspicious, and others like them are found."
        offers = [link_button("Go to Outliers", view.link("/outliers"))]
    banner = html.Div(
        [html.Div([html.H2(title), html.P(words)]), html.Div(offers, className="row")], className="banner spread invite"
    )
    about = "Label a few visitors by lasso, from a file, among the outliers or on their own pages. One label is enough."
    return [heading("Know a few, find the rest", about), banner if offers else None]


PAGE = Page(
    "/labels",
    "Labels",
    (Need.CLUSTERS, Need.LABELS),
    layout,
    register,
    icon="labels",
    analysis=with_labels,
    live=True,
    question="You know what a few visitors are. Who else is like them?",
)
