"""Rates that change from one day to the next, and stay changed."""

from collections.abc import Iterator
from concurrent.futures import Executor
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import stdtr

from clickscape.pipeline.behaviour.findings.evidence import FALSE_ALARMS, Found, Site
from clickscape.pipeline.behaviour.health.daily import DAY, opens_day, visitors_by_day
from clickscape.pipeline.behaviour.indexing import NEVER, Stream, each_stream
from clickscape.pipeline.wording import dated, percent

TESTED = 40  # the commonest events, and as many errors
FEWEST_DAYS = 3  # on each side: more than a weekend
NEAR = 4  # days on each side that must show most of the change, or it is a drift
LEAST_RATIO, SUDDEN = 1.6, 0.7  # of the higher rate to the lower; and the part of that, in logarithms, seen nearby
PLAIN_EVENT = 0.1  # the weight of a visitor who does or omits an event that is no step and no error
VERBS = {"url": "view", "click": "click", "error": "hit"}


class Shift(NamedTuple):
    day: int  # the first with the new rate
    before: float
    after: float
    tried: int  # since then

    @property
    def moved(self) -> float:
        """How many more or fewer did it than would have at the old rate."""
        return abs(self.after - self.before) * self.tried


def changes(site: Site, days: np.ndarray, executor: Executor) -> Iterator[Found]:
    """`days` are those to look at: in order, and without any that the log has only a part of."""
    if len(days) < 2 * FEWEST_DAYS:
        return
    events = site.log.events[site.log.counts]
    tested = events.groupby(events["type"] == "error")["visitors"].nlargest(TESTED).index.get_level_values(-1)
    level = FALSE_ALARMS / len(days)  # the funnel's few rates are a rule of their own
    found = list(_in_funnel(site, days, level / max(len(site.step_events) - 1, 1)))
    found += _in_events(site, days, level / max(len(tested), 1), tested.to_numpy(), executor)
    told: list[int] = []
    for day, each in sorted(found, key=lambda pair: -pair[1].weight):  # one release moves many figures
        if len(each.members) and all(abs(days.searchsorted(day) - days.searchsorted(other)) > 1 for other in told):
            told.append(day)
            yield each


def _in_funnel(site: Site, days: np.ndarray, level: float) -> Iterator[tuple[int, Found]]:
    """Going on counts within a day, or those who came early would have had more time for it."""
    for step in range(len(site.step_events) - 1):
        here, there = (site.conversions.time_of(each) for each in (step, step + 1))
        rows = np.flatnonzero(site.people & (here < NEVER))
        day, went_on = here[rows] // DAY, there[rows] - here[rows] <= DAY
        if shift := _shift(days, _by_day(days, day[went_on]), _by_day(days, day), level):
            fell = shift.after < shift.before
            way = f"go on from {site.step_name(step)} to {site.step_name(step + 1)}"
            found = Found(
                "change",
                f"step {site.conversions.steps[step]}",
                f"{'Fewer' if fell else 'More'} {way} since {_date(shift.day)}",
                f"{percent(shift.before)} did so within a day before that, and {percent(shift.after)} since.",
                rows[(day >= shift.day) & (went_on != fell)],
                shift.moved * (site.worth(step + 1) if fell else PLAIN_EVENT),
            )
            yield shift.day, found


def _in_events(
    site: Site, days: np.ndarray, level: float, tested: np.ndarray, executor: Executor
) -> Iterator[tuple[int, Found]]:
    """An event's rate is the share of a day's visitors who did it."""
    events = site.log.events
    count = partial(_daily_visitors, site.people, days, pd.Index(tested).get_indexer(events.index).astype(np.int32))
    *hits, tried = np.sum(each_stream(executor, count, site.log.batches), axis=0).T
    shifts = {}
    for event, own in zip(tested, hits, strict=True):
        shift = _shift(days, own, tried, level)
        # An error that grows rare is nothing to fix.
        if shift and shift.moved >= site.fewest and (shift.after > shift.before or events["type"][event] != "error"):
            shifts[event] = shift
    occurrences = site.log.occurrences_of([events.index == event for event in shifts])
    for (event, shift), done in zip(shifts.items(), occurrences, strict=True):
        kind = events["type"][event]
        who = f"{'More' if shift.after > shift.before else 'Fewer'} visitors"
        found = Found(
            "change",
            events["key"][event],
            f"{who} {VERBS.get(kind, 'do')} {site.name(event)} since {_date(shift.day)}",
            f"{percent(shift.before)} of a day’s visitors did before that, and {percent(shift.after)} since.",
            np.unique(done.visitor[site.people[done.visitor] & (done.time >= shift.day * DAY)]),
            shift.moved * (1 if kind == "error" else site.worth(-1) if site.successes[event] else PLAIN_EVENT),
            event,
        )
        yield shift.day, found


def _daily_visitors(people: np.ndarray, days: np.ndarray, column_of: np.ndarray, stream: Stream) -> np.ndarray:
    """(days, tested events + 1) how many of a batch's people did each on each day, and last how many came at all."""
    day, owner, counted = stream.time // DAY, stream.log.owner, stream.spread(people)
    at = np.flatnonzero(counted & stream.among(column_of >= 0) & (day >= days[0]) & (day <= days[-1]))
    shape = days[-1] - days[0] + 1, column_of.max() + 1
    hits = visitors_by_day(owner[at], day[at] - days[0], column_of[stream.event[at]], shape)[days - days[0]]
    return np.column_stack([hits.toarray().astype(int), _by_day(days, day[opens_day(owner, day) & counted])])


def _by_day(days: np.ndarray, day: np.ndarray) -> np.ndarray:
    return np.bincount(pd.Index(days).get_indexer(day) + 1, minlength=len(days) + 1)[1:]


def _shift(days: np.ndarray, hits: np.ndarray, tried: np.ndarray, level: float) -> Shift | None:
    """The best single change point, if it is large, sudden, and passes a quasi-binomial t-test at this level.

    Real days differ by more than counting noise, so the days' own scatter about the two rates sets the error.
    """
    days, hits, tried = days[tried > 0], hits[tried > 0], tried[tried > 0]
    if len(days) < 2 * FEWEST_DAYS or hits.sum() in (0, tried.sum()):
        return None
    cuts, overall = np.arange(FEWEST_DAYS, len(days) - FEWEST_DAYS + 1), hits.sum() / tried.sum()
    early_hits, early = hits.cumsum()[cuts - 1], tried.cumsum()[cuts - 1]
    late = tried.sum() - early
    before, after = early_hits / early, (hits.sum() - early_hits) / late
    z = np.abs(after - before) / np.sqrt(overall * (1 - overall) * (1 / early + 1 / late))
    best = int(z.argmax())
    cut, rates = cuts[best], (before[best], after[best])
    fitted = np.where(np.arange(len(days)) < cut, *rates)
    scatter = ((hits - fitted * tried) ** 2 / (tried * overall * (1 - overall))).sum() / (len(days) - 2)
    chance = 2 * stdtr(len(days) - 2, -z[best] / np.sqrt(max(scatter, 1)))
    nearby = (slice(max(cut - NEAR, 0), cut), slice(cut, cut + NEAR))
    near = np.diff(np.log([(hits[each].sum() + 0.5) / tried[each].sum() for each in nearby])).item()
    whole = np.log((rates[1] + 0.5 / late[best]) / (rates[0] + 0.5 / early[best]))
    large = abs(whole) >= np.log(LEAST_RATIO) and near * np.sign(whole) >= SUDDEN * min(abs(whole), 2)
    return Shift(int(days[cut]), *rates, int(late[best])) if chance < level and large else None


def _date(day: int) -> str:
    return dated(pd.Timestamp(day, unit="D"))
