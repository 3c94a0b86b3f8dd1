"""What a dataset holds, before any filter: the plain data behind the Data page."""

import numpy as np
import pandas as pd

from clickscape.pipeline.run import Run, stage
from clickscape.pipeline.sequences.url_clusters import url_clusters
from clickscape.pipeline.stages import whole_lexicon


def period(run: Run) -> tuple[pd.Timestamp, pd.Timestamp]:
    return pd.Timestamp(run.log.time.min(), unit="us"), pd.Timestamp(run.log.time.max(), unit="us")


def event_table(run: Run) -> pd.DataFrame:
    """text, type, events, name (the user's, or empty) and ignored, the commonest first."""
    table = run[whole_lexicon].actions[["text", "type", "events"]].sort_values("events", ascending=False, kind="stable")
    names = table["text"].map(dict(run.settings.renamed)).astype("str").fillna("")
    return table.assign(name=names, ignored=table["text"].isin(run.settings.ignored))


@stage(whole_lexicon, settings="url_clusters", step="Grouping URLs")
def template_table(run: Run) -> pd.DataFrame:
    """path (the template), name, urls (that it stands for), events, and cluster (the paper's, from 1)."""
    catalog, words = run.log.catalog, run[whole_lexicon]
    rows = pd.DataFrame({"url": catalog["url"], "events": np.bincount(run.log.code, minlength=len(catalog))})
    pages = rows.groupby(words.page_of).agg(url=("url", "first"), urls=("url", "nunique"), events=("events", "sum"))
    pages = pages.drop(index=-1, errors="ignore").sort_values("events", ascending=False, kind="stable")
    clusters = pd.factorize(url_clusters(pages["url"], run.settings.url_clusters))[0] + 1 if len(pages) else 0
    table = words.places.loc[pages.index, ["path", "name"]].join(pages[["urls", "events"]])
    return table.assign(cluster=clusters).reset_index(drop=True)
