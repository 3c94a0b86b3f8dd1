"""Where a view's known labels come from."""

import dash_mantine_components as dmc

from clickscape.dashboard.components.controls import choice
from clickscape.dashboard.view import View
from clickscape.pipeline.analysis.labelling import ATTRIBUTE, OWN, VERDICTS


def label_source(view: View) -> dmc.Select:
    columns = {ATTRIBUTE + name: f"Column: {name}" for name in view.analysis.inventory.attribute_names}
    return choice("labels", "Labels", {OWN: "Your labels", VERDICTS: "Outlier marks", **columns}, view["labels"])


def chosen_source(view: View) -> str:
    return view["labels"] if from_a_column(view) or view["labels"] == VERDICTS else OWN


def from_a_column(view: View) -> bool:
    return view["labels"].startswith(ATTRIBUTE)
