"""An analysis as plain tables, and those tables as files."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from clickscape.pipeline.analysis.cluster_notes import named_clusters
from clickscape.pipeline.analysis.groups import cluster_groups, everyone_else
from clickscape.pipeline.analysis.portrait import Portrait
from clickscape.pipeline.behaviour import stages
from clickscape.pipeline.behaviour.explanations.stages import names
from clickscape.pipeline.behaviour.inputs import LogRun, excluded_visitors, known_labels
from clickscape.pipeline.behaviour.labels.prediction import label_columns, prediction
from clickscape.pipeline.behaviour.labels.quality import label_summary
from clickscape.pipeline.behaviour.outliers.stages import outliers
from clickscape.pipeline.export import to_csv, write_output
from clickscape.pipeline.privacy.quotes import unquoted
from clickscape.pipeline.wording import counted, percent

NEEDS = (stages.coordinates, stages.clusters, stages.stability, names, outliers, stages.permutation_test)
FILES = ("visitors.csv", "clusters.csv", "summary.json")
SET_ASIDE = -1


@dataclass(frozen=True, eq=False)
class Analysis:
    visitors: pd.DataFrame  # see visitor_table and, where labels were given, label_columns
    clusters: pd.DataFrame  # see cluster_table
    curves: pd.DataFrame  # see curve_table
    summary: dict[str, Any]

    @classmethod
    def of(cls, run: LogRun, label_remarks: Sequence[str] = ()) -> "Analysis":
        visitors, about = visitor_table(run), summary(run)
        if run[known_labels].visitors:
            visitors = visitors.join(label_columns(run))
            told = {"method": run.settings.label_method, "remarks": list(label_remarks)}
            about["labels"] = told | label_summary(run[prediction])
        return cls(visitors, cluster_table(run), curve_table(run), about)

    def write(self, folder: Path | str) -> None:
        """Write visitors.csv, clusters.csv and summary.json."""
        texts = to_csv(self.visitors), to_csv(self.clusters), json.dumps(self.summary, indent=2) + "\n"
        for name, text in zip(FILES, texts, strict=True):
            write_output(Path(folder, name), text)


def visitor_table(run: LogRun) -> pd.DataFrame:
    """A row for every visitor in the input, in the log's order. Those set aside have cluster -1 and no place."""
    about = pd.DataFrame({"visitor": run.log.visitors, "events": run.log.lengths})
    return tabled(run, about, run[outliers], run[stages.cohort].rows, run[stages.clusters], run[stages.coordinates])


def tabled(
    run: LogRun, about: pd.DataFrame, scores: pd.DataFrame, rows: np.ndarray, found: np.ndarray, dots: np.ndarray
) -> pd.DataFrame:
    """Of the visitors (visitor, events), those in `rows` have the clusters `found` and the places `dots`."""
    clusters, places = np.full(len(about), SET_ASIDE), np.full((len(about), 2), np.nan, np.float32)
    clusters[rows], places[rows] = found, dots
    return about.assign(
        cluster=clusters,
        cluster_name=pd.array([*named_clusters(run)["name"], "Set aside"], "str").take(clusters),
        outlier_score=scores["score"],
        outlier_reason=unquoted(scores["reason"]),
        x=places[:, 0],
        y=places[:, 1],
    )


def cluster_portraits(run: LogRun) -> list[Portrait]:
    return [Portrait(run, group, everyone_else(run, group)) for group in cluster_groups(run)]


def cluster_table(run: LogRun) -> pd.DataFrame:
    """A row for each cluster, the largest first. `share` is of those clustered, and `patterns` sets it apart."""
    portraits, named = cluster_portraits(run), named_clusters(run)
    sizes, typical = np.bincount(run[stages.clusters]), pd.DataFrame([portrait.habits for portrait in portraits])
    return pd.DataFrame(
        {
            "cluster": named.index,
            "cluster_name": named["name"],
            "visitors": sizes,
            "share": sizes / sizes.sum(),
            "patterns": ["; ".join(map(_in_words, portrait.patterns(3).itertuples())) for portrait in portraits],
            **{f"median_{name}": typical[name] for name in ("events", "sessions", "seconds", "pace")},
            "error_rate": typical["errors"],
            "rage_click_rate": typical["rage"],
            "silhouette": silhouette_table(run).groupby("cluster")["silhouette"].mean(),
            "stability": stabilities(run),
            "note": named["note"],
        }
    )


def stabilities(run: LogRun) -> np.ndarray:
    return run[stages.stability][run[stages.k] - 1, : run[stages.clusters].max() + 1]


def _in_words(pattern: Any) -> str:
    return f"{pattern.text} ({percent(pattern.here)} here, {percent(pattern.elsewhere)} elsewhere)"


def silhouette_table(run: LogRun) -> pd.DataFrame:
    """cluster, silhouette: a row for each visitor of a sample."""
    sweep = run[stages.sweep]
    values = sweep.silhouettes[run[stages.k] - 1]
    return pd.DataFrame({"cluster": run[stages.clusters][sweep.sampled], "silhouette": values})


def remarks(about: dict[str, Any]) -> list[str]:
    """What a reader of a summary must be told: what was skipped or set aside, and if the groups are not real."""
    found = [
        f"Skipped {counted(skip['rows'], 'row')}: {skip['reason']} (as in {skip['example']})."
        for skip in about["skipped"]
    ]
    if about["events_filtered"]:
        found.append(f"Filters leave out {counted(about['events_filtered'], 'event')}.")
    if brief := about["visitors_set_aside"] - about["visitors_excluded"]:
        found.append(f"Set aside {counted(brief, 'visitor')} with fewer than {counted(about['min_events'], 'event')}.")
    if about["visitors_excluded"]:
        found.append(f"Excluded {counted(about['visitors_excluded'], 'visitor')} from clustering, as asked.")
    if about["visitors_sampled"] < about["visitors"]:
        found.append(
            f"Every visitor is scored and placed. Norms, patterns and journeys come from a random "
            f"{about['visitors_sampled']:,} of them."
        )
    if not about["clear_groups"] and about["k"] > 1:
        found.append(
            "No clear groups: shuffled events cluster about as well, so these clusters only slice up one crowd."
        )
    return found


def curve_table(run: LogRun) -> pd.DataFrame:
    """k, sse, silhouette, for k from 2."""
    sweep = run[stages.sweep]
    table = pd.DataFrame(
        {"k": np.arange(len(sweep.errors)) + 1, "sse": sweep.errors, "silhouette": sweep.mean_silhouettes}
    )
    return table.iloc[1:].reset_index(drop=True)


def summary(run: LogRun) -> dict[str, Any]:
    log, skipped, cohort, sweep = run.log, run.log.skipped, run[stages.cohort], run[stages.sweep]
    return {
        "events_read": log.events,
        "events_skipped": int(skipped["rows"].sum()),
        "skipped": skipped.to_dict("records"),
        "events_filtered": log.events - int(run[stages.lengths].sum()),
        "visitors": len(log.visitors),
        "visitors_set_aside": len(log.visitors) - len(cohort.rows),
        "visitors_excluded": int(run.log.visitors.isin(run[excluded_visitors]).to_numpy().sum()),
        "visitors_sampled": run[stages.sampled],
        "min_events": cohort.min_events,
        "k": run[stages.k],
        "recommended_k": sweep.recommended,
        "elbow_k": sweep.elbow,
        "clear_groups": run[stages.permutation_test].clear_groups,
        "outliers": int(run[outliers]["odd"].sum()),
        **{
            name: getattr(run.settings, name)
            for name in ("model", "scheme", "algorithm", "projection", "outlier_score")
        },
    }
