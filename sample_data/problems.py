"""Problems planted in a simulated site's events, which the findings should lead with.

Each takes the events of `simulate` and a seed, and gives the events of the same visitors on a site with that problem.
"""

from collections.abc import Callable

import numpy as np
import pandas as pd

PUT_OFF = 0.6  # of those who meet a problem leave for good
FAILING_DEVICE = "mobile"
CHANGE_AFTER = pd.Timedelta(days=20)
WALL_PATH, WALL_TITLE = "/one-moment", "One moment"


def broken_page(events: pd.DataFrame, seed: int, path: str) -> pd.DataFrame:
    """The pages whose URLs hold `path` are not found."""
    there = events["pageUrl"].str.contains(path, regex=False)
    broken = events.assign(pageTitle=events["pageTitle"].mask(there, "Page not found"))
    views = there & (events["eventType"] == "url")
    return broken[(views | ~there) & ~_after(events, views & _put_off(events, seed))]


def wall(events: pd.DataFrame, seed: int, path: str) -> pd.DataFrame:
    """A page stands before those whose URLs hold `path`."""
    views = _views(events, path)
    first = views & ~_after(events, views)
    origin = events["pageUrl"][first].str.extract(r"^(https?://[^/]+)", expand=False)
    times = events["timeCreate"][first].astype("datetime64[ms, UTC]") - pd.Timedelta(milliseconds=1)
    walls = events[first].assign(pageUrl=origin + WALL_PATH, value=None, pageTitle=WALL_TITLE, timeCreate=times)
    stopped = first & _put_off(events, seed)
    kept = events[~stopped & ~_after(events, stopped)]
    return pd.concat([kept, walls]).sort_values("timeCreate", kind="stable", ignore_index=True)


def failing_device(events: pd.DataFrame, seed: int, path: str) -> pd.DataFrame:
    """On one kind of device, many get no further than the pages whose URLs hold `path`."""
    failing = _views(events, path) & (events["device"] == FAILING_DEVICE)
    return events[~_after(events, failing & _put_off(events, seed, 0.8))]


def sudden_change(events: pd.DataFrame, seed: int, path: str) -> pd.DataFrame:
    """From one day on, many get no further than the pages whose URLs hold `path`."""
    failing = _views(events, path) & (events["timeCreate"] >= change_day(events))
    return events[~_after(events, failing & _put_off(events, seed, 0.8))]


def change_day(events: pd.DataFrame) -> pd.Timestamp:
    return events["timeCreate"].min().floor("D") + CHANGE_AFTER


def _views(events: pd.DataFrame, path: str) -> pd.Series:
    return (events["eventType"] == "url") & events["pageUrl"].str.contains(path, regex=False)


def _put_off(events: pd.DataFrame, seed: int, share: float = PUT_OFF) -> np.ndarray:
    visitor, ids = pd.factorize(events["vid"])
    return (np.random.default_rng(seed).random(len(ids)) < share)[visitor]


def _after(events: pd.DataFrame, flagged: pd.Series) -> pd.Series:
    """Whether each event comes after a flagged one of its visitor."""
    return flagged.groupby(events["vid"]).cumsum() - flagged > 0


PROBLEMS: dict[str, Callable[[pd.DataFrame, int, str], pd.DataFrame]] = {
    "broken page": broken_page,
    "wall": wall,
    "failing device": failing_device,
    "sudden change": sudden_change,
}
