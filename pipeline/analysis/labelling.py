"""Labels for everyone from a few known ones, and how the models compare on them."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from clickscape.pipeline.analysis import tables
from clickscape.pipeline.analysis.context import Context
from clickscape.pipeline.analysis.visitors import visitor_table
from clickscape.pipeline.behaviour.evaluation.comparison import Baseline, Evaluation, comparison
from clickscape.pipeline.behaviour.evaluation.plan import PAPER_NEIGHBOURS, PAPER_SHARE, Candidate
from clickscape.pipeline.behaviour.evaluation.sample import sample_run, scored_classes
from clickscape.pipeline.behaviour.inputs import Labels, known_labels
from clickscape.pipeline.behaviour.labels import quality
from clickscape.pipeline.behaviour.labels.known import NOT_SURE, UNKNOWN, labels_of, labels_of_attribute, one_in
from clickscape.pipeline.behaviour.labels.positives import NEGATIVE, POSITIVE
from clickscape.pipeline.behaviour.labels.prediction import Prediction, label_table, prediction
from clickscape.pipeline.behaviour.labels.quality import ENOUGH
from clickscape.pipeline.behaviour.labels.queue import worth_labelling
from clickscape.pipeline.behaviour.stages import lengths
from clickscape.pipeline.errors import InputError

__all__ = [
    "ATTRIBUTE", "ENOUGH", "LABELS", "NEGATIVE", "NOT_SURE", "OWN", "PAPER_NEIGHBOURS", "PAPER_SHARE", "POSITIVE",
    "UNKNOWN", "VERDICTS", "Baseline", "Candidate", "Evaluation", "Labelling", "Prediction", "stored_labels",
]  # fmt: skip
# Where known labels come from: labels and marks together, either alone, or the attribute whose name follows.
OWN, LABELS, VERDICTS, ATTRIBUTE = "own", "labels", "marks", "by:"


@dataclass(frozen=True, eq=False)
class Labelling:
    """Labels are the user's own words about single people, so a redacted analysis has none of this."""

    _context: Context = field(repr=False)
    _moved: Prediction | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        self._context.refuse_if_redacted()

    @property
    def known(self) -> int:
        """How many labels are given."""
        return len(self._context.run[known_labels].values)

    @property
    def prediction(self) -> Prediction:
        return self._moved or self._context.run[prediction]

    def table(self) -> pd.DataFrame:
        """visitor, events, known, label, confidence, p_<label> and rank_<label>: a row for each visitor of the log."""
        return self._context.shown(tables.VISITORS, label_table(self._context.run, self.prediction))

    def ranking(self, label: str, count: int | None = None) -> pd.DataFrame:
        """The unlabelled visitors, or the first `count`, from the most like a label. Those above the cut have it.

        The columns are rank, visitor, events, label, confidence, likeness and outlier_reason.
        """
        found, number = self.prediction, self._number(label)
        rows = found.ranking(number)[:count]
        about = visitor_table(self._context, rows)
        table = about[["visitor", "events"]].assign(
            label=pd.array([*found.classes, NOT_SURE], "str").take(found.labels[rows]),
            confidence=found.confidence[rows],
            likeness=np.where(np.isfinite(scores := found.scores[rows, number]), scores, np.nan),
            outlier_reason=about["outlier_reason"],
        )
        table.insert(0, "rank", np.arange(1, len(rows) + 1))
        return self._context.shown(tables.VISITORS, table)

    def cut(self, label: str) -> int:
        """How many at the top of a label's `ranking` are predicted to have it."""
        return self.prediction.cut(self._number(label))

    def cut_at(self, label: str, count: int) -> "Labelling":
        """The same labelling with a label given to exactly the first `count` of its `ranking`."""
        if count < 0:
            raise InputError(f"A cut is a number of visitors, so it cannot be {count}.")
        return replace(self, _moved=self.prediction.cut_at(self._number(label), count))

    def worth_labelling(self, count: int) -> pd.DataFrame:
        """The rows of `Analysis.visitors` whose labels would help most."""
        rows = worth_labelling(self._context.run, self.prediction, count)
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

    def intervals(self) -> dict[str, tuple[float, float]]:
        """The 95% intervals of accuracy and recall among the `overall` figures."""
        return quality.intervals(self.prediction)

    def enough_labels(self) -> bool:
        """Whether the `overall` figures rest on enough labels, of the right kind, to be quoted."""
        return quality.enough_labels(self.prediction)

    def hidden_ranks(self, label: str) -> list[int]:
        """Where each example of a label came in its ranking while it was hidden, from the best."""
        return quality.hidden_ranks(self.prediction, self._number(label)).tolist()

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

    def _number(self, label: str) -> int:
        ranked = {self.prediction.classes[number]: number for number in self.prediction.sought}
        if label not in ranked:
            raise InputError(f"There is no ranking for “{label}”. There is one for: {', '.join(ranked) or 'no label'}.")
        return ranked[label]


def stored_labels(context: Context, source: str, one_known_in: int) -> Labels:
    """The labels from `OWN`, `LABELS`, `VERDICTS` or an `ATTRIBUTE`. Of an attribute's, one in so many is kept.

    A visitor's label counts before their mark.
    """
    run, name = context.run, source.removeprefix(ATTRIBUTE)
    context.refuse_if_redacted()
    if source.startswith(ATTRIBUTE):
        key = f"labels {one_known_in} {name}"
        return run.remembered(lengths, key, lambda: one_in(labels_of_attribute(run.log, name), one_known_in))
    if context.notes is None:
        return Labels()
    labels, marks = context.notes.marks("label"), context.notes.marks("verdict")
    if source in (LABELS, VERDICTS):
        return labels_of(labels if source == LABELS else marks)
    spellings = {label.casefold(): label for label in labels.unique()}
    return labels_of(pd.concat([labels, marks.drop(labels.index, errors="ignore").replace(spellings)]))
