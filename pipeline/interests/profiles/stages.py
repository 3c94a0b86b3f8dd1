"""Classifying the pages of a log and of histories, as stages."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from clickscape.pipeline.engine.run import Run, stage
from clickscape.pipeline.ingest.log.events import EventLog
from clickscape.pipeline.interests.profiles.browsing import (
    Browsing,
    Pages,
    browsing_of_history,
    classified,
    distinct_pages,
)
from clickscape.pipeline.interests.profiles.context import in_context
from clickscape.pipeline.interests.profiles.site import pages_of_site, topical

if TYPE_CHECKING:
    from clickscape.pipeline.workspace.folder import Workspace


@dataclass(frozen=True, eq=False)
class SitePages:
    table: pd.DataFrame  # see `Browsing.pages`
    page_of: tuple[np.ndarray, ...]  # for each batch, (catalog,) the row of the page that each event views, or -1


def workspace_of(run: Run) -> "Workspace":
    assert run.workspace, "the ontology and the corrections live in a workspace"
    return run.workspace


def for_profiles(run: Run, histories: Iterable[str] = ()) -> Run:
    """The run whose results follow the ontology and the corrections as they are now."""
    workspace = workspace_of(run)
    return run.having(
        ontology_id=workspace.ontology.about.id,
        corrections=workspace.profiles.corrections(),
        history_ids=tuple(sorted(set(histories))),
    )


@stage(settings="ontology_id corrections", step="Classifying the site’s pages")
def site_pages(run: Run) -> SitePages:
    found = run.each_batch(_viewed_pages)
    every = pd.concat([pages.table for pages in found], ignore_index=True)
    table, row = distinct_pages(every["url"], every["title"])
    rows = np.split(row, np.cumsum([len(pages.table) for pages in found]))
    page_of = tuple(np.append(own, np.int32(-1))[pages.row] for pages, own in zip(found, rows, strict=False))
    ontology, corrections = workspace_of(run).ontology, run.settings.corrections
    table = classified(table, topical(table), ontology, corrections, run.progress)
    return SitePages(in_context(table, {each.category for each in corrections}), page_of)


@stage(settings="ontology_id corrections history_ids", step="Classifying the history’s pages")
def histories(run: Run) -> tuple[Browsing, ...]:
    """In the order of `history_ids`."""
    workspace, found = workspace_of(run), []
    for source in run.settings.history_ids:
        visits = workspace.profiles.visits(source)
        workspace.profiles.note_cached(source, run.key(histories))
        found.append(browsing_of_history(visits, workspace.ontology, run.settings.corrections, run.progress))
    return tuple(found)


def _viewed_pages(batch: EventLog) -> Pages:
    """For each row of the catalog. In a log that records no page view, every event counts as a view of its page."""
    catalog = batch.catalog
    addressed = (catalog["url"] != "").to_numpy()
    views = addressed & (catalog["type"] == "url").to_numpy()
    views = views if views.any() else addressed
    pages, page_of = pages_of_site(catalog["url"][views], catalog["title"][views]), np.full(len(catalog), -1, np.int32)
    page_of[views] = pages.row
    return Pages(pages.table, page_of)
