"""An analysis as plain tables, and those tables as files."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from clickscape.pipeline import stages
from clickscape.pipeline.errors import InputError
from clickscape.pipeline.run import Run
from clickscape.pipeline.spreadsheet import to_csv

NEEDS = (stages.places, stages.sweep)
SET_ASIDE = -1


@dataclass(frozen=True, eq=False)
class Analysis:
    visitors: pd.DataFrame  # see visitor_table
    clusters: pd.DataFrame  # see cluster_table
    curves: pd.DataFrame  # see curve_table
    summary: dict[str, Any]

    @classmethod
    def of(cls, run: Run) -> "Analysis":
        return cls(visitor_table(run), cluster_table(run), curve_table(run), summary(run))

    def write(self, folder: Path | str) -> None:
        """Write visitors.csv, clusters.csv and summary.json."""
        files = {
            "visitors.csv": to_csv(self.visitors),
            "clusters.csv": to_csv(self.clusters),
            "summary.json": json.dumps(self.summary, indent=2) + "\n",
        }
        try:
            Path(folder).mkdir(parents=True, exist_ok=True)
            for name, text in files.items():
                Path(folder, name).write_text(text, encoding="utf-8", newline="")
        except OSError as error:
            raise InputError(f"{error.filename or folder} cannot be written: {error.strerror}.") from error


def visitor_table(run: Run) -> pd.DataFrame:
    """A row for every visitor in the input, in the log's order. Those set aside have cluster -1 and no place."""
    clusters, places = run[stages.clusters], run[stages.places]
    table = pd.DataFrame(
        {
            "cluster": clusters,
            "cluster_name": cluster_table(run)["cluster_name"].to_numpy()[clusters],
            "outlier_score": run[stages.distances],
            "outlier_reason": "",
            "x": places[:, 0],
            "y": places[:, 1],
        },
        run[stages.audience].rows,
    ).reindex(run.log.visitors.index)
    table = table.fillna({"cluster": SET_ASIDE, "cluster_name": "Set aside", "outlier_reason": ""})
    return pd.DataFrame({"visitor": run.log.visitors, "events": run.log.lengths}).join(table.astype({"cluster": int}))


def cluster_table(run: Run) -> pd.DataFrame:
    """cluster, cluster_name, visitors, share (of those clustered), median_events, silhouette."""
    clusters = run[stages.clusters]
    lengths = pd.Series(run[stages.events].lengths[run[stages.audience].rows]).groupby(clusters)
    sizes = lengths.size()
    return pd.DataFrame(
        {
            "cluster": sizes.index,
            "cluster_name": [f"Cluster {number}" for number in sizes.index],
            "visitors": sizes,
            "share": sizes / len(clusters),
            "median_events": lengths.median(),
            "silhouette": silhouette_table(run).groupby("cluster")["silhouette"].mean(),
        }
    )


def silhouette_table(run: Run) -> pd.DataFrame:
    """cluster, silhouette: a row for each visitor of a sample."""
    sweep = run[stages.sweep]
    values = sweep.silhouettes[run[stages.k] - 1]
    return pd.DataFrame({"cluster": run[stages.clusters][sweep.sampled], "silhouette": values})


def curve_table(run: Run) -> pd.DataFrame:
    """k, sse, silhouette, for k from 2."""
    sweep = run[stages.sweep]
    table = pd.DataFrame(
        {"k": np.arange(len(sweep.errors)) + 1, "sse": sweep.errors, "silhouette": sweep.mean_silhouettes}
    )
    return table.iloc[1:].reset_index(drop=True)


def summary(run: Run) -> dict[str, Any]:
    log, skipped, audience, sweep = run.log, run.reading.skipped, run[stages.audience], run[stages.sweep]
    return {
        "events_read": len(log.code),
        "events_skipped": int(skipped["rows"].sum()),
        "skipped": skipped.to_dict("records"),
        "visitors": len(log.visitors),
        "visitors_set_aside": len(log.visitors) - len(audience.rows),
        "min_events": audience.min_events,
        "k": run[stages.k],
        "recommended_k": sweep.recommended,
        "elbow_k": sweep.elbow,
        **{name: getattr(run.settings, name) for name in ("model", "scheme", "algorithm", "projection")},
    }
