"""Labels for everyone from a few known ones, and how the models compare on them."""

from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd

from clickscape.pipeline.analysis import tables
from clickscape.pipeline.analysis.context import Context
from clickscape.pipeline.analysis.visitors import visitor_table
from clickscape.pipeline.behaviour.evaluation.comparison import Evaluation, comparison
from clickscape.pipeline.behaviour.evaluation.plan import PAPER_NEIGHBOURS, PAPER_SHARE, Candidate
from clickscape.pipeline.behaviour.evaluation.sample import sample_run, scored_classes
from clickscape.pipeline.behaviour.inputs import Labels, known_labels
from clickscape.pipeline.behaviour.labels import quality
from clickscape.pipeline.behaviour.labels.known import NOT_SURE, UNKNOWN, labels_of, labels_of_attribute, one_in
from clickscape.pipeline.behaviour.labels.positives import NEGATIVE, POSITIVE
from clickscape.pipeline.behaviour.labels.prediction import Prediction, label_table, prediction
from clickscape.pipeline.behaviour.labels.queue import worth_labelling
from clickscape.pipeline.behaviour.stages import lengths
from clickscape.pipeline.errors import InputError

__all__ = [
    "ATTRIBUTE", "NEGATIVE", "NOT_SURE", "OWN", "PAPER_NEIGHBOURS", "PAPER_SHARE", "POSITIVE", "UNKNOWN", "VERDICTS",
    "Candidate", "Evaluation", "Labelling", "Prediction", "stored_labels",
]  # fmt: skip
OWN, VERDICTS, ATTRIBUTE = "own", "marks", "by:"  # where known labels come from; an attribute's name follows the last


@dataclass(frozen=True, eq=False)
class Labelling:
    """Labels are the user's own words about single people, so a redacted analysis has none of this."""

    _context: Context = field(repr=False)

    def __post_init__(self) -> None:
        self._context.refuse_if_redacted()

    @property
    def known(self) -> int:
        """How many labels are given."""
        return len(self._context.run[known_labels].values)

    @property
    def prediction(self) -> Prediction:
        return self._context.run[prediction]

    def table(self) -> pd.DataFrame:
        """visitor, events, known, label, confidence and p_<label>: a row for each visitor of the log."""
        return self._context.shown(tables.VISITORS, label_table(self._context.run))

    def worth_labelling(self, count: int) -> pd.DataFrame:
        """The rows of `Analysis.visitors` whose labels would help most."""
        rows = worth_labelling(self._context.run, count)
        return self._context.shown(tables.VISITORS, visitor_table(self._context, rows))

    def confusion(self) -> pd.DataFrame:
        """Tested visitors by their known label (rows) and the predicted one (columns)."""
        return quality.confusion(self.prediction)

    def by_class(self) -> pd.DataFrame:
        """known, visitors, recall, precision and average_precision, by label."""
        return quality.class_table(self.prediction)

    def overall(self) -> dict[str, float]:
        """The cross-validated figures that apply, each from 0 to 1."""
        return quality.overall(self.prediction)

    def summary(self) -> dict[str, Any]:
        """All those figures as plain values for JSON."""
        return quality.label_summary(self.prediction)

    def unfit_for_scoring(self) -> str:
        """Why no model could be scored on these labels. Empty if they will do."""
        try:
            scored_classes(sample_run(self._context.run))
        except InputError as error:
            return str(error)
        return ""

    def evaluation(self) -> Evaluation:
        """The comparison of the models, as far as it has got."""
        found = Evaluation.so_far(self._context.run)
        names = ("scores", "stability", "by_neighbours", "by_share")
        return replace(found, **{name: self._context.shown(tables.MODELS, getattr(found, name)) for name in names})

    def untried_models(self) -> tuple[str, ...]:
        """Of a finished comparison, the models that could not be tried, each with the reason."""
        return self._context.run[comparison]


def stored_labels(context: Context, source: str, one_known_in: int) -> Labels:
    """The labels from `OWN`, `VERDICTS` or an `ATTRIBUTE`. Of an attribute's, one in so many is kept as known."""
    run, name = context.run, source.removeprefix(ATTRIBUTE)
    context.refuse_if_redacted()
    if source.startswith(ATTRIBUTE):
        key = f"labels {one_known_in} {name}"
        return run.remembered(lengths, key, lambda: one_in(labels_of_attribute(run.log, name), one_known_in))
    return labels_of(context.notes.marks("verdict" if source == VERDICTS else "label")) if context.notes else Labels()
