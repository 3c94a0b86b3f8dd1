"""The list of outliers, and the visitors who are odd in the same way as one of them."""

import numpy as np
import pandas as pd

from clickscape.pipeline.arrays import similarity, spans, tally, unit
from clickscape.pipeline.outliers.stages import outliers, signals
from clickscape.pipeline.results import visitor_table
from clickscape.pipeline.run import Run
from clickscape.pipeline.stages import events, lexicon

ALIKE = 50


def ranking(run: Run, like: int | None = None) -> pd.DataFrame:
    """Visitors who have a reason or a mark, oddest first, by row of the log: rank, the columns of visitor_table,
    signal, odd, verdict and excluded. With `like`, those most like that visitor instead, and their `likeness`."""
    scores, table = run[outliers], visitor_table(run)
    table.insert(0, "rank", scores["score"].rank(ascending=False, method="first", na_option="bottom").astype(int))
    table[["signal", "odd"]] = scores[["signal", "odd"]]
    table["verdict"] = table["visitor"].map(run.notes.marks("verdict") if run.notes else {}).astype("str").fillna("")
    table["excluded"] = table["visitor"].isin(run.settings.without)
    if like is not None:
        likeness = _likeness(run, like).nlargest(ALIKE)
        return table.loc[likeness.index].assign(likeness=likeness)
    return table[(table["outlier_reason"] != "") | (table["verdict"] != "") | table["excluded"]].sort_values("rank")


def _likeness(run: Run, row: int) -> pd.Series:
    """From 0 to 1: the events in the odd stretch, their types, and the signal, in equal parts.

    Types count so that a rage click finds rage clicks on other buttons too.
    """
    log, words, scores = run[events], run[lexicon], run[signals]
    rows = np.union1d(np.flatnonzero(scores["reason"] != ""), [row])
    start, stop = (scores[name].to_numpy()[rows] for name in ("start", "stop"))
    bounds = log.offsets[rows, None] + np.column_stack([start, np.where(stop > start, stop, log.lengths[rows])])
    at, offsets = spans(bounds.ravel(), np.arange(len(rows)) * 2)
    owner, action = np.repeat(np.arange(len(rows)), np.diff(offsets)), words.action_of[log.code[at]]
    own = np.flatnonzero(rows == row)
    total = (scores["signal"].iloc[rows] == scores["signal"].iloc[row]).to_numpy(float)
    for feature in (action, pd.factorize(words.actions["type"])[0][action]):
        counts = unit(tally(owner, feature, (len(rows), len(words.actions))))
        total = total + similarity(counts, counts[own])[:, 0]
    others = pd.Series(np.minimum(total / 3, 1), rows).drop(row)
    return pd.concat([pd.Series(1.0, [row]), others])  # ahead of any twin
