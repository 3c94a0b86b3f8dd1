"""Interest profiles, each known by a key that fits in a URL.

`everyone` is the whole log, `visitor:ID` one of its visitors, `history:ID` a kept history and `live:ID` a live
profile. Any other key is a group's.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np
import pandas as pd

from clickscape.pipeline.analysis import tables
from clickscape.pipeline.analysis.context import Context
from clickscape.pipeline.analysis.groups import find_group
from clickscape.pipeline.analysis.portrait import Portrait
from clickscape.pipeline.analysis.redaction.vocabulary import hidden_site_pages
from clickscape.pipeline.analysis.site_sections import site_sections
from clickscape.pipeline.analysis.summary import filters_of
from clickscape.pipeline.behaviour.stages import event_filter, robots, sample, sampled
from clickscape.pipeline.errors import InputError
from clickscape.pipeline.ingest.log.events import EventLog
from clickscape.pipeline.interests.classifier.classify import UNCLASSIFIED
from clickscape.pipeline.interests.profiles.branches import is_sensitive
from clickscape.pipeline.interests.profiles.browsing import Browsing, Correction
from clickscape.pipeline.interests.profiles.contrast import NOTABLE_LIFT, NOTABLE_SHARE, Outline
from clickscape.pipeline.interests.profiles.export import to_json
from clickscape.pipeline.interests.profiles.profile import Profile
from clickscape.pipeline.interests.profiles.stages import SitePages, chosen_histories, completed, histories, site_pages
from clickscape.pipeline.interests.profiles.tree import ROOT, lineage, name_of, parent_of, trail_of, within
from clickscape.pipeline.privacy.aliases import aliases_of
from clickscape.pipeline.privacy.redactor import HIDDEN
from clickscape.pipeline.settings import SHORT_TERM_DAYS, Lens
from clickscape.pipeline.wording import counted
from clickscape.pipeline.workspace.folder import dataset_id

__all__ = [
    "EVERYONE", "HISTORY", "LIVE", "NOTABLE_LIFT", "NOTABLE_SHARE", "ROOT", "UNCLASSIFIED", "VISITOR", "Correction",
    "Outline", "Profile", "Subject", "is_sensitive", "lineage", "live_ids", "name_of", "parent_of", "to_json",
    "trail_of", "within",
]  # fmt: skip
EVERYONE, VISITOR, HISTORY, LIVE = "everyone", "visitor:", "history:", "live:"


@dataclass(frozen=True, eq=False)
class Subject:
    """Someone, or some group, and their profile."""

    key: str
    name: str
    source: str  # the history or the dataset that pruning applies to, or the key of a live profile
    profile: Profile
    sampled: bool = False  # whether some of its visitors are left out, for lying outside the sample
    mostly_hidden: bool = False  # whether it is a group that hidden pages set apart, which its profile leaves out
    remark: str = ""  # how the group differs from the one that was asked for
    outline: Outline = field(default_factory=Outline)  # its site's; a history or a live profile opens on the root
    log_filters: tuple[str, ...] = ()  # which of the log's events count, in sentences
    _sections: Callable[[], pd.Series] | None = field(default=None, repr=False)  # see `site_sections`

    @property
    def of_log(self) -> bool:
        return self._sections is not None

    def by_section(self) -> "Subject":
        """The same visits in the site's own sections, in place of the ontology's topics."""
        if self._sections is None:
            raise InputError("Only the visitors of a log have sections: a browser’s history spans many sites.")
        profile = self.profile.in_sections(self._sections())
        return replace(self, profile=profile, outline=profile.outline())

    @property
    def filters(self) -> list[str]:
        """What leaves visits out of the profile, in sentences. Hiding sensitive topics is not among them."""
        lens, pruned = self.profile.lens, ", ".join(map(trail_of, self.profile.pruned))
        days = [f"{word} {day.day} {day:%b %Y}" for word, day in (("from", lens.since), ("to", lens.until)) if day]
        found = [
            *self.log_filters,
            f"Only visits {' '.join(days) if lens.since else 'up ' + days[0]}." if days else "",
            f"Only the {SHORT_TERM_DAYS} days up to the newest visit." if lens.period == "short" else "",
            f"Pruned from {self.reach}: {pruned}." if pruned else "",
        ]
        return [each for each in found if each]

    @property
    def reach(self) -> str:
        """Whose profile a pruning changes."""
        return "every profile of this dataset" if self.of_log else f"the profile of {self.name}"

    @property
    def is_one_person(self) -> bool:
        return self.key.startswith((VISITOR, HISTORY, LIVE))

    def listed(self, pages: pd.DataFrame) -> tuple[pd.DataFrame, int]:
        """Those of some of the profile's pages that may be named, and how many others there are."""
        named = pages[pages["url"] != HIDDEN].replace({"title": {HIDDEN: ""}, "terms": {HIDDEN: ""}})
        named = self.profile.listed(named)[0] if self.is_one_person else named
        return named, len(pages) - len(named)


def history_ids(*keys: str) -> list[str]:
    return [key.removeprefix(HISTORY) for key in keys if key.startswith(HISTORY)]


def live_ids(*keys: str) -> list[str]:
    return [key.removeprefix(LIVE) for key in keys if key.startswith(LIVE)]


def find_subject(context: Context, key: str, lens: Lens) -> Subject:
    """A part of the log has its lift over the log's other visitors. Robots are not among those, nor among everyone."""
    if context.redaction:
        lens = replace(lens, sensitive=context.redaction.sensitive)
    if not key.startswith((HISTORY, LIVE)):
        return _of_log(context, key, lens)
    run, workspace = context.run, context.needed_workspace()
    if key.startswith(LIVE):
        source, person = key, key.removeprefix(LIVE)
        name, profile = workspace.live.people[person].name, workspace.live.profile(person, lens)
    else:
        kept = workspace.profiles.history(source := key.removeprefix(HISTORY))
        browsing = run[histories][run[chosen_histories].index(kept)]
        name, profile = kept.name, Profile.of(browsing, replace(lens, pruned=workspace.profiles.pruned(source)))
    if context.redaction:
        name = aliases_of(pd.Series([key], dtype="str"), workspace.alias_key).item()
    pages = context.shown(tables.PERSONAL_PAGES, profile.browsing.pages)
    return Subject(key, name, source, replace(profile, browsing=replace(profile.browsing, pages=pages)))


def _of_log(context: Context, key: str, lens: Lens) -> Subject:
    run, source = context.run, context.run[dataset_id]
    lens = replace(lens, pruned=context.needed_workspace().profiles.pruned(source))
    if key == EVERYONE:
        name, rows, hidden, remark = "Everyone", np.empty(0, int), False, ""
    elif key.startswith(VISITOR):
        name, hidden, remark = key.removeprefix(VISITOR), False, ""
        rows = np.array([context.row_of(name)])
    else:
        group = find_group(context, key)
        name, rows, hidden = group.name, group.rows, Portrait(context, group, group.everyone_else()).mostly_hidden
        key, remark = group.key if context.redaction else key, group.remark
    site, own, rest = _page_views(context, rows)
    if key == EVERYONE:
        profile, beyond_sample = Profile.of(rest, lens), run[sampled] < len(run.log.visitors)
    else:
        profile, beyond_sample = Profile.of(own, lens, rest), len(rows) > 1 and bool(rows.max() >= run[sampled])
    filters = tuple(filters_of(context))
    if run.settings.before:
        filters += ("Only what visitors did before the funnel.",)
    if key == EVERYONE and (automated := int(run[robots].sum())):
        filters += (f"Left out: {counted(automated, 'automated visitor')}.",)
    sections = partial(site_sections, context, site, len(rows) == 1, lens.sensitive)
    return Subject(key, name, source, profile, beyond_sample, hidden, remark, profile.outline(), filters, sections)


def _shown_pages(context: Context, site: SitePages, personal: bool) -> pd.DataFrame:
    """The site's classified pages, as they may be shown."""

    def make() -> pd.DataFrame:
        return context.shown(tables.PERSONAL_PAGES if personal else tables.PAGES, site.table)

    name = f"site {personal} {site.variant}"
    return context.run.remembered(context.patterns, name, make) if context.redaction else make()


def _page_views(context: Context, rows: np.ndarray) -> tuple[SitePages, Browsing, Browsing]:
    """The pages, and the views of some visitors and of all other people, in the sample.

    One visitor is looked up wherever they are. If they have viewed few of the skipped pages, those are classified now.
    """
    run = context.run
    log, in_sample = run[sample], slice(run.log.batch_of(run[sampled]))
    theirs = np.isin(log.owner, rows, kind="table")
    events, batches, kept = log, in_sample, theirs
    if len(rows) == 1 and (batch := run.log.batch_of(rows[0])) >= in_sample.stop:
        events = run[event_filter](run.log.batches[batch].load().of(rows - run.log.starts[batch]))
        batches, kept = slice(batch, batch + 1), np.ones(len(events.code), bool)
    site = completed(run, batches, events.catalog, events.code[kept]) or run[site_pages]
    pages = _shown_pages(context, site, personal=len(rows) == 1)
    counts = np.append(~hidden_site_pages(run, site) if context.redaction else np.ones(len(pages), bool), False)

    def browsing(page_of: np.ndarray, stands_for: np.ndarray, events: EventLog, kept: np.ndarray) -> Browsing:
        at = np.flatnonzero(counts[page_of][events.code] & kept)
        code, time = events.code[at], events.time[at].view("datetime64[us]")
        owner = events.owner[at] if len(rows) > 1 else None
        return Browsing(pages, page_of[code], time, stands_for=stands_for[code], owner=owner)

    rest = browsing(*run[site_pages].of_batches(in_sample), log, ~theirs & ~run[robots][log.owner])
    return site, browsing(*site.of_batches(batches), events, kept), rest
