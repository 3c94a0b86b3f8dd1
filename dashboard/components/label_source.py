"""Where a view's known labels come from."""

import dash_mantine_components as dmc

from clickscape.dashboard.components.controls import choice
from clickscape.dashboard.components.map import ATTRIBUTE
from clickscape.dashboard.view import View
from clickscape.pipeline.behaviour.inputs import Labels
from clickscape.pipeline.behaviour.labels.known import labels_of, labels_of_attribute

OWN, VERDICTS = "own", "marks"


def label_source(view: View) -> dmc.Select:
    columns = {ATTRIBUTE + name: f"Column: {name}" for name in view.run.log.attributes}
    return choice("labels", "Labels", {OWN: "Your labels", VERDICTS: "Outlier marks", **columns}, view["labels"])


def chosen_source(view: View) -> str:
    return view["labels"] if chosen_attribute(view) or view["labels"] == VERDICTS else OWN


def chosen_attribute(view: View) -> str:
    """Empty unless the labels come from a column."""
    return view["labels"].removeprefix(ATTRIBUTE) if view["labels"].startswith(ATTRIBUTE) else ""


def chosen_labels(view: View) -> Labels:
    if name := chosen_attribute(view):
        return labels_of_attribute(view.run.log, name)
    return labels_of(view.notes.marks("verdict" if view["labels"] == VERDICTS else "label"))
