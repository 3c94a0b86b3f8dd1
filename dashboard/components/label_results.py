"""How far predicted labels can be trusted, and whom to label next."""

from typing import Any

import numpy as np
import pandas as pd
from dash import dcc, html

from clickscape.dashboard.components.label_editor import answer_button, class_colour
from clickscape.dashboard.components.label_source import from_a_column
from clickscape.dashboard.components.panel import chart, data, panel
from clickscape.dashboard.components.states import empty
from clickscape.dashboard.figures.confusion import confusion_matrix
from clickscape.dashboard.view import View
from clickscape.pipeline.analysis.labelling import NOT_SURE, POSITIVE, Labelling, Prediction
from clickscape.pipeline.wording import counted, percent

QUEUE = 8
ANSWERS = 3  # the likeliest labels get a button; the visitor's own page takes any
ROUGH = 10  # with fewer of a class, one visitor moves its figures by ten points
FIGURES = {
    "balanced_accuracy": ("Balanced accuracy", "labels count alike"),
    "accuracy": ("Accuracy", "of those held out"),
    "commonest_share": ("Baseline", "commonest label"),
    "recall": ("Found again", "of those held out"),
    "median_rank": ("Typically in the top", "of the unlabelled"),
}
MEASURES = {
    "recall": ("Recall", "Of those known to have this label, the share predicted so."),
    "precision": ("Precision", "Of those predicted so, the share known to have it."),
    "average_precision": ("Avg. precision", "The quality of the ranking. By chance it is the label’s share."),
}


def quality_panel(labelling: Labelling) -> html.Section:
    found, title = labelling.prediction, "How far to trust it"
    if not found.tested.any():
        return panel(title, "", empty("Give one label to two or more visitors, and it can be tested."))
    counts = labelling.confusion()
    caption = f"{counted(found.tested.sum(), 'known label')}, each predicted while it was hidden."
    if counts.sum(axis=1).min() < ROUGH:
        caption += " With so few of a label, the figures are rough."
    figures = [
        html.Div(percent(value), **data(label=FIGURES[name][0], other=FIGURES[name][1]))
        for name, value in labelling.overall().items()
    ]
    matrix = chart(
        confusion_matrix(counts),
        name="Known against predicted labels",
        id="confusion",
        kind="medium" if len(counts) > 4 else "short",
    )
    measures = None if found.positives_only else _measures(labelling.by_class())
    return panel(title, caption, html.Div(figures, className="figures"), measures, matrix, kind="glance trust")


def _measures(table: pd.DataFrame) -> html.Table:
    head = html.Tr([html.Th("Label"), *(html.Th(name, title=meaning) for name, meaning in MEASURES.values())])
    rows = [
        html.Tr([html.Td(label), *(html.Td("–" if np.isnan(value) else percent(value)) for value in values)])
        for label, *values in table[list(MEASURES)].itertuples()
    ]
    return html.Table(html.Tbody([head, *rows]), className="measures")


def queue_panel(view: View, labelling: Labelling) -> html.Section:
    found = labelling.prediction
    caption = "The likeliest matches." if found.positives_only else "Close calls, each unlike the others."
    advice = "A column cannot be added to here." if from_a_column(view) else "Open one, or label it with a click."
    lines: list[Any] = [_queued(view, found, row) for row in labelling.worth_labelling(QUEUE).itertuples()]
    return panel("Worth labelling next", f"{caption} {advice}", *lines or [empty("Nobody is left to label.")])


def _queued(view: View, found: Prediction, row: Any) -> html.Div:
    visitor, chances = row.visitor, found.chances[row.Index]
    told = POSITIVE if found.positives_only else chances.argmax()
    guess = f"{percent(chances[told])} {found.classes[told]}" if chances.any() else NOT_SURE
    about = data(figure=f"{counted(row.events, 'event')} · {guess}")
    buttons: list[Any] = [
        answer_button(view, visitor, found.classes[number], style={"--colour": class_colour(found, number)})
        for number in sorted(np.argsort(-chances, kind="stable")[:ANSWERS])
    ]
    link = html.Div(dcc.Link(visitor, href=view.link("/visitor", id=visitor)), **about)
    reason = row.outlier_reason
    why = html.P(reason, title=reason, className="caption") if reason else None
    return html.Div([link, html.Div(buttons, className="row"), why], className="queued spread")
