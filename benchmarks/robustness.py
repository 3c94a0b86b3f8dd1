"""Whether the default tells orders apart, and whether a bot disturbs it."""

import pandas as pd

from benchmarks.agreement import agreement, ordinary_personas
from benchmarks.bench import Bench
from benchmarks.markdown import listed, spread
from benchmarks.planted import BOT_EVENTS, FUNNELS, reordered_funnels, with_bot
from clickscape.pipeline import analyze
from clickscape.sample_data import SITES, simulate


def measure(bench: Bench) -> dict[str, pd.DataFrame]:
    return {
        f"Order: two groups with the same events, {bench.visitors:,} visitors": _order(bench),
        f"Bot: clusters before and after one visitor with {BOT_EVENTS:,} events": _bot(bench),
    }


def _order(bench: Bench) -> pd.DataFrame:
    rows = []
    for name, funnel in FUNNELS.items():
        for seed in range(bench.repeats):
            planted = reordered_funnels(funnel, bench.visitors, seed)
            groups = ordinary_personas(planted.truth)
            automatic, two = (analyze(planted.events, k=k, projection="none") for k in (None, 2))
            scores = agreement(groups, two.visitors), agreement(groups, automatic.visitors)
            rows.append((name, *scores, automatic.summary["k"]))
    return _summary(rows, "Funnel", "ARI, k = 2", "ARI, automatic k")


def _bot(bench: Bench) -> pd.DataFrame:
    rows = []
    for site in SITES:
        for seed in range(bench.repeats):
            events = simulate(bench.visitors, seed, site).events
            before, after = (analyze(log, projection="none") for log in (events, with_bot(events, seed)))
            clusters = before.visitors.set_index("visitor")["cluster"]
            change = f"{before.summary['k']} → {after.summary['k']}"
            rows.append((site, agreement(clusters[clusters >= 0], after.visitors), change))
    return _summary(rows, "Site", "ARI")


def _summary(rows: list, case: str, *scores: str) -> pd.DataFrame:
    table = pd.DataFrame(rows, columns=[case, *scores, "k"])
    return table.groupby(case, sort=False, as_index=False).agg(dict.fromkeys(scores, spread) | {"k": listed})
