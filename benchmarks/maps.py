"""How many of each visitor's nearest neighbours the maps keep, beside openTSNE with its defaults."""

import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
from openTSNE import TSNE
from sklearn.neighbors import NearestNeighbors

from benchmarks.bench import Bench
from clickscape.dashboard.figures.visitor_map import MOST_DOTS
from clickscape.pipeline.analysis import Analysis, Need, open_log

NEIGHBOURS = 15
REAL_LOG = "events/ga4_store_2020.parquet"


def measure(bench: Bench) -> dict[str, pd.DataFrame]:
    logs = {"Simulated SaaS site": bench.simulated("saas", 0)[0]}
    logs |= {"Real shop": bench.data / REAL_LOG} if bench.data else {}
    rows = [(name, *row) for name, log in logs.items() for row in _maps_of(log, bench.scratch / "maps")]
    columns = ["Log", "Map", "Dots", "Neighbours kept", "Of openTSNE’s", "CPU seconds"]
    return {f"Share of the {NEIGHBOURS} nearest neighbours kept among the dots": pd.DataFrame(rows, columns=columns)}


def neighbours_kept(vectors: np.ndarray, coordinates: np.ndarray) -> float:
    """The mean share of a point's nearest neighbours among the vectors that are also its nearest on the map."""
    true, drawn = (
        NearestNeighbors(n_neighbors=NEIGHBOURS).fit(each).kneighbors(return_distance=False)
        for each in (vectors, coordinates)
    )
    return float((true[:, :, None] == drawn[:, None, :]).any(axis=2).mean())


def _maps_of(log: Path, workspace: Path) -> list[tuple[str, int, float, str, float]]:
    quick = open_log(log, workspace=workspace)
    vectors, clusters = quick.vectors, quick.map.clusters
    quick_seconds = _timed(lambda: quick.map.refinable)[1]
    refined = quick.having(refine_map=True)
    quick.work.do([Need.CLUSTERS])
    refined_seconds = _timed(lambda: refined.work.do([Need.CLUSTERS]))[1]
    drawn = vectors.loc[refined.map.dots(clusters, MOST_DOTS)["visitor"]]

    def positions(analysis: Analysis) -> np.ndarray:
        return analysis.visitors.set_index("visitor").loc[drawn.index, ["x", "y"]].to_numpy()

    maps = {
        "Quick": (positions(quick), quick_seconds),
        "Refined": (positions(refined), refined_seconds),
        "openTSNE": _timed(lambda: TSNE(random_state=0).fit(drawn.to_numpy())),
    }
    kept = {name: neighbours_kept(drawn.to_numpy(), np.asarray(layout)) for name, (layout, _) in maps.items()}
    return [(name, len(drawn), kept[name], f"{kept[name] / kept['openTSNE']:.0%}", maps[name][1]) for name in maps]


def _timed(work: Callable[[], object]) -> tuple[object, float]:
    start = time.process_time()
    return work(), time.process_time() - start
