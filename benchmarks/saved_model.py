"""Whether a saved model gives the same visitors the same cluster when they come in another file."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.bench import Bench
from benchmarks.kinds import SHOP
from clickscape.pipeline import save_model
from clickscape.pipeline.analysis import open_log
from clickscape.pipeline.analysis.model_fit import model_summary
from clickscape.pipeline.behaviour import stages
from clickscape.pipeline.behaviour.inputs import LogRun
from clickscape.sample_data import simulate

FITTED_SHARE = 0.6  # of a log's visitors; the others come as new ones
FEW = 200  # visitors in the smallest file
OTHER_MODELS: tuple[dict[str, Any], ...] = (
    {"algorithm": "agglomerative"},
    {"model": "binary"},
    {"model": "FB-1-2/80", "scheme": "D"},
    {"model": "NN-80"},
)


def measure(bench: Bench) -> dict[str, pd.DataFrame]:
    logs = {"Simulator": (simulate(bench.visitors, seed=1).events, "vid")}
    if bench.data:
        logs["Real shop"] = pd.read_parquet(bench.data / SHOP), "user_pseudo_id"
        logs["onboarding (no URLs)"] = pd.read_csv(bench.data / "truth/onboarding.csv.gz"), "user_pseudo_id"
    rows = [
        {"Log": name} | agreement(events, column, bench.scratch / "kept.model", **options)
        for name, (events, column) in logs.items()
        for options in ({}, *OTHER_MODELS)
    ]
    return {"Clustered visitors who get the same cluster from the saved file": pd.DataFrame(rows)}


def agreement(events: pd.DataFrame, column: str, file: Path, **options: Any) -> dict[str, Any]:
    """One who is set aside in the other file, as a robot for instance, counts as a miss."""
    ids = pd.Series(events[column].unique()).sample(frac=1, random_state=0)
    fitted = ids.head(round(FITTED_SHARE * len(ids)))
    analysis = open_log(events[events[column].isin(fitted)], **options)
    own, model = _clusters(analysis._context.run), save_model(analysis, file)
    row = {"Model": " ".join(options.values()) or "default", "Clustered": f"{len(own):,}", "k": len(model.clusters)}
    row["File, MB"] = file.stat().st_size / 1e6
    for name, other in _other_files(events, column, fitted):
        context = open_log(other, use_model=file)._context
        same = own[own.index.isin(context.run.log.visitors)]
        row[name] = f"{np.mean(_clusters(context.run).reindex(same.index) == same):.1%}"
    about = model_summary(context)["saved_model"]
    return row | {"Misfits: own, with new": f"{about['usual_misfit_share']:.1%}, {about['misfit_share']:.1%}"}


def _other_files(events: pd.DataFrame, column: str, fitted: pd.Series) -> Iterator[tuple[str, pd.DataFrame]]:
    """The events of one visitor keep their order, which is all that tells apart those of one moment."""
    place = pd.Series(np.arange(len(fitted)), fitted)
    own = events[events[column].isin(fitted)]
    yield "Another order", own.sort_values(column, key=lambda ids: ids.map(place), kind="stable")
    yield "A fifth", own[own[column].isin(fitted.head(len(fitted) // 5))]
    yield f"{FEW} visitors", own[own[column].isin(fitted.tail(FEW))]
    yield "Half, with new ones", events[~events[column].isin(fitted.head(len(fitted) // 2))]


def _clusters(run: LogRun) -> pd.Series:
    return pd.Series(run[stages.clusters], run.log.visitors.iloc[run[stages.cohort].rows])
