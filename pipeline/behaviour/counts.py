"""How often each event and each page occurs in the whole log, before any filter."""

from functools import partial

import numpy as np
import pandas as pd

from clickscape.pipeline.behaviour.inputs import LogRun
from clickscape.pipeline.behaviour.lexicon.build import Lexicon, extended
from clickscape.pipeline.behaviour.sequences.url_clusters import UrlClusters
from clickscape.pipeline.behaviour.stages import whole_lexicon
from clickscape.pipeline.engine.arrays import hashes
from clickscape.pipeline.engine.stage import stage
from clickscape.pipeline.ingest.log.events import EventLog


@stage(whole_lexicon, step="Counting events and pages")
def contents(run: LogRun) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The events (text, type, events) and the pages (url, path, name, events, urls), the commonest first."""
    actions, pages, urls = map(pd.concat, zip(*run.each_batch(partial(_counted, run[whole_lexicon])), strict=True))
    pages = _summed(pages, "template").join(urls.groupby("template")["url"].nunique().rename("urls"))
    return _summed(actions, "text").reset_index(), pages.reset_index(drop=True)


@stage(contents, settings="url_clusters", step="Grouping URLs")
def template_table(run: LogRun) -> pd.DataFrame:
    """path (the template), name, urls (that it stands for), events, and cluster (the paper's, from 1)."""
    pages = run[contents][1]
    url, count = pages["url"], run.settings.url_clusters
    clusters = pd.factorize(UrlClusters.fit(url, count).of(url))[0] + 1 if len(pages) else 0
    return pages[["path", "name", "urls", "events"]].assign(cluster=clusters)


def _counted(whole: Lexicon, batch: EventLog) -> tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame]:
    """A batch's actions and pages with their numbers of events, and the hashes of each page's URLs."""
    words, traffic = extended(whole, batch), np.bincount(batch.code, minlength=len(batch.catalog))
    counts = np.bincount(words.action_of, traffic, len(words.actions)).astype(np.int64)
    rows = pd.DataFrame({"page": words.page_of, "url": batch.catalog["url"], "events": traffic}).query("page >= 0")
    pages = rows.groupby("page").agg({"url": "first", "events": "sum"}).join(words.places[["template", "path", "name"]])
    distinct = rows.drop_duplicates("url")
    urls = pd.DataFrame(
        {"template": words.places["template"].array.take(distinct["page"]), "url": hashes(distinct["url"])}
    )
    return words.actions[["text", "type"]].assign(events=counts), pages, urls


def _summed(table: pd.DataFrame, key: str) -> pd.DataFrame:
    how = dict.fromkeys(table.columns.drop(key), "first") | {"events": "sum"}
    return table.groupby(key, sort=False).agg(how).sort_values("events", ascending=False, kind="stable")
