"""Counting a log by day, in UTC."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from clickscape.pipeline.behaviour.lexicon.build import Lexicon, extended
from clickscape.pipeline.ingest.log.events import SECOND, EventLog
from clickscape.pipeline.ingest.pages.templates import Templates

HOUR = 3600 * SECOND
DAY = 24 * HOUR


@dataclass(frozen=True, eq=False)
class DailyCounts:
    """A day is a number, counted from 1 January 1970. Days without events have no rows."""

    days: pd.DataFrame  # day, events, visitors, and the first and last time, as microseconds since midnight
    deeds: pd.DataFrame  # deed (an event on whichever page), type, day, visitors (who did it on that day)
    hours: np.ndarray  # (24,) the events in each hour of the day

    @classmethod
    def of(cls, templates: Templates, whole: Lexicon, batch: EventLog) -> "DailyCounts":
        """The counts of one batch, under the names of the `whole` log's lexicon."""
        words, (day, time) = extended(whole, templates.applied(batch)), np.divmod(batch.time, DAY)
        arrives = (np.diff(batch.owner, prepend=-1) != 0) | (np.diff(day, prepend=0) != 0)
        starts = np.flatnonzero(arrives)
        ends = np.append(starts[1:], len(day))
        visits = pd.DataFrame(
            {"day": day[starts], "events": ends - starts, "visitors": 1, "first": time[starts], "last": time[ends - 1]}
        )
        deed_of, names = pd.MultiIndex.from_frame(words.actions[["deed", "type"]]).factorize()
        done = pd.unique((np.cumsum(arrives) - 1) * len(names) + deed_of[words.action_of][batch.code])
        visit, deed = np.divmod(done, len(names))
        counts = pd.DataFrame({"name": deed, "day": day[starts][visit]}).value_counts().reset_index(name="visitors")
        named = names.to_frame(index=False, name=["deed", "type"]).take(counts.pop("name")).reset_index(drop=True)
        return cls(_by_day(visits), named.join(counts), np.bincount(time // HOUR, minlength=24))

    @classmethod
    def total(cls, batches: Sequence["DailyCounts"]) -> "DailyCounts":
        """Batches have no visitor in common, so their counts add up."""
        days, deeds = pd.concat([each.days for each in batches]), pd.concat([each.deeds for each in batches])
        deeds = deeds.groupby(["deed", "type", "day"], as_index=False).sum()
        return cls(_by_day(days), deeds, np.sum([each.hours for each in batches], axis=0))


def _by_day(table: pd.DataFrame) -> pd.DataFrame:
    return table.groupby("day", as_index=False).agg({"events": "sum", "visitors": "sum", "first": "min", "last": "max"})
