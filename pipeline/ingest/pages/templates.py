"""URLs reduced to templates, so that one page has one name."""

import hashlib
import re
from dataclasses import dataclass, field, replace
from functools import cached_property, partial

import numpy as np
import pandas as pd

from clickscape.pipeline.engine.arrays import hashes, slices
from clickscape.pipeline.engine.memo import Memo
from clickscape.pipeline.engine.texts import Texts
from clickscape.pipeline.ingest.log.events import EventLog
from clickscape.pipeline.ingest.pages.error_pages import errors_at
from clickscape.pipeline.ingest.pages.languages import without_languages
from clickscape.pipeline.ingest.pages.long_tail import DEEPEST, folded
from clickscape.pipeline.ingest.pages.urls import ID, Values, is_among, split_up, with_routes

URLS_AT_ONCE = 2**16  # their parts take ten times their size, and small hash tables stay in the processor's cache
SPLIT = "split"
ITEM_NUMBER = r"^-?\d+$"  # in place of a URL
Edits = tuple[tuple[str, str], ...]  # templates, each with the one that it is merged into, or with SPLIT
_nothing = partial(pd.Index, [], "str")


@dataclass(frozen=True, eq=False)
class Templates:
    """What was learned of a site's URLs: see `learn_templates`. `Values` explains slots and keys.

    A value gives way to `:id` if it looks like an id or stands in one of the `id_slots`, unless it is one of `pages`.
    """

    apps: pd.Index = field(default_factory=_nothing)  # the documents whose fragments are pages
    languages: pd.Index = field(default_factory=_nothing)
    id_slots: pd.Index = field(default_factory=_nothing)
    pages: pd.Index = field(default_factory=_nothing)  # keys
    edits: Edits = ()  # the user's. A template that is merged into itself takes in all that it matches.
    common: pd.Index = field(default_factory=_nothing)  # the only templates, on a site of too many: see `long_tail`

    def of(self, urls: pd.Series) -> pd.Series:
        """`https://www.x.com/Team/42/?utm_source=a&tab=b` becomes `x.com/team/:id?tab=b`. An empty URL stays empty."""
        return Texts.of(urls).map(self._of_distinct).expand().set_axis(urls.index)

    def without_ids(self, values: Values) -> pd.Series:
        """The URLs put together again with `:id` for their ids, before any is folded, split or merged."""
        row, distinct = values.distinct
        in_id_slot = is_among(distinct["slot"], self.id_slots)[row]
        kept = is_among(distinct["key"], self.pages)[row]
        return values.spelled(values.text.where(kept, values.masked.where(~in_id_slot, ID)))

    def applied(self, log: EventLog) -> EventLog:
        """The log with the column `page` in its catalog: the template of the page that each event happens on.

        All error pages of one title are one page, whatever their addresses. Without a URL, an item stands as the page.
        """
        if "page" in log.catalog:
            return log
        page, title, derived = log.derived.fetch(self._digest, lambda: (*self._pages(log.catalog), Memo()))
        titles = title.expand() if title else log.catalog["title"]
        return replace(log, catalog=log.catalog.assign(page=page.expand(), title=titles), derived=derived)

    @cached_property
    def _digest(self) -> str:
        lists = self.apps, self.languages, self.id_slots, self.pages, self.common
        learned = b"|".join(hashes(each).tobytes() for each in lists)
        return hashlib.sha256(learned + repr(self.edits).encode()).hexdigest()

    def _pages(self, catalog: pd.DataFrame) -> tuple[Texts, Texts | None]:
        """Each event's page, and its title unless all stay as they are."""
        url, title, item = (Texts.of(catalog[name]) for name in ("url", "title", "item"))
        item = item.where(url.equals(""), url.map(lambda urls: urls.where(urls.str.contains(ITEM_NUMBER), "")))
        page, error = url.map(self._of_distinct), errors_at(title, url)
        if not (fine := error.equals("")).all():
            host = page.map(lambda pages: pages.str.replace(r"(?s)/.*", "", regex=True)).where(~fine).expand()
            page = page.where(fine, Texts.of(host + error.map(lambda errors: "/(" + _slugs(errors) + ")").expand()))
        if (plain := item.equals("")).all():
            return page.compact(), None
        page = page.where(plain, item.map(lambda items: self._merged("/" + _slugs(items))))
        return page.compact(), title.where(plain | ~title.equals(""), item)

    def _of_distinct(self, urls: pd.Series) -> pd.Series:
        some = (urls.iloc[rows].reset_index(drop=True) for rows in slices(max(len(urls), 1), URLS_AT_ONCE))
        return pd.concat(map(self._of_some, some), ignore_index=True)

    def _of_some(self, urls: pd.Series) -> pd.Series:
        values = Values.of(without_languages(with_routes(split_up(urls), self.apps), self.languages))
        pages = folded(self.without_ids(values), self.common)
        if split := [template for template, becomes in self.edits if becomes == SPLIT]:
            pages = pages.mask(pages.isin(split), values.spelled(values.text))
        return self._merged(pages).mask(urls.str.strip() == "", "")

    def _merged(self, pages: pd.Series) -> pd.Series:
        for template in (template for template, becomes in self.edits if template == becomes):
            pages = pages.mask(pages.str.fullmatch(as_pattern(template)), template)
        merges = {template: becomes for template, becomes in self.edits if becomes != SPLIT}
        return pages.map(merges).astype("str").fillna(pages) if merges else pages


def as_pattern(template: str) -> str:
    """A regular expression for the pages that a template would stand for, if all its `:id` were ids."""
    return re.escape(template).replace(ID, "[^/?&]+")


def stands_for_several(templates: pd.Index) -> np.ndarray:
    """Whether each template has an id in it, or was merged from several by a user."""
    return np.asarray(templates.str.contains(ID + r"|\{", regex=True))


def levels(template: str) -> list[str]:
    """The sections that hold a page, widest first, and then the page: `x.com/team`, `x.com/team/:id`."""
    path = template.partition("?")[0]
    host, *segments = path.split("/", DEEPEST)
    found = [f"{host}/{'/'.join(segments[:depth])}" for depth in range(1, len(segments) + 1)]
    return found if path == template else [*found, template]


def _slugs(names: pd.Series) -> pd.Series:
    return names.str.lower().str.replace(r"[\s/?]+", "+", regex=True)
