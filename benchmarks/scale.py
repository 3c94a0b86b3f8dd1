"""How time and memory grow at each tenfold step."""

import pandas as pd

from benchmarks.agreement import ordinary_personas
from benchmarks.bench import Bench
from benchmarks.speed import FIGURES, figures, shown
from clickscape.sample_data.simulator import DEMO_SITE

SIZES = (1500, 15_000, 150_000, 1_500_000)  # visitors, of about 70 events each
STOCK_UP_TO = 150_000  # it would need some 90 GB for the next, whose CSV would take 28 GB


def measure(bench: Bench) -> dict[str, pd.DataFrame]:
    rows = {}
    for size in (size for size in SIZES if size <= bench.largest):
        comparable = size <= STOCK_UP_TO
        events, truth = bench.simulated(DEMO_SITE, 0, size, ".csv" if comparable else ".parquet")
        visitors, cost = bench.clickscape(events)
        name = f"{visitors['events'].sum():,} events, {size:,} visitors, {events.suffix[1:]}"
        rows[f"{name}: Clickscape"] = figures(ordinary_personas(truth), visitors, cost)
        if comparable:
            rows[f"{name}: stock"] = figures(ordinary_personas(truth), *bench.stock(events))
    table = pd.DataFrame.from_dict(rows, orient="index", columns=list(FIGURES))
    return {"Scale: the default model and the stock pipeline’s NN-300, one run each": shown(table, "Run")}
