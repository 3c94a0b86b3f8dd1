"""Whether the default's kinds of visitor hold on real logs, and which of its views they owe that to."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score, roc_auc_score

from benchmarks.bench import Bench, read_visitors
from clickscape.pipeline.analysis import open_log
from clickscape.pipeline.behaviour import stages
from clickscape.pipeline.behaviour.clusters.choosing_k import STABLE
from clickscape.pipeline.behaviour.clusters.stability import resampled_overlaps
from clickscape.pipeline.behaviour.clusters.sweep import cluster_for_every_k
from clickscape.pipeline.behaviour.embeddings.embed import embed
from clickscape.pipeline.behaviour.embeddings.recommended import BY_PLACE, RecommendedEmbedding
from clickscape.pipeline.behaviour.embeddings.vocabulary import SAMPLE
from clickscape.pipeline.behaviour.inputs import LogRun
from clickscape.pipeline.behaviour.sequences.build import build_sequences
from clickscape.pipeline.engine.arrays import unit
from clickscape.pipeline.progress import silent
from clickscape.pipeline.settings import Settings

SHOP = "events/ga4_store_2020.parquet"
E_SHOP = {"visitor": "session ID", "event": "page 1 (main category)", "item": "page 2 (clothing model)"}
LOGS: dict[str, tuple[str, dict[str, str] | None, str]] = {  # events, columns, outcomes
    "Real shop": (SHOP, None, ""),
    "E-shop": ("events/e-shop_clothing_2008.csv.zip", E_SHOP, ""),
    "blogs_2016": ("truth/blogs_2016.log.xz", None, ""),
    "onboarding": ("truth/onboarding.csv.gz", None, "truth/onboarding_truth.csv.gz"),
    "pisa_climate": ("truth/pisa_climate.csv.gz", None, "truth/pisa_climate_truth.csv.gz"),
    "ga4_buyers": ("events/ga4_buyers.csv.gz", None, "events/ga4_buyers_labels.csv"),
}
TF_IDF = Settings(model="FB-1-2", scheme="recommended", pauses=False, contraction=False)


def measure(bench: Bench) -> dict[str, pd.DataFrame]:
    if bench.data is None:
        return {}
    kinds, ablation = [], []
    for name, (events, columns, outcomes) in LOGS.items():
        run = _run(bench.data / events, columns=columns)
        outcome = _outcome(bench.data / outcomes, run) if outcomes else None
        kinds.append({"Log": name} | _kinds(run, outcome, bench.repeats))
        ablation += [{"Log": name} | row for row in _ablation(run, outcome)]
    return {
        "Kinds on real logs": pd.DataFrame(kinds).fillna(""),
        "The real shop's November, alone and within the whole log": _november(bench.data / SHOP),
        "Ablation of the views, at the default's k": pd.DataFrame(ablation).fillna(""),
    }


def _run(events: Path, **options: Any) -> LogRun:
    return open_log(events, projection="none", **options)._context.run


def _outcome(labels: Path, run: LogRun) -> np.ndarray:
    """(visitors,) whether each has the first of the two labels."""
    label = read_visitors(labels).set_index("visitor")["label"].loc[run.log.visitors]
    return (label == label.iloc[0]).to_numpy()


def _kinds(run: LogRun, outcome: np.ndarray | None, seeds: int) -> dict[str, Any]:
    k, rows, clusters = run[stages.k], run[stages.cohort].rows, run[stages.clusters]
    row = {"Clustered": f"{len(rows):,}", "k": k} | _shares(clusters, run[stages.stability][k - 1])
    if outcome is None:
        return row
    everyone = np.full(len(outcome), -1)
    everyone[rows] = clusters
    sequences = build_sequences(run[stages.event_filter](run.log.whole), TF_IDF)
    vectors = embed(sequences, np.random.default_rng(0).permutation(len(sequences)), TF_IDF, silent)
    for title, found, among in (("AUC", everyone, np.arange(len(outcome))), ("AUC, clustered only", clusters, rows)):
        plain = (KMeans(len(set(found)), n_init=1, random_state=seed) for seed in range(seeds))
        baseline = np.mean([_auc(outcome[among], each.fit_predict(vectors[among])) for each in plain])
        row[title] = f"{_auc(outcome[among], found):.3f} (TF-IDF {baseline:.3f})"
    return row


def _ablation(run: LogRun, outcome: np.ndarray | None) -> Iterator[dict[str, str]]:
    model, k, order = run[stages.embedding], run[stages.k], run[stages.sample_order][:SAMPLE]
    assert isinstance(model, RecommendedEmbedding)
    sample, everyone, settings = run[stages.sequences].take(order), np.arange(len(order)), Settings()
    useful = [view for view in model.views if view not in model.vocabularies or len(model.vocabularies[view].features)]
    without = {f"without {gone}": {view: model.views[view] for view in useful if view != gone} for gone in useful}
    for title, views in ({"default": model.views} | without | {"by place": BY_PLACE}).items():
        vectors = unit(RecommendedEmbedding.of_views(sample, views).apply(sample))
        sweep = cluster_for_every_k(vectors, everyone, settings)
        at = min(k, len(sweep.clusters)) - 1
        clusters, overlaps = sweep.clusters[at], resampled_overlaps(vectors, sweep, everyone, settings, silent)[at]
        auc = "" if outcome is None else f"{_auc(outcome[run[stages.cohort].rows[order]], clusters):.3f}"
        yield {"Views": title} | _shares(clusters, overlaps) | {"AUC, clustered only": auc}


def _november(shop: Path) -> pd.DataFrame:
    whole, november = (
        pd.Series(run[stages.clusters], run.log.visitors.iloc[run[stages.cohort].rows])
        for run in (_run(shop), _run(shop, until="2020-11-30"))
    )
    both = november.index.intersection(whole.index)
    ari = adjusted_rand_score(whole[both], november[both])
    return pd.DataFrame([{"Visitors": len(both), "k": f"{november.nunique()}, {whole.nunique()}", "ARI": f"{ari:.3f}"}])


def _shares(clusters: np.ndarray, overlaps: np.ndarray) -> dict[str, str]:
    return {
        "Largest": f"{np.mean(clusters == 0):.0%}",
        "In stable clusters": f"{np.mean(overlaps[clusters] >= STABLE):.0%}",
    }


def _auc(outcome: np.ndarray, clusters: np.ndarray) -> float:
    """How well the rate of the outcome in a visitor's cluster predicts their own."""
    return float(roc_auc_score(outcome, pd.Series(outcome).groupby(clusters).transform("mean")))
