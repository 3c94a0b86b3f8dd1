"""The checks of a log's health, as stages. They are of the whole log, before any filter."""

from functools import partial

import numpy as np
import pandas as pd

from clickscape.pipeline.behaviour.goals.stages import event_index
from clickscape.pipeline.behaviour.health.daily import DAY, DailyCounts
from clickscape.pipeline.behaviour.health.gaps import calendar_of
from clickscape.pipeline.behaviour.health.tracking import COLUMNS, absences
from clickscape.pipeline.behaviour.indexing import each_stream
from clickscape.pipeline.behaviour.inputs import LogRun
from clickscape.pipeline.engine.stage import stage

EARLIEST_END = 10 * 365 * DAY  # times that end before 1980 were counted from zero, and are no dates
HEAVY_SHARE = 0.05  # of all events: enough to move totals
HEAVY_TIMES = 20  # the mean of the other visitors: in a small log, anyone has a large share
HEAVY_EVENTS = 100  # at least: fewer are one long visit


@stage(event_index, step="Checking the health of the data")
def by_day(run: LogRun) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The tables of `calendar_of` and of `absences`. Both are empty for a log without dates."""
    if run.log.period[1] < EARLIEST_END:
        days = pd.DataFrame(columns=["day", "events", "visitors", "usual"], dtype=int)
        return days.assign(state=pd.Series(dtype="str")), pd.DataFrame(columns=COLUMNS, dtype=int)
    index, (first, last) = run[event_index], run.log.period
    period, by_deed = range(first // DAY, last // DAY + 1), index.events.groupby(["deed", "type"])
    count = partial(DailyCounts.of, period, by_deed.ngroup().to_numpy(np.int32))
    counts = DailyCounts.total(each_stream(run.executor, count, index.batches(run.log)))
    calendar = calendar_of(counts)
    deeds = by_deed.size().index.to_frame(index=False)
    return calendar, absences(deeds, counts.deeds[calendar["day"].to_numpy() - period.start], calendar)


@stage()
def heavy_visitors(run: LogRun) -> np.ndarray:
    """The rows of the visitors who have a large share of all events, the largest first."""
    lengths, events = run.log.lengths, run.log.events
    rows = np.flatnonzero(lengths >= max(HEAVY_SHARE * events, HEAVY_EVENTS))
    rows = rows[lengths[rows] * (len(lengths) - 1) > HEAVY_TIMES * (events - lengths[rows])]
    return rows[np.argsort(-lengths[rows], kind="stable")]
