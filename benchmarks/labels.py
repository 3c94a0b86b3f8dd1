"""How well, and how fast, a few known labels are spread to everyone else."""

import time
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import average_precision_score

from benchmarks.agreement import ordinary_personas
from benchmarks.bench import Bench
from benchmarks.markdown import spread
from clickscape.pipeline.behaviour.inputs import Labels, LogRun, known_labels
from clickscape.pipeline.behaviour.labels.known import labels_of, one_in, read_labels
from clickscape.pipeline.behaviour.labels.methods import features
from clickscape.pipeline.behaviour.labels.prediction import label_columns, prediction
from clickscape.pipeline.behaviour.stages import cohort, vectors
from clickscape.pipeline.engine.run import Run
from clickscape.pipeline.engine.scheduling import complete
from clickscape.pipeline.ingest.read import read_events
from clickscape.pipeline.settings import Settings
from clickscape.sample_data import SITES, simulate
from clickscape.sample_data.simulator import DEMO_SCRAPERS

ONE_IN = 20
POSITIVES, DRAWS, TOP = 5, 20, 20
CROWD_FACTOR = 4  # a log of the usual size holds only five of each oddity
RECOMMENDED, PAPERS = "Recommended", "NN-300 with propagation"


def measure(bench: Bench) -> dict[str, pd.DataFrame]:
    tables = {f"Labels: {site}, personas from 5% of labels": _personas(bench, site) for site in SITES}
    tables[f"Labels: the rest of an oddity from {POSITIVES} positives"] = _positives(bench)
    tables[f"Labels: other kinds from {POSITIVES} random positives, {DRAWS} draws"] = _draws(bench)
    if bench.data:
        tables["Labels: real buyers from 5% of labels, average precision"] = _buyers(bench.data / "events")
    return tables


def _run(events: Path | pd.DataFrame) -> LogRun:
    return Run("events", partial(read_events, [events] if isinstance(events, Path) else events), Settings())


def _methods(run: LogRun) -> dict[str, Run]:
    return {RECOMMENDED: run, PAPERS: run.having(model="NN-300", scheme="C", label_method="propagation")}


def _predict(run: LogRun, known: Labels) -> tuple[pd.DataFrame, float]:
    """The predictions by id, and the seconds that new labels take once features and vectors are there."""
    complete(run, [features, vectors])
    run, start = run.given(known_labels, known), time.perf_counter()
    complete(run, [prediction])
    return label_columns(run[prediction]).set_axis(run.log.visitors), time.perf_counter() - start


def _personas(bench: Bench, site: str) -> pd.DataFrame:
    rows = [row for seed in range(bench.repeats) for row in _errors(*bench.simulated(site, seed))]
    return (
        pd.DataFrame(rows, columns=["Method", "Error", "Seconds"])
        .groupby("Method", sort=False)
        .agg(spread)
        .reset_index()
    )


def _errors(events: Path, truth: pd.DataFrame) -> Iterator[tuple[str, float, float]]:
    """Only visitors whom the paper's model takes in are scored, so that it loses nothing by setting some aside."""
    run, personas = _run(events), ordinary_personas(truth)
    known = one_in(labels_of(personas), ONE_IN)
    rest = personas.drop(list(known.visitors))
    rest = rest[rest.index.isin(run.log.visitors[run[cohort].rows])]
    for name, method in _methods(run).items():
        table, seconds = _predict(method, known)
        yield name, (table["label"][rest.index] != rest).mean(), seconds
    everyones = labels_of(truth.set_index("visitor")["persona"])
    every, seconds = run.given(known_labels, everyones), _predict(run, everyones)[1]
    guesses = pd.Series(np.take(every[prediction].classes, every[prediction].guesses), run.log.visitors)
    yield "Recommended with every label, cross-validated", (guesses[rest.index] != rest).mean(), seconds


def _positives(bench: Bench) -> pd.DataFrame:
    events, truth = replace(bench, visitors=bench.visitors * CROWD_FACTOR).simulated("saas", 0)
    run, oddity, rows = _run(events), truth.set_index("visitor")["oddity"], []
    for kind in sorted(set(oddity) - {""}):
        known = oddity[oddity == kind].head(POSITIVES)
        table = _predict(run, labels_of(known))[0].drop(known.index)
        real, called = oddity[table.index] == kind, table["label"] == kind
        precision = average_precision_score(real, -table[f"rank_{kind}"])
        rows.append((kind, real.sum(), (real & called).sum(), (~real & called).sum(), f"{precision:.2f}"))
    return pd.DataFrame(rows, columns=["Oddity", "To find", "Found", "False alarms", "Average precision"])


def _draws(bench: Bench) -> pd.DataFrame:
    demo = simulate(bench.visitors, scrapers=DEMO_SCRAPERS)
    run, truth = _run(demo.events), demo.truth.set_index("visitor")
    kinds = [("Scrapers of the demo", run, truth["oddity"] == "scraper")]
    kinds += [("Its largest persona", run, truth["persona"] == truth["persona"].mode()[0])]
    if bench.data:
        run = _run(bench.data / "truth" / "blogs_2016.log.xz")
        robots = pd.read_csv(bench.data / "truth" / "blogs_2016_truth.csv.gz").set_index("address")["robot"]
        kinds += [("Real declared crawlers", run, run.log.clients.set_index("visitor")["address"].map(robots) == 1)]
    rows = [(name, *_drawn(run, real, seed)) for name, run, real in kinds for seed in range(DRAWS)]
    table = pd.DataFrame(rows, columns=["Kind", "Share", f"In the top {TOP}", "Average precision"])
    return table.groupby("Kind", sort=False).agg(spread).reset_index()


def _drawn(run: LogRun, real: pd.Series, seed: int) -> tuple[float, int, float]:
    """The share of the unlabelled who are `real`, how many of them head the ranking, and its average precision."""
    known = pd.Series("sought", real[real].sample(POSITIVES, random_state=seed).index)
    ranks = _predict(run, labels_of(known))[0]["rank_sought"].dropna()
    real = real.reindex(ranks.index, fill_value=False)
    return real.mean(), real[ranks <= TOP].sum(), average_precision_score(real, -ranks)


def _buyers(folder: Path) -> pd.DataFrame:
    run = _run(folder / "ga4_buyers.csv.gz")
    every, rows = read_labels(folder / "ga4_buyers_labels.csv", run.log), []
    bought = pd.Series(every.values, every.visitors) == "buyer"
    for residue in range(ONE_IN):
        known = one_in(every, ONE_IN, residue)
        scores = _predict(run, known)[0]["p_buyer"].drop(list(known.visitors))
        rows.append(average_precision_score(bought[scores.index], scores))
    return pd.DataFrame(
        {"Method": [RECOMMENDED], "Residue 0": f"{rows[0]:.3f}", "All residues": spread(pd.Series(rows))}
    )
