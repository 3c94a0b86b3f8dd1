"""Events that start, stop or pause midway, as when tracking is added or breaks.

An event's rate is the share of a day's visitors who did it, so missing days and changes in traffic do not count.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import rel_entr

from clickscape.pipeline.behaviour.health.gaps import FALSE_ALARMS

STARTS, STOPS, PAUSES = "event_starts", "event_stops", "event_pauses"
COLUMNS = ["kind", "deed", "first", "last", "visitors", "rate", "stragglers"]
TESTED = 200  # the commonest events; rarer ones move no result
FEWEST_VISITORS = 20  # with fewer, no absence is beyond chance
OFF = 0.03  # of its usual rate, at most: cached pages go on sending an event for a while
FEWEST_DAYS = 3  # with the event and without it: more than a weekend
MOST_SPELLS = 3  # an event that is absent more often comes and goes by nature
MAIN_PAGE = 0.1  # of visitors view it; lesser pages are published and withdrawn all the time
REGULAR = 0.5  # of the traffic is on days that have the event, outside its absences; bursts have less


def absences(deeds: pd.DataFrame, visitors: sparse.csr_array, calendar: pd.DataFrame) -> pd.DataFrame:
    """A row for each stretch of days that lacks an event, those of the commonest events first.

    `deeds` has the columns deed and type, and `visitors` the shape (the calendar's days, deeds).
    In the result, `first` and `last` are the days with the event on either side, or else the ends of the log.
    `visitors` (summed over days) and `rate` are of the days that have the event, and `stragglers` did it during the
    stretch.
    """
    days = calendar[calendar["visitors"] > 0]
    day, traffic = days["day"].to_numpy(), days["visitors"].to_numpy()
    totals = pd.Series(visitors.sum(axis=0))[deeds["type"] != "error"]  # an error that stops is good news
    tested = totals[totals >= FEWEST_VISITORS].nlargest(TESTED).index
    table = visitors[:, tested].toarray()[days.index].T.astype(float)
    needed = np.log(max(len(tested), 1) * len(day) / FALSE_ALARMS)  # Bonferroni, over events and first days
    rows = []
    for deed, done, page in zip(deeds["deed"][tested], table, deeds["type"][tested] == "url", strict=True):
        for start, stop, on in _absences(done, traffic, needed):
            if (rate := done[on].sum() / traffic[on].sum()) >= MAIN_PAGE or not page:
                kind = STARTS if start == 0 else STOPS if stop == len(day) else PAUSES
                sides = day[max(start - 1, 0)], day[min(stop, len(day) - 1)]
                rows.append((kind, deed, *sides, int(done[on].sum()), rate, int(done[start:stop].sum())))
    return pd.DataFrame(rows, columns=COLUMNS)


def _absences(done: np.ndarray, traffic: np.ndarray, needed: float) -> Iterator[tuple[int, int, np.ndarray]]:
    """The start and stop of each absence that passes a quasi-Poisson likelihood ratio test, and the other days."""
    spells, on = _quiet_spells(done, traffic, needed), np.ones(len(done), bool)
    for start, stop in spells:
        on[start:stop] = False
    if not 0 < len(spells) <= MOST_SPELLS or np.count_nonzero(done[on]) < FEWEST_DAYS:
        return
    rate = done[on].sum() / traffic[on].sum()
    if traffic[on & (done > 0)].sum() < REGULAR * traffic[on].sum():
        return
    dispersion = max(((done[on] - rate * traffic[on]) ** 2 / (rate * traffic[on])).sum() / (on.sum() - 1), 1)
    for start, stop in spells:
        seen = np.array([done[start:stop].sum(), done[on].sum()])
        exposure = np.array([traffic[start:stop].sum(), traffic[on].sum()])
        evidence = rel_entr(seen, seen.sum() * exposure / exposure.sum()).sum() / dispersion
        if stop - start >= FEWEST_DAYS and seen[0] <= OFF * rate * exposure[0] and evidence > needed:
            yield start, stop, on


def _quiet_spells(done: np.ndarray, traffic: np.ndarray, needed: float) -> list[tuple[int, int]]:
    """The stretches that fit an event that is off better than one that is on, as maximum subarrays of the log odds."""
    low, high = np.searchsorted(done.cumsum(), np.array([0.05, 0.95]) * done.sum())
    rate = done[low : high + 1].sum() / traffic[low : high + 1].sum()
    odds, spells = (1 - OFF) * rate * traffic + np.log(OFF) * done, []
    for _ in range(MOST_SPELLS + 1):
        total = np.concatenate([[0], odds.cumsum()])
        stop = int((total - np.minimum.accumulate(total)).argmax())
        start = int(total[: stop + 1].argmin())
        if total[stop] - total[start] < needed:
            break
        # The day on which tracking is switched has some of the event, and is no part of the absence.
        quiet = start + np.flatnonzero(done[start:stop] <= 3 * OFF * rate * traffic[start:stop])
        if len(quiet):
            spells.append((start and int(quiet[0]), stop if stop == len(done) else int(quiet[-1]) + 1))
        odds[start:stop] = -traffic.sum()  # more than any stretch can make up for
    return spells
