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
from clickscape.pipeline.analysis.labelling import ENOUGH, NOT_SURE, POSITIVE, Labelling, Prediction
from clickscape.pipeline.wording import counted, percent

QUEUE = 8
ANSWERS = 3  # the likeliest labels get a button; the visitor's own page takes any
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


def quality_panel(labelling: Labelling, label: str) -> html.Section:
    """`label` is the one whose ranking is shown."""
    found, title = labelling.prediction, "How far to trust it"
    if not found.tested.any():
        return panel(title, "", empty("Give one label to two or more visitors, and it can be tested."))
    counts = labelling.confusion()
    caption = f"{counted(found.tested.sum(), 'known label')}, each predicted while it was hidden."
    figures = _figures(labelling) if labelling.enough_labels() else _no_figures(labelling, label)
    if not (found.examples[found.sought] >= ENOUGH).any():
        return panel(title, caption, figures, kind="glance trust")
    matrix = chart(
        confusion_matrix(counts),
        name="Known against predicted labels",
        id="confusion",
        kind="medium" if len(counts) > 4 else "short",
    )
    measures = None if found.positives_only else _measures(labelling.by_class())
    return panel(title, caption, figures, measures, matrix, kind="glance trust")


def _figures(labelling: Labelling) -> html.Div:
    ranges = {name: f"likely {percent(low)} to {percent(high)}" for name, (low, high) in labelling.intervals().items()}
    figures = [
        html.Div(percent(value), **data(label=FIGURES[name][0], other=ranges.get(name, FIGURES[name][1])))
        for name, value in labelling.overall().items()
    ]
    return html.Div(figures, className="figures")


def _no_figures(labelling: Labelling, label: str) -> html.Div:
    """Why no accuracy is given, and what can be said."""
    found, ranks = labelling.prediction, labelling.hidden_ranks(label)
    few = (found.examples[found.sought] < ENOUGH).any()
    why = f"Too few labels to measure accuracy: that takes {ENOUGH} of each."
    unfair = "These labels are no fair sample of the log, so no accuracy follows from them."
    words: list[Any] = [html.H3(why if few else unfair)]
    if 0 < len(ranks) < ENOUGH:
        places = ", ".join(f"{rank:,}" for rank in ranks[:-1]) + f" and {ranks[-1]:,}"
        words.append(html.P(f"Hidden in turn, the visitors labelled “{label}” came at ranks {places} of its list."))
    advice = "Open a few visitors on each side of the cut, and label them. Every answer improves the ranking."
    return html.Div([*words, html.P(advice)], className="unmeasured")


def _measures(table: pd.DataFrame) -> html.Table:
    names = (html.Th(name, title=meaning) for name, meaning in MEASURES.values())
    head = html.Tr([html.Th("Label"), html.Th("Known", title=f"Under {ENOUGH} are too few to measure."), *names])
    rows = [
        html.Tr(
            [html.Td(label), html.Td(f"{known:,}")]
            + [html.Td("–" if np.isnan(value) or known < ENOUGH else percent(value)) for value in values]
        )
        for label, known, *values in table[["known", *MEASURES]].itertuples()
    ]
    return html.Table(html.Tbody([head, *rows]), className="measures")


def queue_panel(view: View, labelling: Labelling) -> html.Section:
    found = labelling.prediction
    caption = "Those nearest the cut." if found.picked else "Close calls, each unlike the others."
    advice = "A column cannot be added to here." if from_a_column(view) else "Open one, or label it with a click."
    lines: list[Any] = [_queued(view, found, row) for row in labelling.worth_labelling(QUEUE).itertuples()]
    return panel("Worth labelling next", f"{caption} {advice}", *lines or [empty("Nobody is left to label.")])


def _queued(view: View, found: Prediction, row: Any) -> html.Div:
    visitor, chances = row.visitor, found.chances[row.Index]
    guess = found.classes[told] if (told := found.guesses[row.Index]) >= 0 else NOT_SURE
    if found.positives_only:
        guess = f"{'above' if told == POSITIVE else 'below'} the cut"
    about = data(figure=f"{counted(row.events, 'event')} · {guess}")
    buttons: list[Any] = [
        answer_button(view, visitor, found.classes[number], style={"--colour": class_colour(found, number)})
        for number in sorted(np.argsort(-chances, kind="stable")[:ANSWERS])
    ]
    link = html.Div(dcc.Link(visitor, href=view.link("/visitor", id=visitor)), **about)
    reason = row.outlier_reason
    why = html.P(reason, title=reason, className="caption") if reason else None
    return html.Div([link, html.Div(buttons, className="row"), why], className="queued spread")
