"""Where a view's known labels come from, and the labelling that follows from them."""

import dash_mantine_components as dmc

from clickscape.dashboard.components.controls import choice
from clickscape.dashboard.view import View
from clickscape.pipeline.analysis import Analysis
from clickscape.pipeline.analysis.labelling import ATTRIBUTE, LABELS, OWN, VERDICTS, Labelling
from clickscape.pipeline.settings import RECOMMENDED

SOURCES = {OWN: "Your labels and marks", LABELS: "Labels only", VERDICTS: "Outlier marks only"}
SHARES = {"1": "All", "2": "50%", "5": "20%", "10": "10%", "20": "5%", "100": "1%"}  # one in so many


def label_source(view: View) -> dmc.Select:
    columns = {ATTRIBUTE + name: f"Column: {name}" for name in view.analysis.inventory.attribute_names}
    return choice("labels", "Labels", SOURCES | columns, view["labels"])


def chosen_source(view: View) -> str:
    return view["labels"] if from_a_column(view) or view["labels"] in SOURCES else OWN


def from_a_column(view: View) -> bool:
    return view["labels"].startswith(ATTRIBUTE)


def with_labels(view: View) -> Analysis:
    known = int(view["known"]) if view["known"] in SHARES else 1
    return view.analysis.with_labels(chosen_source(view), known).having(label_method=view["method"] or RECOMMENDED)


def labelling_of(view: View) -> Labelling:
    """With the cut where the user has put it."""
    labelling, cut = with_labels(view).labelling, view.number("cut")
    label = ranked_label(view, labelling)
    return labelling if cut is None or not label or view["find"] not in ("", label) else labelling.cut_at(label, cut)


def ranked_label(view: View, labelling: Labelling) -> str:
    """The label that the user chose, or else a picked one with the most examples, or else the rarest."""
    found = labelling.prediction
    order = sorted(found.picked, key=lambda at: -found.examples[at]) + sorted(found.fair, key=found.examples.item)
    names = [found.classes[number] for number in order]
    return view["find"] if view["find"] in names else next(iter(names), "")
