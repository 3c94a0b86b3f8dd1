"""How often each event and each page occurs in the whole log, before any filter."""

from functools import partial

import numpy as np
import pandas as pd

from clickscape.pipeline.behaviour.goals.stages import with_edits
from clickscape.pipeline.behaviour.inputs import LogRun, ignored_events, renamed_events
from clickscape.pipeline.behaviour.lexicon.build import Lexicon, extended
from clickscape.pipeline.behaviour.lexicon.edits import keyed_events
from clickscape.pipeline.behaviour.lexicon.tracker import are_trackers_own
from clickscape.pipeline.behaviour.sequences.keys import variant_rows, without_hosts
from clickscape.pipeline.behaviour.sequences.url_clusters import UrlClusters
from clickscape.pipeline.behaviour.stages import event_filter, templates, whole_lexicon
from clickscape.pipeline.engine.arrays import hashes
from clickscape.pipeline.engine.stage import stage
from clickscape.pipeline.errors import InputError
from clickscape.pipeline.ingest.log.events import EventLog
from clickscape.pipeline.ingest.pages.templates import Templates


@stage(templates, whole_lexicon, step="Counting events and pages")
def contents(run: LogRun) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The events (key, text, type, events) and the pages (template, path, name, events, urls), the commonest first."""
    events, pages, urls = map(
        pd.concat, zip(*run.each_batch(partial(_counted, run[templates], run[whole_lexicon])), strict=True)
    )
    pages = _summed(pages, "template").join(urls.groupby("template")["url"].nunique().rename("urls"))
    return _summed(events, "key").reset_index(), pages.reset_index()


@stage(contents, whole_lexicon, event_filter, renamed_events)
def edited_events(run: LogRun) -> pd.DataFrame:
    """The events of `contents` with the columns of `with_edits`, and whether each is a `tracker`'s own."""
    events = with_edits(run, run[contents][0])
    return events.assign(
        tracker=(events["type"] == "custom") & are_trackers_own(events["key"].str.removeprefix("custom:"))
    )


def listed_with(run: LogRun, event: str) -> tuple[list[str], list[str]]:
    """The keys in the row of the event with this key or text, and whatever else an edit to that row is kept under.

    The latter are its text, and the captions or bare paths that it had in data that has since been replaced.
    """
    events, variants = run[edited_events], run[whole_lexicon].variants
    own = events[events["row"].isin(events["row"][(events["key"] == event) | (events["text"] == event)])]
    if own.empty:
        raise InputError(f"This log has no such event: {event}")
    edited = pd.Series([*run[ignored_events], *dict(run[renamed_events])], dtype="str")
    rows = variant_rows(variants, edited)
    alike = np.isin(rows, variant_rows(variants, own["key"])) & (rows >= 0) | edited.isin(own["text"])
    alike |= edited.isin(without_hosts(own["key"])) & (rows < 0)
    return own["key"].tolist(), edited[alike & ~edited.isin(own["key"])].tolist()


@stage(contents, settings="url_clusters", step="Grouping URLs")
def template_table(run: LogRun) -> pd.DataFrame:
    """template, path (as it is shown), name, urls (that it stands for), events, and cluster (from 1)."""
    pages = run[contents][1]
    template, count = pages["template"], run.settings.url_clusters
    clusters = pd.factorize(UrlClusters.fit(template, count).of(template))[0] + 1 if len(pages) else 0
    return pages[["template", "path", "name", "urls", "events"]].assign(cluster=clusters)


def _counted(rules: Templates, whole: Lexicon, batch: EventLog) -> tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame]:
    """A batch's distinct events and pages with their numbers of events, and the hashes of each page's URLs."""
    batch = rules.applied(batch)
    words, traffic = extended(whole, batch), np.bincount(batch.code, minlength=len(batch.catalog))
    events, row = keyed_events(words, batch)
    counts = np.bincount(row, traffic, len(events)).astype(np.int64)
    rows = pd.DataFrame({"page": words.page_of, "url": batch.catalog["url"], "events": traffic}).query("page >= 0")
    pages = rows.groupby("page")[["events"]].sum().join(words.places[["template", "path", "name"]])
    distinct = rows.drop_duplicates("url")
    urls = pd.DataFrame(
        {"template": words.places["template"].array.take(distinct["page"]), "url": hashes(distinct["url"])}
    )
    return events.assign(events=counts), pages, urls


def _summed(table: pd.DataFrame, key: str) -> pd.DataFrame:
    how = dict.fromkeys(table.columns.drop(key), "first") | {"events": "sum"}
    return table.groupby(key, sort=False).agg(how).sort_values("events", ascending=False, kind="stable")
