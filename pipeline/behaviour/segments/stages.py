"""The days on which each visitor came, and those on which they reached the goal. They are within the dates."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from clickscape.pipeline.behaviour.goals.stages import conversions, indexed_log
from clickscape.pipeline.behaviour.health.daily import DAY, opens_day
from clickscape.pipeline.behaviour.inputs import LogRun
from clickscape.pipeline.behaviour.sequences.filtering import between_dates
from clickscape.pipeline.engine.stage import stage
from clickscape.pipeline.ingest.log.events import EventLog


@dataclass(frozen=True, eq=False)
class VisitorDays:
    """Distinct pairs of a visitor (a row of the log) and a day (since 1970, UTC), by visitor and then by day."""

    visitor: np.ndarray
    day: np.ndarray

    @classmethod
    def of(cls, visitor: np.ndarray, day: np.ndarray) -> "VisitorDays":
        """From pairs that are in that order, and may repeat."""
        new = opens_day(visitor, day)
        return cls(visitor[new].astype(np.int32), day[new].astype(np.int32))

    def of_some(self, rows: np.ndarray) -> "VisitorDays":
        theirs = np.isin(self.visitor, rows, kind="table")
        return VisitorDays(self.visitor[theirs], self.day[theirs])

    def counts(self, first: int, length: int, count: int) -> np.ndarray:
        """The distinct visitors in each of `count` stretches of `length` days, from the day `first` on."""
        stretch = VisitorDays.of(self.visitor, (self.day - first) // length).day
        return np.bincount(stretch[(stretch >= 0) & (stretch < count)], minlength=count)

    def between(self, since: str, until: str, first: bool = False) -> np.ndarray:
        """The visitors who have a day, or their `first` day, from one ISO date to another. Either may be empty."""
        inside = np.diff(self.visitor, prepend=-1) > 0 if first else np.ones(len(self.day), bool)
        if since:
            inside &= self.day >= day_number(since)
        if until:
            inside &= self.day <= day_number(until)
        return np.unique(self.visitor[inside])


def day_number(iso: str) -> int:
    return int(np.datetime64(iso, "D").astype(int))


@stage(settings="since until", step="Listing each visitor’s days")
def visit_days(run: LogRun) -> VisitorDays:
    found = run.each_batch(partial(_days_of_batch, run.settings.since, run.settings.until))
    visitors = [each.visitor + first for each, first in zip(found, run.log.starts, strict=False)]
    return VisitorDays.of(np.concatenate(visitors), np.concatenate([each.day for each in found]))


@stage(indexed_log, conversions, step="Listing the days of the goal")
def goal_days(run: LogRun) -> VisitorDays:
    """Empty without a goal."""
    for goal in run[indexed_log].occurrences(run[conversions].steps[-1:]):
        return VisitorDays.of(goal.visitor, goal.time // DAY)
    return VisitorDays.of(np.empty(0), np.empty(0))


def _days_of_batch(since: str, until: str, batch: EventLog) -> VisitorDays:
    log = between_dates(batch, since, until)
    return VisitorDays.of(log.owner, log.time // DAY)
