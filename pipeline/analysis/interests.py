"""Whose profile it is, by a key that fits in a URL.

`everyone` is the whole log, `visitor:ID` one of its visitors, `history:ID` a kept history and `live:ID` a live
profile. Any other is a group's.
"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from clickscape.pipeline.analysis.groups import find_group
from clickscape.pipeline.analysis.visitors import row_of
from clickscape.pipeline.behaviour.inputs import LogRun
from clickscape.pipeline.behaviour.stages import cohort, event_filter, sample, sampled
from clickscape.pipeline.ingest.log.events import EventLog
from clickscape.pipeline.interests.profiles.browsing import Browsing
from clickscape.pipeline.interests.profiles.lens import Lens
from clickscape.pipeline.interests.profiles.profile import Profile
from clickscape.pipeline.interests.profiles.stages import chosen_histories, histories, site_pages, taxonomy

EVERYONE, VISITOR, HISTORY, LIVE = "everyone", "visitor:", "history:", "live:"


@dataclass(frozen=True, eq=False)
class Subject:
    key: str
    name: str
    source: str  # the history or the dataset that pruning applies to, or the key of a live profile
    profile: Profile
    sampled: bool = False  # whether some of its visitors are left out, for lying outside the sample

    @property
    def personal(self) -> bool:
        """Whether it is one person's own browsing, whose pages could tell who they are."""
        return self.key.startswith((HISTORY, LIVE))


def history_ids(*keys: str) -> list[str]:
    return [key.removeprefix(HISTORY) for key in keys if key.startswith(HISTORY)]


def live_ids(*keys: str) -> list[str]:
    return [key.removeprefix(LIVE) for key in keys if key.startswith(LIVE)]


def find_subject(run: LogRun, key: str, lens: Lens) -> Subject:
    """`run` comes from `for_profiles`. A part of the log has its lift over all the log's other visitors."""
    if key.startswith(LIVE):
        live, profile = workspace_of(run).live, key.removeprefix(LIVE)
        return Subject(key, live.people[profile].name, key, live.profile(profile, lens))
    store, rest, partial = workspace_of(run).profiles, None, False
    if key.startswith(HISTORY):
        source = key.removeprefix(HISTORY)
        name, own = store.history(source).name, run[histories][run[chosen_histories].index(store.history(source))]
    elif key == EVERYONE:
        source, name, own = run.dataset, "Everyone", _page_views(run, np.empty(0, int))[1]
        partial = run[sampled] < len(run.log.visitors)
    else:
        name, rows = _visitors(run, key)
        source, (own, rest) = run.dataset, _page_views(run, rows)
        partial = len(rows) > 1 and bool(rows.max() >= run[sampled])
    return Subject(key, name, source, Profile.of(own, replace(lens, pruned=store.pruned(source)), rest), partial)


def _visitors(run: LogRun, key: str) -> tuple[str, np.ndarray]:
    """A name, and rows of the log."""
    if key.startswith(VISITOR):
        visitor = key.removeprefix(VISITOR)
        return visitor, np.array([row_of(run, visitor)])
    group = find_group(run, key)
    return group.name, run[cohort].rows[group.members]


def _page_views(run: LogRun, rows: np.ndarray) -> tuple[Browsing, Browsing]:
    """Those of some visitors, and the others’, in the sample. A single visitor is looked up wherever they are."""
    log, site, count = run[sample], run[site_pages], run.log.batch_of(run[sampled])
    page_of, theirs = np.concatenate(site.page_of[:count]), np.isin(log.owner, rows, kind="table")
    own, rest = (_browsing(site.table, page_of, log, kept) for kept in (theirs, ~theirs))
    if len(rows) == 1 and (batch := run.log.batch_of(rows[0])) >= count:
        visit = run[event_filter](run.log.batches[batch].load().of(rows - run.log.starts[batch]))
        own = _browsing(site.table, site.page_of[batch], visit, True)
    return own, rest


def _browsing(pages: pd.DataFrame, page_of: np.ndarray, log: EventLog, kept: np.ndarray | bool) -> Browsing:
    page = page_of[log.code]
    return Browsing(pages, page, log.time.view("datetime64[us]")).where((page >= 0) & kept)


def workspace_of(run: LogRun) -> Any:
    return run.workspace


def for_profiles(run: LogRun, ids: Any = ()) -> LogRun:
    kept = tuple(run.workspace.profiles.history(each) for each in sorted(set(ids)))
    return run.given(taxonomy, run.workspace.taxonomy()).given(chosen_histories, kept)
