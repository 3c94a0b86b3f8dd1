"""The list of outliers, and the visitors who are odd in the same way as one of them."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from clickscape.pipeline.analysis import tables
from clickscape.pipeline.analysis.context import Context
from clickscape.pipeline.analysis.visitors import visitor_table
from clickscape.pipeline.behaviour.inputs import LogRun, excluded_ids
from clickscape.pipeline.behaviour.outliers.stages import outlier_model, outliers, signals
from clickscape.pipeline.behaviour.outliers.stretches import stretch_counts
from clickscape.pipeline.behaviour.stages import robots, visit_of
from clickscape.pipeline.engine.arrays import similarity

ALIKE = 50


@dataclass(frozen=True, eq=False)
class Outliers:
    _context: Context = field(repr=False)

    @property
    def scores(self) -> pd.DataFrame:
        """score, odd, signal, whether they are `explained` by a reason or a `robot` who is left out: a row for each."""
        scores = self._context.run[outliers]
        table = scores[["score", "odd", "signal"]].assign(
            explained=scores["reason"] != "", robot=self._context.run[robots]
        )
        return self._context.shown(tables.SCORES, table)

    def scores_of(self, visitors: list[str]) -> pd.Series:
        return self._context.run[outliers]["score"][self._context.ids.isin(visitors)]

    def ranking(self, like: str = "", *, automated: bool = True) -> pd.DataFrame:
        """Visitors who have a reason or a mark, the oddest first, indexed by their rows in the log.

        Columns: rank, those of `Analysis.visitors`, signal, odd, verdict, excluded and the user's own label, which a
        redacted analysis leaves empty. Given the id of a visitor to be `like`, it lists those most like them instead,
        with their `likeness`. Unless `automated`, the robots that the clusters leave out are neither listed nor ranked.
        """
        context, run = self._context, self._context.run
        scores, rank, ids = run[outliers], ranks(run, automated=automated), run.log.visitors
        verdicts = context.notes.marks("verdict").to_dict() if context.notes else {}
        labels = context.notes.marks("label").to_dict() if context.notes and not context.redaction else {}
        excluded, more = ids.isin(excluded_ids(run)).to_numpy(), {}
        if like:
            likeness = _likeness(run, row := context.row_of(like))
            listed = automated | ~run[robots][likeness.index] | (likeness.index == row)
            more = {"likeness": likeness[listed].nlargest(ALIKE)}
            rows = more["likeness"].index.to_numpy()
        else:
            rows = np.flatnonzero((scores["reason"] != "") | ids.isin(verdicts) | excluded)
            rows = rows[automated | ~run[robots][rows]]
            rows = rows[np.argsort(rank[rows])]
        table = visitor_table(context, rows).join(scores[["signal", "odd"]])
        table.insert(0, "rank", rank[rows])
        verdict, label = (table["visitor"].map(marks).astype("str").fillna("") for marks in (verdicts, labels))
        table = table.assign(verdict=verdict, excluded=excluded[rows], label=label, **more)
        return context.shown(tables.VISITORS, table)


def ranks(run: LogRun, *, automated: bool = True) -> np.ndarray:
    """Each visitor's rank by outlier score, from 1 for the oddest. Unless `automated`, robots come after all people."""

    def rank() -> np.ndarray:
        order = np.lexsort((-run[outliers]["score"].to_numpy(), run[robots] & (not automated)))
        return order.argsort() + 1

    return run.remembered(outliers, f"ranks {automated}", rank)


def _likeness(run: LogRun, row: int) -> pd.Series:
    """From 0 to 1: the events in the odd stretch, their types, and the signal, in equal parts.

    Types count so that a rage click finds rage clicks on other buttons too.
    """
    scores, stretches = run[signals], run[outlier_model].stretches
    rows, own = np.union1d(np.flatnonzero(scores["reason"] != ""), [row]), stretches[[row]]
    if not scores["reason"].iloc[row]:
        log, words = visit_of(run, row)
        own = stretch_counts(log, words, run[outlier_model].norms.actions, np.zeros(1, int), log.lengths)
    same_signal = (scores["signal"].iloc[rows] == scores["signal"].iloc[row]).to_numpy()
    total = same_signal + similarity(stretches[rows], own)[:, 0]
    others = pd.Series(np.minimum(total / 3, 1), rows).drop(row)
    return pd.concat([pd.Series(1.0, [row]), others])  # ahead of any twin
