"""Visits to classified pages: what every profile is made from."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from clickscape.pipeline.engine.arrays import on_distinct
from clickscape.pipeline.ingest.pages.templates import as_pattern
from clickscape.pipeline.ingest.pages.urls import ID, TRACKING
from clickscape.pipeline.interests.ontology.store import Ontology
from clickscape.pipeline.interests.profiles.sensitive import judged
from clickscape.pipeline.progress import Progress

VOTE_STEPS = 1024  # votes in steps of a power of two add up exactly, so a parent is never lighter than its children


class Correction(NamedTuple):
    """The category that a user has given a page."""

    url: str
    title: str
    category: str


@dataclass(frozen=True, eq=False)
class Browsing:
    """A table of distinct pages, and the visits to them."""

    pages: pd.DataFrame  # url, title, category, score, terms, and the bools corrected, sensitive and harmless
    page: np.ndarray  # (visits,) a row of `pages`
    time: np.ndarray  # (visits,) datetime64 in UTC, NaT where unknown
    harmless_only: bool = False  # whether `Profile.behind` itself leaves out the pages that may not be listed
    stands_for: np.ndarray | None = None  # (visits,) for how many each one counts, if the pages are a sample
    owner: np.ndarray | None = None  # (visits,) a number for whoever made each one, if they are a group's

    def where(self, keep: np.ndarray) -> "Browsing":
        stands_for, owner = (None if each is None else each[keep] for each in (self.stands_for, self.owner))
        return replace(self, page=self.page[keep], time=self.time[keep], stands_for=stands_for, owner=owner)


class Pages(NamedTuple):
    table: pd.DataFrame  # url, title
    row: np.ndarray  # for each of the URLs given


def distinct_pages(urls: pd.Series, titles: pd.Series) -> Pages:
    """A page is a URL without its anchor and tracking parameters. It goes by the first title that it was given."""
    row, distinct = pd.factorize(_plain(urls))
    first, titled = np.full(len(distinct), len(row)), np.flatnonzero(titles.fillna("") != "")
    np.minimum.at(first, row[titled], titled)
    title = pd.concat([titles.astype("str"), pd.Series([""], dtype="str")]).array.take(first)
    return Pages(pd.DataFrame({"url": pd.Series(distinct, dtype="str"), "title": title}), row.astype(np.int32))


def classified(
    pages: pd.DataFrame, read: pd.DataFrame, ontology: Ontology, corrections: Sequence[Correction]
) -> pd.DataFrame:
    """`pages` (url, title) with the other columns of `Browsing.pages`. `read` is what the classifier sees of them.

    Each is classified by itself, so that no answer depends on whose visits arrived at the same time.
    """
    found = ontology.classifier().assess(read, taught_by(corrections), apart=True)
    return judged(categorised(pages, found, corrections))


def categorised(pages: pd.DataFrame, found: pd.DataFrame, corrections: Sequence[Correction]) -> pd.DataFrame:
    """`pages` with the likely categories that `Classifier.assess` found, and with its best guesses, to be judged."""
    found = found.set_axis(pages.index)
    chosen = pages["url"].map({each.url: each.category for each in corrections}).astype("str")
    for each in (each for each in reversed(corrections) if ID in each.url):  # its values may since have become pages
        chosen = chosen.mask(chosen.isna() & pages["url"].str.fullmatch(as_pattern(each.url)), each.category)
    corrected = chosen.notna()
    return pages.assign(
        category=chosen.fillna(found["likely"]).astype("str"),
        guess=chosen.fillna(found["category"]).astype("str"),
        nearest=chosen.fillna(found["nearest"]).astype("str"),
        score=(found["score"].astype(float).mask(corrected, 1.0) * VOTE_STEPS).round() / VOTE_STEPS,
        terms=found["terms"].astype("str").mask(corrected, ""),
        corrected=corrected,
    )


def taught_by(corrections: Sequence[Correction]) -> pd.DataFrame | None:
    """The corrections as the table that the classifier learns from."""
    return pd.DataFrame(list(corrections), dtype="str") if corrections else None


def browsing_of_history(
    visits: pd.DataFrame, ontology: Ontology, corrections: Sequence[Correction], progress: Progress
) -> Browsing:
    """Classify one person's visits (url, title, time)."""
    pages = distinct_pages(visits["url"], visits["title"])
    time = pd.to_datetime(visits["time"], utc=True).dt.tz_localize(None).to_numpy("datetime64[us]")
    found = ontology.classifier().assess(pages.table, taught_by(corrections), progress=progress)
    table = judged(categorised(pages.table, found, corrections))
    return Browsing(table, pages.row, time, harmless_only=True)


def _plain(urls: pd.Series) -> pd.Series:
    marked = urls.str.contains("[?#&]").to_numpy(bool)
    if marked.any():
        urls = urls.copy()
        urls[marked] = on_distinct(urls[marked], _without_tracking).array
    return urls


def _without_tracking(urls: pd.Series) -> pd.Series:
    urls = urls.str.replace(r"(?s)#([^!/].*)?$", "", regex=True)  # a single-page app's route is no anchor
    urls = urls.str.replace(rf"(?i)([?&]){TRACKING}=[^&#]*", r"\1", regex=True)
    return urls.str.replace(r"([?&])&+", r"\1", regex=True).str.rstrip("?&")
