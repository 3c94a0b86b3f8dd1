"""Segments and periods on the real shop, against a plain pandas recount of its file, and how fast they answer."""

import time
from collections.abc import Callable
from typing import Any

import pandas as pd

from benchmarks.bench import Bench
from clickscape.pipeline import Analysis, analyze

FILE = "events/ga4_store_2020.parquet"
VISITOR, TIME, EVENT, DEVICE = "user_pseudo_id", "event_timestamp", "event_name", "device_category"
GOAL = "purchase"
PERIODS = ("2020-11-01", "2020-11-30"), ("2020-12-01", "2020-12-31")


class Recount:
    """Sets of visitors' ids, from the raw events alone."""

    def __init__(self, events: pd.DataFrame) -> None:
        self.events = events.assign(day=pd.to_datetime(events[TIME], unit="us").dt.normalize())
        self.everyone = set(events[VISITOR])

    def did(self, event: str, times: int = 1) -> set[str]:
        counts = self.events[VISITOR][self.events[EVENT] == event].value_counts()
        return set(counts.index[counts >= times])

    def in_order(self, *steps: str) -> set[str]:
        since = self.events.groupby(VISITOR)[TIME].min()
        for step in steps:
            rows = self.events[self.events[EVENT] == step]
            since = rows[rows[TIME] >= rows[VISITOR].map(since)].groupby(VISITOR)[TIME].min()
        return set(since.index)

    def on(self, device: str) -> set[str]:
        """A visitor with several devices has the last as their attribute."""
        last = self.events.sort_values(TIME, kind="stable").groupby(VISITOR)[DEVICE].last()
        return set(last.index[last == device])

    def came(self, since: str, until: str, event: str = "") -> set[str]:
        rows = self.events[self.events["day"].between(since, until)]
        return set(rows[VISITOR][rows[EVENT] == event] if event else rows[VISITOR])


SEGMENTS: dict[str, Callable[[Recount], set[str]]] = {
    f"{DEVICE} is mobile": lambda raw: raw.on("mobile"),
    "did add_to_cart": lambda raw: raw.did("add_to_cart"),
    "did not view_item": lambda raw: raw.everyone - raw.did("view_item"),
    "did view_item at least 5 times": lambda raw: raw.did("view_item", 5),
    f"did add_to_cart and did not purchase and {DEVICE} is mobile": lambda raw: (
        (raw.did("add_to_cart") - raw.did("purchase")) & raw.on("mobile")
    ),
    "did view_item then add_to_cart then begin_checkout then never purchase": lambda raw: (
        raw.in_order("view_item", "add_to_cart", "begin_checkout")
        - raw.in_order("view_item", "add_to_cart", "begin_checkout", "purchase")
    ),
    "came from 2020-12-01 to 2020-12-15": lambda raw: raw.came("2020-12-01", "2020-12-15"),
    "first came from 2020-12-01": lambda raw: raw.everyone - raw.came("2020-01-01", "2020-11-30"),
}


def measure(bench: Bench) -> dict[str, pd.DataFrame]:
    if bench.data is None:
        return {}
    events = pd.read_parquet(bench.data / FILE, columns=[VISITOR, TIME, EVENT, DEVICE])
    found = {}
    for keep_automated, who in ((True, "all visitors"), (False, "people")):
        options: dict[str, Any] = {"goal": GOAL, "projection": "none", "keep_automated": keep_automated}
        analysis = analyze(bench.data / FILE, workspace=bench.scratch / "workspace", **options)
        robots = [] if keep_automated else analysis.group("automated").ids
        raw = Recount(events[~events[VISITOR].isin(robots)])
        found[f"Segments of the real shop: {who}"] = _segments(analysis, raw)
        found[f"Periods of the real shop: {who}"] = _periods(analysis, raw)
    return found


def _segments(analysis: Analysis, raw: Recount) -> pd.DataFrame:
    """The time is for the members and their goal rate. An event that an earlier segment names is in memory."""
    rows, funnel = [], analysis.funnel
    assert funnel
    for definition, recount in SEGMENTS.items():
        start = time.process_time()
        group = analysis.segments.group(definition)
        outcome, seconds = funnel.outcome(group), time.process_time() - start
        ids = recount(raw)
        counts = group.size, len(ids), len(ids ^ set(group.ids)), outcome.reached, len(ids & raw.did(GOAL))
        rows.append((definition, *counts, seconds))
    columns = ["Segment", "Visitors", "Recounted", "Ids that differ", "Reached the goal", "Goal recounted", "CPU s"]
    return pd.DataFrame(rows, columns=columns)


def _periods(analysis: Analysis, raw: Recount) -> pd.DataFrame:
    """Each count is of visitors or of those who reached the goal, for everyone, a cluster or a device."""
    groups = [*analysis.groups, analysis.group(f"has:{DEVICE}=mobile")]
    members = [raw.everyone, *(set(group.ids) for group in analysis.groups), raw.on("mobile")]
    compared = analysis.trends.compare(*PERIODS, groups)
    pairs: dict[str, list[tuple[int, int]]] = {"Two periods": [], "Days": [], "Weeks": []}
    for number, period in enumerate(PERIODS, 1):
        for column, event in (("visitors", ""), ("reached", GOAL)):
            came = raw.came(*period, event)
            pairs["Two periods"] += zip(
                compared[f"{column}_{number}"], (len(ids & came) for ids in members), strict=True
            )
    for group, ids in zip([None, *groups], members, strict=True):
        theirs = raw.events[raw.events[VISITOR].isin(ids)]
        for title, unit, frequency in (("Days", "day", "D"), ("Weeks", "week", "W")):
            series = analysis.trends.series(group, unit).set_index("start").fillna(0)
            for column, rows in (("visitors", theirs), ("reached", theirs[theirs[EVENT] == GOAL])):
                counts = rows.groupby(rows["day"].dt.to_period(frequency).dt.start_time)[VISITOR].nunique()
                pairs[title] += zip(series[column], counts.reindex(series.index, fill_value=0), strict=True)
    rows = [(title, len(each), sum(own != other for own, other in each)) for title, each in pairs.items()]
    return pd.DataFrame(rows, columns=["By", "Counts", "That differ from the recount"])
