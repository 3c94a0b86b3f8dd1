"""How well the simulated personas are recovered when k is chosen automatically."""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from benchmarks.agreement import agreement, ordinary_personas
from benchmarks.bench import Bench
from benchmarks.ceiling import classify
from benchmarks.markdown import listed, spread
from clickscape.pipeline import analyze
from clickscape.sample_data import SITES

MODELS = ("recommended", "binary", "FB-1", "FB-1-5/300", "NN-80", "NN-300")
STOCK_MODELS = {"nn": "NN-300", "fb": "FB-1-5/300"}


def measure(bench: Bench) -> dict[str, pd.DataFrame]:
    return {
        f"Personas: {name}, {len(site.personas)} personas, {bench.visitors:,} visitors": _table(bench, name)
        for name, site in SITES.items()
    }


def _table(bench: Bench, site: str) -> pd.DataFrame:
    rows = []
    for seed in range(bench.repeats):
        events, truth = bench.simulated(site, seed)
        labels = ordinary_personas(truth)
        rows += [
            (method, agreement(labels, found), found.loc[found["cluster"] != -1, "cluster"].nunique())
            for method, found in _clusterings(bench, events, labels)
        ]
    scores = pd.DataFrame(rows, columns=["Method", "ARI", "k"])
    return scores.groupby("Method", sort=False, as_index=False).agg({"ARI": spread, "k": listed})


def _clusterings(bench: Bench, events: Path, labels: pd.Series) -> Iterator[tuple[str, pd.DataFrame]]:
    for model in MODELS:
        yield f"Clickscape, {model}", analyze(events, model=model, projection="none").visitors
    for option, model in STOCK_MODELS.items():
        yield f"Stock pipeline, {model}", bench.stock(events, "--model", option, "--projection", "none")[0]
    yield "Classifier given every label", classify(pd.read_csv(events, dtype=str), labels)
