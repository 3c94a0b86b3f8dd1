"""Whole processes on the same CSV, beside the stock pipeline."""

from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.bench import Bench
from benchmarks.process import Cost
from clickscape.sample_data.simulator import DEMO_SITE


def _stock(*options: str, bench: Bench, events: Path) -> Cost:
    return bench.stock(events, *options)[1]


def _clickscape(*options: str, bench: Bench, events: Path) -> Cost:
    return bench.clickscape(events, *options)


STOCK_NN, STOCK_FB = "Stock pipeline, NN-300, UMAP", "Stock pipeline, FB-1-5/300, UMAP"
# Each run, and the run of the stock pipeline that it is compared with.
RUNS = {
    STOCK_NN: (partial(_stock), STOCK_NN),
    "Clickscape, default": (partial(_clickscape), STOCK_NN),
    "Clickscape, NN-300, UMAP": (partial(_clickscape, "--model", "NN-300", "--projection", "umap"), STOCK_NN),
    STOCK_FB: (partial(_stock, "--model", "fb"), STOCK_FB),
    "Clickscape, FB-1-5/300, UMAP": (partial(_clickscape, "--model", "FB-1-5/300", "--projection", "umap"), STOCK_FB),
}


def measure(bench: Bench) -> dict[str, pd.DataFrame]:
    events, _ = bench.simulated(DEMO_SITE, seed=0)
    # Runs take turns, so a busy spell slows them all. The first round compiles UMAP, and is not counted.
    rounds = [[run(bench=bench, events=events) for run, _ in RUNS.values()] for _ in range(bench.repeats + 1)]
    costs = {name: Cost(*median) for name, median in zip(RUNS, np.median(rounds[1:], axis=0), strict=True)}
    rows = [
        {
            "Run": name,
            "Seconds": f"{cost.seconds:.1f}",
            "Peak MB": f"{cost.megabytes:.0f}",
            "Times faster": f"{costs[RUNS[name][1]].seconds / cost.seconds:.1f}",
            "Than": RUNS[name][1],
        }
        for name, cost in costs.items()
    ]
    return {f"Speed: {bench.visitors:,} visitors, empty workspace, median of {bench.repeats}": pd.DataFrame(rows)}
