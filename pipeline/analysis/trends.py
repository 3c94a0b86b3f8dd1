"""Groups over time: by day or week, and in two periods. The clusters are those of the whole log throughout."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from clickscape.pipeline.analysis import tables
from clickscape.pipeline.analysis.context import Context
from clickscape.pipeline.analysis.funnel import EVERYONE
from clickscape.pipeline.analysis.groups import Group, cluster_groups
from clickscape.pipeline.analysis.health import MISSING, Health
from clickscape.pipeline.analysis.segment_members import NO_DATES
from clickscape.pipeline.behaviour.goals.stages import conversions, people
from clickscape.pipeline.behaviour.segments.definition import check_dates, days_in_words
from clickscape.pipeline.behaviour.segments.rates import difference, wilson
from clickscape.pipeline.behaviour.segments.stages import VisitorDays, day_number, goal_days, visit_days
from clickscape.pipeline.errors import InputError

__all__ = ["DAY", "INCOMPLETE", "MISSING", "WEEK", "Period", "Trends"]

DAY, WEEK = "day", "week"
INCOMPLETE = "incomplete"
MOST_DAYS = 92  # a longer log is shown by week unless days are asked for


class Period(NamedTuple):
    """From one day to the end of another, as ISO dates in UTC."""

    since: str
    until: str

    def __str__(self) -> str:
        return days_in_words(self.since, self.until).removeprefix("from ").removeprefix("on ")


@dataclass(frozen=True, eq=False)
class Trends:
    """A visitor counts once in each day, week or period in which they did anything, and has reached the goal in it if
    they did so then. Days are in UTC, and weeks begin on Monday. Without a group it is of everyone but robots.
    """

    _context: Context = field(repr=False)

    @cached_property
    def days(self) -> pd.DataFrame:
        """The rows of `Health.days` within the dates. There are none for a log without dates."""
        days, settings = Health(self._context).days, self._context.run.settings
        inside = days["day"].between(settings.since or days["day"].min(), settings.until or days["day"].max())
        return days[inside].reset_index(drop=True)

    @property
    def usual_unit(self) -> str:
        return DAY if len(self.days) <= MOST_DAYS else WEEK

    def series(self, group: Group | None = None, unit: str | None = None) -> pd.DataFrame:
        """start, state, visitors, among, share: a row for each day or week. With a goal also reached, goal_rate, and
        the ends of its 95% interval, goal_low and goal_high.

        `among` counts those of `Group.whole`. The state is `missing` where the log lacks the time, and the counts are
        then NaN. It is `incomplete` where it lacks a part of it, and otherwise empty.
        """
        if (unit := unit or self.usual_unit) not in (DAY, WEEK):
            raise InputError(f"Trends are by {DAY} or by {WEEK}, not by “{unit}”.")
        run, length = self._context.run, 7 if unit == WEEK else 1
        table = self._calendar(length)
        first = day_number(_iso(table["start"][0]))

        def count(days: VisitorDays, rows: np.ndarray) -> pd.Series:
            found = days.of_some(rows).counts(first, length, len(table))
            return pd.Series(found, dtype=float).mask(table["state"] == MISSING)

        rows, whole = self._rows(group)
        table["visitors"], table["among"] = count(run[visit_days], rows), count(run[visit_days], whole)
        table["share"] = table["visitors"] / table["among"]
        if run[conversions].steps:
            table["reached"] = count(run[goal_days], rows)
            table["goal_rate"], table["goal_low"], table["goal_high"] = wilson(table["reached"], table["visitors"])
        return self._context.shown(tables.TRENDS, table)

    @property
    def halves(self) -> tuple[Period, Period]:
        """The earlier and the later half of the days that have events."""
        days = self._needed_days.query("events > 0")["day"].map(_iso).tolist()
        if len(days) < 2:
            raise InputError("It takes two days with events to compare periods.")
        middle = len(days) // 2
        return Period(days[0], days[middle - 1]), Period(days[middle], days[-1])

    def coverage(self, period: Period) -> tuple[int, int]:
        """How many days a period has, and how many of them the log lacks or the dates leave out."""
        length = day_number(period.until) - day_number(period.since) + 1
        days = self.days[self.days["day"].between(period.since, period.until)]
        return length, length - int((days["state"] != MISSING).sum())

    def compare(
        self, first: tuple[str, str], second: tuple[str, str], groups: Sequence[Group] | None = None
    ) -> pd.DataFrame:
        """Two periods, each a first and a last day: a row for everyone, and one for each group or else each cluster.

        The columns are `group`, and `visitors`, `share`, and with a goal `reached` and `goal_rate`, each ending in `_1`
        and `_2`. `share` and `goal_rate` also end in `_change` (the second less the first), in `_low` and `_high` (its
        95% interval), and in `_sure`: whether it is beyond chance, allowing for the number of rows.
        """
        run, periods = self._context.run, [self._checked(Period(*each)) for each in (first, second)]
        every = [None, *(cluster_groups(self._context) if groups is None else groups)]
        rows, wholes = zip(*map(self._rows, every), strict=True)

        def counts(days: VisitorDays, sets: Sequence[np.ndarray]) -> np.ndarray:
            """Shape: (sets, periods)."""
            came = [days.between(*period) for period in periods]
            return np.array([[np.isin(those, each, kind="table").sum() for those in came] for each in sets])

        visitors = counts(run[visit_days], rows)
        parts = [_pair("visitors", visitors), _change("share", visitors, counts(run[visit_days], wholes))]
        if run[conversions].steps:
            reached = counts(run[goal_days], rows)
            parts += [_pair("reached", reached), _change("goal_rate", reached, visitors)]
        table = self._context.shown(tables.TRENDS, pd.concat(parts, axis=1))
        table.insert(0, "group", [group.name if group else EVERYONE for group in every])
        return table

    def _checked(self, period: Period) -> Period:
        days = self._needed_days
        if not all(period):
            raise InputError("A period needs a first and a last day.")
        check_dates(*period)
        if not days["events"][days["day"].between(*period)].any():
            raise InputError(f"There is no event {days_in_words(*period)}.")
        return period

    def _calendar(self, length: int) -> pd.DataFrame:
        """start, state: of each day, or each week."""
        days = self._needed_days
        start = days["day"] - pd.to_timedelta(days["day"].dt.day_of_week % length, unit="D")
        whole, missing = (days["state"] == "").groupby(start).sum(), (days["state"] == MISSING).groupby(start).all()
        state = np.select([missing, whole < length], [MISSING, INCOMPLETE], "")
        return pd.DataFrame({"start": whole.index, "state": state})

    def _rows(self, group: Group | None) -> tuple[np.ndarray, np.ndarray]:
        """Those of a group, and of all that it is a share of."""
        if group:
            return group.rows, group.whole
        everyone = np.flatnonzero(self._context.run[people])
        return everyone, everyone

    @property
    def _needed_days(self) -> pd.DataFrame:
        if self.days.empty:
            raise InputError(NO_DATES)
        return self.days


def _pair(name: str, values: np.ndarray) -> pd.DataFrame:
    return pd.DataFrame(values, columns=[f"{name}_1", f"{name}_2"])


def _change(name: str, counts: np.ndarray, sizes: np.ndarray) -> pd.DataFrame:
    pairs = list(zip(counts[:, 1], sizes[:, 1], counts[:, 0], sizes[:, 0], strict=True))
    found = pd.DataFrame([difference(*each) for each in pairs], columns=["change", "low", "high"])
    found["sure"] = [difference(*each, tests=len(pairs)).is_sure for each in pairs]
    return _pair(name, wilson(counts, sizes)[0]).join(found.add_prefix(f"{name}_"))


def _iso(day: pd.Timestamp) -> str:
    return f"{day:%Y-%m-%d}"
