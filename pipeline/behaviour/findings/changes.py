"""Rates that change from one day to the next, and stay changed."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import stdtr

from clickscape.pipeline.behaviour.findings.evidence import FALSE_ALARMS, Found, Site
from clickscape.pipeline.behaviour.health.daily import DAY
from clickscape.pipeline.behaviour.indexing import NEVER
from clickscape.pipeline.wording import dated, percent

TESTED = 40  # the commonest events, and as many errors
FEWEST_DAYS = 3  # on each side: more than a weekend
NEAR = 4  # days on each side that must show most of the change, or it is a drift
LEAST_RATIO, SUDDEN = 1.6, 0.7  # of the higher rate to the lower; and the part of that, in logarithms, seen nearby
PLAIN_EVENT = 0.1  # the weight of a visitor who does or omits an event that is no step and no error


class Shift(NamedTuple):
    day: int  # the first with the new rate
    before: float
    after: float
    tried: int  # since then


def changes(site: Site, days: np.ndarray) -> Iterator[Found]:
    """`days` are those to look at: in order, and without any that the log has only a part of."""
    if len(days) < 2 * FEWEST_DAYS:
        return
    events = site.log.events[site.log.counts]
    tested = events.groupby(events["type"] == "error")["visitors"].nlargest(TESTED).index.get_level_values(-1)
    level = FALSE_ALARMS / len(days)  # the funnel's few rates are a rule of their own
    found = list(_in_funnel(site, days, level / max(len(site.step_events) - 1, 1)))
    found += _in_events(site, days, level / max(len(tested), 1), tested.to_numpy())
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
                abs(shift.after - shift.before) * shift.tried * (site.worth(step + 1) if fell else PLAIN_EVENT),
            )
            yield shift.day, found


def _in_events(site: Site, days: np.ndarray, level: float, tested: np.ndarray) -> Iterator[tuple[int, Found]]:
    """An event's rate is the share of a day's visitors who did it."""
    column = np.full(len(site.log.events), -1)
    column[tested] = np.arange(len(tested))
    visits, deeds = [], []
    for whole in site.log.streams():
        stream = whole.where(site.people[whole.visitor])
        day, own = stream.time // DAY, column[stream.event]
        arrives = (np.diff(stream.visitor, prepend=-1) != 0) | (np.diff(day, prepend=0) != 0)
        visit, event = np.divmod(pd.unique(((np.cumsum(arrives) - 1) * len(tested) + own)[own >= 0]), len(tested))
        visits.append(day[arrives])
        deeds.append(
            pd.DataFrame({"visitor": stream.visitor[arrives][visit], "day": visits[-1][visit], "event": event})
        )
    tried = _by_day(days, np.concatenate(visits))
    for number, done in pd.concat(deeds).groupby("event"):
        event, is_error = tested[number], site.log.events["type"][tested[number]] == "error"
        shift = _shift(days, _by_day(days, done["day"].to_numpy()), tried, level)
        if not shift or (is_error and shift.after < shift.before):  # an error that grows rare is nothing to fix
            continue
        if (moved := abs(shift.after - shift.before) * shift.tried) >= site.fewest:
            rose = shift.after > shift.before
            what = "view" if site.log.events["type"][event] == "url" else "hit" if is_error else "do"
            what = "click" if site.log.events["type"][event] == "click" else what
            found = Found(
                "change",
                site.log.events["key"][event],
                f"{'More' if rose else 'Fewer'} visitors {what} {site.name(event)} since {_date(shift.day)}",
                f"{percent(shift.before)} of a day’s visitors did before that, and {percent(shift.after)} since.",
                np.unique(done["visitor"][done["day"] >= shift.day]),
                moved * (1 if is_error else site.worth(-1) if site.successes[event] else PLAIN_EVENT),
                event,
            )
            yield shift.day, found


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
