"""The list of outliers, and the visitors who are odd in the same way as one of them."""

import numpy as np
import pandas as pd

from clickscape.pipeline.analysis.results import visitor_table
from clickscape.pipeline.behaviour.inputs import LogRun, excluded_visitors
from clickscape.pipeline.behaviour.outliers.stages import outlier_model, outliers, signals
from clickscape.pipeline.behaviour.outliers.stretches import stretch_counts
from clickscape.pipeline.behaviour.stages import visit_of
from clickscape.pipeline.engine.arrays import similarity

ALIKE = 50


def ranking(run: LogRun, like: int | None = None) -> pd.DataFrame:
    """Visitors who have a reason or a mark, oddest first, by row of the log: rank, the columns of visitor_table,
    signal, odd, verdict and excluded. With `like`, those most like that visitor instead, and their `likeness`."""
    scores, table = run[outliers], visitor_table(run)
    table.insert(0, "rank", ranks(run))
    table[["signal", "odd"]] = scores[["signal", "odd"]]
    verdicts, excluded = (
        run.notes.marks("verdict").to_dict() if run.notes else {},
        run.log.visitors.isin(run[excluded_visitors]).to_numpy(),
    )
    if like is None:
        more = {}
        table = table[(table["outlier_reason"] != "") | table["visitor"].isin(verdicts) | excluded].sort_values("rank")
    else:
        more = {"likeness": _likeness(run, like).nlargest(ALIKE)}
        table = table.loc[more["likeness"].index]
    ids = table["visitor"]
    return table.assign(verdict=ids.map(verdicts).astype("str").fillna(""), excluded=excluded[table.index], **more)


def ranks(run: LogRun) -> np.ndarray:
    """(visitors of the log,) from 1 for the oddest."""

    def rank() -> np.ndarray:
        return run[outliers]["score"].rank(ascending=False, method="first", na_option="bottom").to_numpy(int)

    return run.remembered(outliers, "ranks", rank)


def _likeness(run: LogRun, row: int) -> pd.Series:
    """From 0 to 1: the events in the odd stretch, their types, and the signal, in equal parts.

    Types count so that a rage click finds rage clicks on other buttons too.
    """
    scores, stretches = run[signals], run[outlier_model].stretches
    rows, own = np.union1d(np.flatnonzero(scores["reason"] != ""), [row]), stretches[[row]]
    if not scores["reason"].iloc[row]:
        log, words = visit_of(run, row)
        own = stretch_counts(log, words, run[outlier_model].norms.actions, np.zeros(1, int), log.lengths)
    total = (scores["signal"].iloc[rows] == scores["signal"].iloc[row]).to_numpy() + similarity(stretches[rows], own)[
        :, 0
    ]
    others = pd.Series(np.minimum(total / 3, 1), rows).drop(row)
    return pd.concat([pd.Series(1.0, [row]), others])  # ahead of any twin
