"""Whether planted problems lead the findings, noise gives none, and a real funnel's counts are right."""

import re
import time
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.bench import Bench
from clickscape.pipeline.analysis import open_log
from clickscape.sample_data.problems import PROBLEMS
from clickscape.sample_data.simulator import simulate

# For each site and problem: where it is planted, and the kind of finding and a pattern for its title.
# The change comes on 26 January, and may be placed two days off.
PLANTED = {
    ("shop", "broken page"): ("/compare", "error", "Page not found"),
    ("shop", "wall"): ("step=delivery", "wall", "One moment"),
    ("shop", "failing device"): ("step=delivery", "group", "mobile"),
    ("shop", "sudden change"): ("/basket", "change", "2[4-8] Jan"),
    ("saas", "broken page"): ("/pricing", "error", "Page not found"),
    ("saas", "wall"): ("/billing", "wall", "One moment"),
    ("saas", "failing device"): ("/billing", "group", "mobile"),
    ("saas", "sudden change"): ("/billing", "change", "2[4-8] Jan"),
}
WHO_AND_WHEN = ["vid", "sid", "timeCreate", "loggedIn", "converted", "device"]
SHOP_STEPS = ("/basket.html", "/yourinfo.html", "/payment.html")


def measure(bench: Bench) -> dict[str, pd.DataFrame]:
    rows = []
    for site in ("shop", "saas"):
        logs = [simulate(bench.visitors, seed, site).events for seed in range(bench.repeats)]
        for name, plant in PROBLEMS.items():
            path, kind, words = PLANTED[site, name]
            found = [open_log(plant(events, seed, path)).findings for seed, events in enumerate(logs)]
            first = sum(bool(each) and each[0].kind == kind and bool(re.search(words, each[0].title)) for each in found)
            rows.append((site, name, f"{first} of {len(logs)}", max(map(len, found))))
        for name, changed in (("none", logs), ("none, shuffled", [shuffled(each, WHO_AND_WHEN) for each in logs])):
            rows.append((site, name, "", max(len(open_log(each).findings) for each in changed)))
    tables = {"Findings: simulated": pd.DataFrame(rows, columns=["Site", "Problem", "Comes first", "Most findings"])}
    return tables | (real_shop(bench.data / "events" / "ga4_store_2020.parquet") if bench.data else {})


def shuffled(events: pd.DataFrame, staying: list[str]) -> pd.DataFrame:
    """Every visitor keeps their times, and gets events drawn from everyone's."""
    moving = events.drop(columns=staying).sample(frac=1, random_state=0).set_axis(events.index)
    return events[staying].join(moving)


def real_shop(file: Path) -> dict[str, pd.DataFrame]:
    events, analysis = pd.read_parquet(file), open_log(file, keep_automated=True)
    assert analysis.funnel
    start = time.perf_counter()
    funnel = analysis.with_goal("purchase", SHOP_STEPS).funnel
    assert funnel
    table = funnel.steps()[["name", "visitors"]].assign(seconds=np.round(time.perf_counter() - start, 2))
    table["recount"] = recount(events)
    staying = [name for name in events if not name.startswith(("event_name", "page_", "item_"))]
    noise = open_log(shuffled(events, staying)).findings
    return {
        "Funnel: the real shop, robots included": table,
        "Findings: the real shop": pd.DataFrame(open_log(file).findings)[["kind", "title", "visitors"]],
        "Findings: the real shop, shuffled": pd.DataFrame(
            noise, columns=["kind", "title", "visitors", "evidence", "group"]
        ),
    }


def recount(events: pd.DataFrame) -> list[int]:
    """With pandas alone."""
    views = events[(events["event_name"] == "page_view") & (events["page_title"] != "Page Unavailable")]
    paths = views["page_location"].str.extract(r"//[^/]+/*(/[^?#]*)", expand=False).str.lower()
    since, counts = pd.Series(0, events["user_pseudo_id"].unique()), []
    for done in (*(views[paths == path] for path in SHOP_STEPS), events[events["event_name"] == "purchase"]):
        in_time = done[done["event_timestamp"] >= done["user_pseudo_id"].map(since)]
        since = in_time.groupby("user_pseudo_id")["event_timestamp"].min()
        counts.append(len(since))
    return counts
