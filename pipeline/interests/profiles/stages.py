"""Classifying the pages of a log and of histories, as stages."""

from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np
import pandas as pd

from clickscape.pipeline.behaviour.inputs import LogRun
from clickscape.pipeline.behaviour.stages import templates
from clickscape.pipeline.engine.stage import Input, stage
from clickscape.pipeline.ingest.log.events import EventLog
from clickscape.pipeline.ingest.pages.templates import Templates
from clickscape.pipeline.interests.ontology.store import Ontology
from clickscape.pipeline.interests.profiles.browsing import (
    Browsing,
    Correction,
    Pages,
    browsing_of_history,
    categorised,
    distinct_pages,
    taught_by,
)
from clickscape.pipeline.interests.profiles.site import assessed, pages_of_site, with_items
from clickscape.pipeline.interests.profiles.site_privacy import judged_site
from clickscape.pipeline.interests.profiles.store import KeptHistory


@dataclass(frozen=True, eq=False)
class SitePages:
    table: pd.DataFrame  # see `Browsing.pages`
    page_of: tuple[np.ndarray, ...]  # for each batch, (catalog,) the row of the page that each event views, or -1


@dataclass(frozen=True)
class Taxonomy:
    """What pages are classified by: an ontology as it now is, and users' corrections."""

    ontology: Ontology = field(repr=False)
    ontology_id: str
    corrections: tuple[Correction, ...]


taxonomy: Input[Taxonomy | None] = Input("taxonomy", None)
chosen_histories: Input[tuple[KeptHistory, ...]] = Input("histories", ())


@stage(taxonomy, templates, step="Classifying the site’s pages")
def site_pages(run: LogRun) -> SitePages:
    """The distinct pages of the whole log, classified and judged."""
    found = run.each_batch(partial(viewed_pages, run[templates]))
    every = pd.concat([pages.table for pages in found], ignore_index=True)
    table, row = distinct_pages(every["url"], every["title"])
    rows = np.split(row, np.cumsum([len(pages.table) for pages in found]))
    page_of = tuple(np.append(own, np.int32(-1))[pages.row] for pages, own in zip(found, rows, strict=False))
    ontology, corrections = _taxonomy(run).ontology, _taxonomy(run).corrections
    table = categorised(
        table, assessed(table, ontology.classifier(), taught_by(corrections), run.progress), corrections
    )
    return SitePages(judged_site(table, {each.category for each in corrections}), page_of)


@stage(taxonomy, chosen_histories, step="Classifying the history’s pages")
def histories(run: LogRun) -> tuple[Browsing, ...]:
    """The classified visits of each of the chosen histories."""
    found, by = [], _taxonomy(run)
    for kept in run[chosen_histories]:
        visits = kept.store.visits(kept.id)
        kept.store.note_cached(kept.id, run.key(histories))
        browsing = browsing_of_history(visits, by.ontology, by.corrections, run.progress)
        found.append(replace(browsing, harmless_only=False))  # the page calls `Profile.listed`, to count the others
    return tuple(found)


def _taxonomy(run: LogRun) -> Taxonomy:
    found = run[taxonomy]
    assert found, "a run must be given a taxonomy before it can classify"
    return found


def viewed_pages(rules: Templates, batch: EventLog) -> Pages:
    """The page that each row of the catalog views, or -1.

    In a log without page views every event counts as one, and in a log without URLs each item is a page.
    """
    catalog = rules.applied(batch).catalog
    if (catalog["url"] == "").all():
        catalog = catalog.assign(**dict.fromkeys(("url", "title", "page"), catalog["item"]))
    addressed = (catalog["url"] != "").to_numpy()
    views = addressed & (catalog["type"] == "url").to_numpy()
    views = views if views.any() else addressed
    pages = pages_of_site(catalog["url"][views], with_items(catalog, views), catalog["page"][views])
    page_of = np.full(len(catalog), -1, np.int32)
    page_of[views] = pages.row
    return Pages(pages.table, page_of)
