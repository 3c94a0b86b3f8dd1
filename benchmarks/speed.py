"""Whole processes on the same CSV, beside the stock pipeline and Retentioneering."""

import os
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks import retentioneering_run
from benchmarks.agreement import agreement, ordinary_personas
from benchmarks.bench import CLICKSCAPE, Bench, read_visitors
from benchmarks.process import Cost, run_process
from clickscape.sample_data.simulator import DEMO_SITE

STOCK_NN, STOCK_FB = "Stock pipeline, NN-300, UMAP", "Stock pipeline, FB-1-5/300, UMAP"
DEFAULT, RIVAL = "Clickscape, default", "Retentioneering, k from {}, no map"
RIVAL_KS = ("2-20", "3-8")  # the others' range, and its own default
OURS = {"Clickscape, NN-300, UMAP": ("NN-300", STOCK_NN), "Clickscape, FB-1-5/300, UMAP": ("FB-1-5/300", STOCK_FB)}
COMPILING = ("Clickscape, FB-1-5/300, UMAP", STOCK_FB)  # run once beforehand, for UMAP’s sake
FIGURES = {"Seconds": "{:,.1f}", "Peak MB": "{:,.0f}", "ARI": "{:.2f}", "k": "{:.0f}"}
PAIRS = [
    (DEFAULT, STOCK_NN),
    *((name, other) for name, (_, other) in OURS.items()),
    *((DEFAULT, RIVAL.format(ks)) for ks in RIVAL_KS),
]


def measure(bench: Bench) -> dict[str, pd.DataFrame]:
    events, truth = bench.simulated(DEMO_SITE, seed=0)
    python, personas = _rival_environment(bench.logs / "retentioneering"), ordinary_personas(truth)
    runs: dict[str, Callable[[], tuple[pd.DataFrame, Cost]]] = {
        DEFAULT: partial(bench.clickscape, events),
        **{
            name: partial(bench.clickscape, events, "--model", model, "--projection", "umap")
            for name, (model, _) in OURS.items()
        },
        STOCK_NN: partial(bench.stock, events),
        STOCK_FB: partial(bench.stock, events, "--model", "fb"),
    }
    for name in COMPILING:
        runs[name]()
    # Runs take turns, so a busy spell slows them all.
    rounds = [[figures(personas, *run()) for run in runs.values()] for _ in range(bench.repeats)]
    table = pd.DataFrame(np.median(rounds, axis=0), list(runs), list(FIGURES))
    for ks in RIVAL_KS:  # once, as it is slow
        table.loc[RIVAL.format(ks)] = figures(personas, *_rival(python, events, bench.scratch / "rival.csv", ks))
    ratios = [(own, other, f"{table['Seconds'][other] / table['Seconds'][own]:.1f}") for own, other in PAIRS]
    helped = np.median([run_process(CLICKSCAPE, "--help").seconds for _ in range(9)])
    return {
        f"Speed: {bench.visitors:,} visitors, empty workspace, median of {bench.repeats}": shown(table, "Run"),
        "Ratios": pd.DataFrame(ratios, columns=["Run", "Against", "Times faster"]),
        "Starting": pd.DataFrame({"Command": ["clickscape --help"], "Seconds": f"{helped:.2f}"}),
    }


def figures(personas: pd.Series, visitors: pd.DataFrame, cost: Cost) -> tuple[float, ...]:
    return *cost, agreement(personas, visitors), visitors["cluster"][visitors["cluster"] != -1].nunique()


def shown(table: pd.DataFrame, heading: str) -> pd.DataFrame:
    return table.assign(**{name: table[name].map(style.format) for name, style in FIGURES.items()}).reset_index(
        names=heading
    )


def _rival_environment(folder: Path) -> Path:
    """Its Python. The first call installs Retentioneering 5."""
    if not (python := folder / "bin" / "python").exists():
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        subprocess.run([python, "-m", "pip", "install", "-q", "retentioneering>=5,<6"], check=True)
    return python


def _rival(python: Path, events: Path, out: Path, ks: str) -> tuple[pd.DataFrame, Cost]:
    os.environ["RETENTIONEERING_NO_TRACK"] = "1"
    cost = run_process(python, "-P", retentioneering_run.__file__, events, out, ks)
    return read_visitors(out), cost
