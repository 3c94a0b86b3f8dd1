"""Which days are missing, cut short or nearly empty.

A day is compared with the same weekday in the weeks around it, so a quiet weekend is usual. Its number of visitors is
taken to be negative binomial, so a small or erratic site can have empty days by chance.
"""

import numpy as np
import pandas as pd
from scipy.special import betainc, ndtri

from clickscape.pipeline.behaviour.health.daily import HOUR, DailyCounts

MISSING, CUT_SHORT, NEARLY_EMPTY = "missing", "cut_short", "nearly_empty"
FALSE_ALARMS = 0.01  # the chance that a check finds anything in a sound log, shared among all that it tests
WEEKS = 3  # on each side of a day; a median of three is not moved by one odd week
LEAST_DISPERSION = 0.05  # real traffic varies by a fifth or more from week to week, however large it is
LOW = 0.15  # of the usual traffic; public holidays seldom take a site below it
LOST = 0.3  # of a usual day's events fall in the hours that a day cut short lacks, at least
STRAY = 0.005  # of the events at each end, at most, can be put down to wrong clocks
SATURDAY = 5


def calendar_of(counts: DailyCounts) -> pd.DataFrame:
    """A row for each day of the main period: day, events, visitors, usual (visitors) and state.

    The state is MISSING, CUT_SHORT, NEARLY_EMPTY, or empty for an ordinary day.
    """
    first, last = _main_period(counts.days)
    days = counts.days.set_index("day").reindex(range(first, last + 1), fill_value=0).reset_index()
    visitors, usual = days["visitors"].to_numpy(), _usual(days, "visitors")
    dispersion, level = _dispersion(visitors, usual), FALSE_ALARMS / len(days)
    expected = np.maximum(usual - 1, 0)  # `usual` is of days with a visitor, and so overstates a small site by up to 1

    before = np.concatenate([[0], counts.hours.cumsum()]) / counts.hours.sum()
    lost = before[days["first"] // HOUR] + 1 - before[days["last"] // HOUR + 1]
    of_usual = days["events"].to_numpy() / np.maximum(_usual(days, "events"), 1)
    at_an_end = days["day"].isin([first, last]).to_numpy()
    lacking = lost * np.where(at_an_end, np.maximum(expected, visitors), expected)
    cut = (lost >= LOST) & ((of_usual < 1 - LOST / 2) | at_an_end) & (_at_most(0, lacking, dispersion) < level)
    cut &= len(days) > 2  # the usual hours can only be learnt from a whole day
    low = (visitors < LOW * usual) & (of_usual < LOW) & (_at_most(visitors, expected, dispersion) < level)
    missing = _missing(visitors == 0, expected, dispersion, level)
    few = visitors < 3  # too few to tell in which hours the log was running
    state = np.select([missing, visitors == 0, cut & ~(low & few), low], [MISSING, "", CUT_SHORT, NEARLY_EMPTY], "")
    return days[["day", "events", "visitors"]].assign(usual=usual, state=state)


def _main_period(days: pd.DataFrame) -> tuple[int, int]:
    """The first and last day, without the few events that lie further from the rest than the rest is long."""
    day, share = days["day"].to_numpy(), days["events"].cumsum().to_numpy() / days["events"].sum()
    low, high = np.searchsorted(share, [STRAY, 1 - STRAY])
    part = np.cumsum(np.diff(day, prepend=day[0]) > max(day[high] - day[low], 7))
    main = day[part == part[low]]
    return int(main[0]), int(main[-1])


def _usual(days: pd.DataFrame, column: str) -> np.ndarray:
    """What each day would be expected to have, from days like it that have events. It is 0 on a closing day.

    A weekday that never has events is a closing day if that recurs. If not, other working or weekend days stand in.
    """
    values, weekday = days[column].where(days[column] > 0), (days["day"] + 3) % 7  # day 0 was a Thursday
    gap = values.notna().cumsum()
    closed = values.isna().groupby(weekday).transform("all") & (gap.groupby(weekday).transform("nunique") > 1)
    same, alike = (_around(values.to_numpy(float), each.to_numpy()) for each in (weekday, weekday >= SATURDAY))
    return np.where(closed, 0, np.nan_to_num(np.where(np.isnan(same), alike, same)))


def _around(values: np.ndarray, group: np.ndarray) -> np.ndarray:
    """The median of the nearest known values of its group before each, or after it if lower, as sites grow."""
    found = np.empty(len(values))
    for rows in (np.flatnonzero(group == each) for each in np.unique(group)):
        found[rows] = np.fmin(_median_before(values[rows]), _median_before(values[rows][::-1])[::-1])
    return found


def _median_before(values: np.ndarray) -> np.ndarray:
    """The median of the last WEEKS values before each that are not NaN, or NaN if there is none."""
    known = ~np.isnan(values)
    medians = pd.Series(values[known]).rolling(WEEKS, min_periods=1).median()
    return np.append(np.nan, medians)[known.cumsum() - known]


def _dispersion(visitors: np.ndarray, usual: np.ndarray) -> float:
    """The variance of the log ratio, from its median absolute value, less what Poisson noise adds to both its terms."""
    if not (there := (visitors > 0) & (usual > 0)).any():
        return LEAST_DISPERSION
    spread = np.median(np.abs(np.log(visitors[there] / usual[there]))) / ndtri(0.75)
    return max(spread**2 - (1 + 1 / WEEKS) / np.median(usual[there]), LEAST_DISPERSION)


def _missing(empty: np.ndarray, expected: np.ndarray, dispersion: float, level: float) -> np.ndarray:
    """Empty days in a row are tested as one, since quiet spells last. A weekend next to a gap is not part of it."""
    spell = pd.Series(expected * empty).groupby(np.cumsum(~empty))
    unlikely = _at_most(0, spell.transform("sum").to_numpy(), dispersion) < level
    busy = (expected > LOW * spell.transform("max").to_numpy()) | (_at_most(0, expected, dispersion) < FALSE_ALARMS)
    return empty & unlikely & busy


def _at_most(count: np.ndarray | int, mean: np.ndarray, dispersion: float) -> np.ndarray:
    """The distribution function of a negative binomial, whose variance is mean + dispersion × mean²."""
    return betainc(1 / dispersion, count + 1, 1 / (1 + dispersion * mean))
