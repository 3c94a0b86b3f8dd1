"""Classifying the pages of a log and of histories, as stages."""

import hashlib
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
from clickscape.pipeline.interests.profiles.page_sample import sample_weights
from clickscape.pipeline.interests.profiles.site import assessed, pages_of_site, with_items, without_site_name
from clickscape.pipeline.interests.profiles.site_privacy import judged_site
from clickscape.pipeline.interests.profiles.store import KeptHistory
from clickscape.pipeline.progress import Progress, silent

MOST_ON_DEMAND = 5000  # skipped pages that are classified while someone waits for a profile, in a quarter of a second
NEIGHBOURS = 500  # other pages that are read with them, to tell the site's name and subjects


@dataclass(frozen=True, eq=False)
class SitePages:
    """The tuples have an array for each batch, with an item for each row of its catalog."""

    table: pd.DataFrame  # see `Browsing.pages`
    page_of: tuple[np.ndarray, ...]  # the row of the page that each event views; -1 if it views none, or is skipped
    stands_for: tuple[np.ndarray, ...]  # 1, but among very many rare pages: see `sample_weights`
    variant: str = ""  # tells what `completed` gives from the stage's own result, in the keys of a cache

    def of_batches(self, batches: slice) -> tuple[np.ndarray, np.ndarray]:
        """`page_of` and `stands_for`, for the joined catalogs of some batches."""
        return np.concatenate(self.page_of[batches]), np.concatenate(self.stands_for[batches])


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
    """The distinct pages of the whole log, classified and judged. Of very many rare pages, only a sample."""
    found, stands_for = zip(*run.each_batch(partial(_sampled_pages, run[templates])), strict=True)
    every = pd.concat([pages.table for pages in found], ignore_index=True)
    table, row = distinct_pages(every["url"], every["title"])
    rows = np.split(row, np.cumsum([len(pages.table) for pages in found]))
    page_of = tuple(np.append(own, np.int32(-1))[pages.row] for pages, own in zip(found, rows, strict=False))
    return SitePages(_judged(table, _taxonomy(run), run.progress), page_of, stands_for)


def completed(run: LogRun, batches: slice, catalog: pd.DataFrame, codes: np.ndarray) -> SitePages | None:
    """`site_pages` with the skipped pages that some events view, unless there are none or too many.

    `catalog` is that of the `batches`, with its templates, and `codes` are rows of it. Every page that these events
    view then stands for itself alone.
    """
    site = run[site_pages]
    page_of, stands_for = site.of_batches(batches)
    inexact = pd.unique(codes[stands_for[codes] != 1])
    if not 0 < len(inexact) <= MOST_ON_DEMAND:
        return None
    variant = hashlib.sha256(repr(batches).encode() + inexact.tobytes()).hexdigest()

    def make() -> SitePages:
        skipped, known = inexact[page_of[inexact] < 0], np.flatnonzero(page_of >= 0)
        few = _addressed(catalog.iloc[np.append(skipped, known[:: len(known) // NEIGHBOURS + 1])])
        pages = pages_of_site(few["url"], with_items(few, np.ones(len(few), bool)), few["page"])
        used, row = np.unique(pages.row[: len(skipped)], return_inverse=True)
        added = _judged(without_site_name(pages.table), _taxonomy(run), silent).iloc[used]
        page_of[skipped], stands_for[inexact] = len(site.table) + row, 1
        ends = np.cumsum([len(each) for each in site.page_of[batches]])[:-1]
        pages_of, weights = list(site.page_of), list(site.stands_for)
        pages_of[batches], weights[batches] = np.split(page_of, ends), np.split(stands_for, ends)
        return SitePages(pd.concat([site.table, added], ignore_index=True), tuple(pages_of), tuple(weights), variant)

    return run.remembered(site_pages, variant, make)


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


def _judged(pages: pd.DataFrame, by: Taxonomy, progress: Progress) -> pd.DataFrame:
    """A site's pages (url, title) as `Browsing.pages`."""
    found = assessed(pages, by.ontology.classifier(), taught_by(by.corrections), progress)
    return judged_site(categorised(pages, found, by.corrections))


def _sampled_pages(rules: Templates, batch: EventLog) -> tuple[Pages, np.ndarray]:
    """As `viewed_pages`, without those that are skipped. Also for how many pages each row of the catalog stands."""
    table, row = viewed_pages(rules, batch)
    views, template = row >= 0, np.zeros(len(table), int)
    template[row[views]] = pd.factorize(rules.applied(batch).catalog["page"])[0][views]
    weights = sample_weights(np.bincount(row[batch.code] + 1, minlength=len(table) + 1)[1:], template)
    kept = weights > 0
    renumbered = np.append(np.where(kept, kept.cumsum() - 1, -1), -1).astype(np.int32)
    return Pages(without_site_name(table[kept]), renumbered[row]), np.append(weights, np.float32(1))[row]


def viewed_pages(rules: Templates, batch: EventLog) -> Pages:
    """The page that each row of the catalog views, or -1.

    In a log without page views every event counts as one, and in a log without URLs each item is a page.
    """
    catalog = _addressed(rules.applied(batch).catalog)
    views = (catalog["url"] != "").to_numpy()
    typed = views & (catalog["type"] == "url").to_numpy()
    views = typed if typed.any() else views
    pages = pages_of_site(catalog["url"][views], with_items(catalog, views), catalog["page"][views])
    page_of = np.full(len(catalog), -1, np.int32)
    page_of[views] = pages.row
    return Pages(pages.table, page_of)


def _addressed(catalog: pd.DataFrame) -> pd.DataFrame:
    """A catalog in which the items stand as the pages, if it has no URL."""
    has_urls = (catalog["url"] != "").any()
    return catalog if has_urls else catalog.assign(**dict.fromkeys(("url", "title", "page"), catalog["item"]))
