"""How well the planted oddities are ranked above ordinary visitors."""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd
from sklearn.metrics import average_precision_score

from benchmarks.bench import Bench
from benchmarks.markdown import spread
from benchmarks.personas import STOCK_MODELS
from clickscape.pipeline.behaviour.lexicon.build import build_lexicon
from clickscape.pipeline.behaviour.outliers.score import fit_norms, ranked
from clickscape.pipeline.ingest.read import read_events
from clickscape.sample_data import SITES
from clickscape.sample_data.oddities import LATER_ODDITIES


def measure(bench: Bench) -> dict[str, pd.DataFrame]:
    return {f"Outliers: {site}, {bench.visitors:,} visitors, average precision": _table(bench, site) for site in SITES}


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
    yield "Clickscape", ranked(fit_norms(log, build_lexicon(log))[1])["score"].set_axis(log.visitors)
    for option, model in STOCK_MODELS.items():
        visitors, _ = bench.stock(events, "--model", option, "--projection", "none")
        yield f"Stock pipeline, {model}", visitors.set_index("visitor")["outlier_score"]
    yield "Number of events", pd.Series(log.lengths, log.visitors)
