"""Finding a visitor, and those like them."""

import numpy as np
import pandas as pd

from clickscape.pipeline.behaviour.inputs import LogRun
from clickscape.pipeline.behaviour.stages import cohort, vectors
from clickscape.pipeline.engine.arrays import similarity
from clickscape.pipeline.errors import InputError


def row_of(run: LogRun, visitor: str) -> int:
    rows = np.flatnonzero(run.log.visitors == visitor)
    if not len(rows):
        raise InputError(f"This dataset has no visitor “{visitor}”.")
    return int(rows[0])


def search(run: LogRun, text: str, count: int) -> list[str]:
    """Ids that hold `text` in any letter case, the shortest first."""
    ids = run.log.visitors
    found = ids[ids.str.contains(text, case=False, regex=False)]
    return found[found.str.len().nsmallest(count).index].tolist()


def similar(run: LogRun, row: int, count: int) -> pd.Series:
    """Cosines by row of the log, nearest first. Empty for a visitor who was set aside."""
    rows = run[cohort].rows
    if not len(member := np.flatnonzero(rows == row)):
        return pd.Series(dtype=float)
    cosines = pd.Series(similarity(run[vectors], run[vectors][member])[:, 0], rows)
    return cosines.nlargest(count + 1).drop(row, errors="ignore").head(count)
