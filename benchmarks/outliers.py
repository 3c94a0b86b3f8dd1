"""How well planted oddities and real anomalies are ranked above ordinary visitors, and whether a heartbeat is odd."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.decomposition import PCA
from sklearn.ensemble import IsolationForest
from sklearn.metrics import average_precision_score

from benchmarks.bench import Bench, read_visitors
from benchmarks.markdown import spread
from benchmarks.personas import STOCK_MODELS
from clickscape.pipeline.behaviour.explanations.habits import action_counts
from clickscape.pipeline.behaviour.lexicon.build import build_lexicon
from clickscape.pipeline.behaviour.outliers.score import fit_norms, ranked
from clickscape.pipeline.ingest.log.events import EventLog
from clickscape.pipeline.ingest.read import read_events
from clickscape.sample_data import SITES
from clickscape.sample_data.oddities import LATER_ODDITIES

WATCHERS = 0.03  # share of ordinary visitors who get a heartbeat
BEAT, TICKS = 10, (6, 90)  # seconds between its events, and their least and greatest number
EXPLAINED_VARIANCE = 0.95  # that the PCA baseline keeps, as in Xu et al., SOSP 2009


def measure(bench: Bench) -> dict[str, pd.DataFrame]:
    tables = {
        f"Outliers: {site}, {bench.visitors:,} visitors, average precision": _table(bench, site) for site in SITES
    }
    tables["Outliers: share flagged of ordinary visitors with a heartbeat"] = _heartbeats(bench)
    if bench.data:
        tables["Outliers: real anomalies of hdfs_blocks, average precision"] = _real(
            bench.data / "truth", bench.repeats
        )
    return tables


def _scored(log: EventLog) -> pd.DataFrame:
    return ranked(fit_norms(log, build_lexicon(log))[1]).set_axis(log.visitors)


def _real(folder: Path, seeds: int) -> pd.DataFrame:
    log = read_events([folder / "hdfs_blocks.csv.gz"]).whole
    truth = read_visitors(folder / "hdfs_blocks_truth.csv.gz").set_index("visitor")["label"][log.visitors]
    counts = action_counts(log, build_lexicon(log)).toarray()
    logs = np.log1p(counts)
    pca, forests = PCA(EXPLAINED_VARIANCE).fit(logs), (IsolationForest(random_state=seed) for seed in range(seeds))
    scores = [
        ("Clickscape", _scored(log)["score"]),
        *(("Isolation Forest on event counts", -forest.fit(counts).score_samples(counts)) for forest in forests),
        ("PCA residual of log counts", np.square(logs - pca.inverse_transform(pca.transform(logs))).sum(axis=1)),
    ]
    rows = [{"Method": method, "All": average_precision_score(truth, score)} for method, score in scores]
    return pd.DataFrame(rows).groupby("Method", sort=False, as_index=False).agg(spread)


def _heartbeats(bench: Bench) -> pd.DataFrame:
    rows = [{"Site": site, "Flagged": _flagged(bench, site, seed)} for site in SITES for seed in range(bench.repeats)]
    return pd.DataFrame(rows).groupby("Site", sort=False, as_index=False).agg(spread)


def _flagged(bench: Bench, site: str, seed: int) -> float:
    """Start a video at one page view of each watcher, under a name that no list of trackers' events has."""
    path, truth = bench.simulated(site, seed)
    events, random = pd.read_csv(path, dtype=str).drop(columns="time"), np.random.default_rng(seed)
    events["timeCreate"] = pd.to_datetime(events["timeCreate"])
    watchers = truth["visitor"][truth["oddity"] == ""].sample(frac=WATCHERS, random_state=seed)
    views = (
        events[events["vid"].isin(watchers) & (events["eventType"] == "url")].groupby("vid").sample(random_state=seed)
    )
    ticks = views.loc[views.index.repeat(random.integers(*TICKS, len(views)))].reset_index(drop=True)
    seconds = (ticks.groupby("vid").cumcount() + 1) * BEAT + random.normal(0, 0.05, len(ticks))
    ticks["timeCreate"] += pd.to_timedelta(seconds, "s").dt.round("ms")
    ticks = ticks.assign(eventType="custom", eventName="tick", value="")
    return float(_scored(read_events(pd.concat([events, ticks], ignore_index=True)).whole)["odd"][watchers].mean())


def _table(bench: Bench, site: str) -> pd.DataFrame:
    rows = []
    for seed in range(bench.repeats):
        events, truth = bench.simulated(site, seed)
        oddity = truth.set_index("visitor")["oddity"]
        rows += [{"Method": method, **_precisions(oddity, scores)} for method, scores in _scores(bench, events)]
    return pd.DataFrame(rows).groupby("Method", sort=False, as_index=False).agg(spread)


def _precisions(oddity: pd.Series, scores: pd.Series) -> dict[str, float]:
    """For all kinds, the later kinds, and each kind, against the ordinary visitors. Those set aside rank last."""
    scores, odd = scores.reindex(oddity.index, fill_value=scores.min() - 1), oddity != ""
    among = {"all": oddity.notna(), "later kinds": oddity.isin([*LATER_ODDITIES, ""])}
    among |= {kind: oddity.isin([kind, ""]) for kind in sorted(set(oddity[odd]))}
    return {name.capitalize(): average_precision_score(odd[rows], scores[rows]) for name, rows in among.items()}


def _scores(bench: Bench, events: Path) -> Iterator[tuple[str, pd.Series]]:
    log = read_events([events]).whole
    yield "Clickscape", _scored(log)["score"]
    for option, model in STOCK_MODELS.items():
        visitors, _ = bench.stock(events, "--model", option, "--projection", "none")
        yield f"Stock pipeline, {model}", visitors.set_index("visitor")["outlier_score"]
    yield "Number of events", pd.Series(log.lengths, log.visitors)
