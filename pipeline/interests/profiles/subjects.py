"""Whose profile it is, by a key that fits in a URL.

`everyone` is the whole log, `visitor:ID` one of its visitors, `history:ID` a kept history and `live:ID` a live
profile. Any other is a group's.
"""

from dataclasses import dataclass, replace

import numpy as np

from clickscape.pipeline.explanations.groups import find_group
from clickscape.pipeline.explanations.visitors import row_of
from clickscape.pipeline.interests.profiles.browsing import Browsing
from clickscape.pipeline.interests.profiles.lens import Lens
from clickscape.pipeline.interests.profiles.profile import Profile
from clickscape.pipeline.interests.profiles.stages import histories, site_pages, workspace_of
from clickscape.pipeline.run import Run
from clickscape.pipeline.stages import audience, events

EVERYONE, VISITOR, HISTORY, LIVE = "everyone", "visitor:", "history:", "live:"


@dataclass(frozen=True, eq=False)
class Subject:
    key: str
    name: str
    source: str  # the history or the dataset that pruning applies to, or the key of a live profile
    profile: Profile


def history_ids(*keys: str) -> list[str]:
    return [key.removeprefix(HISTORY) for key in keys if key.startswith(HISTORY)]


def live_ids(*keys: str) -> list[str]:
    return [key.removeprefix(LIVE) for key in keys if key.startswith(LIVE)]


def find_subject(run: Run, key: str, lens: Lens) -> Subject:
    """`run` comes from `for_profiles`. A part of the log has its lift over all the log's other visitors."""
    if key.startswith(LIVE):
        live, profile = workspace_of(run).live, key.removeprefix(LIVE)
        return Subject(key, live.people[profile].name, key, live.profile(profile, lens))
    store, rest = workspace_of(run).profiles, None
    if key.startswith(HISTORY):
        source = key.removeprefix(HISTORY)
        name, own = store.history(source).name, run[histories][run.settings.history_ids.index(source)]
    elif key == EVERYONE:
        source, name, own = run.dataset, "Everyone", _page_views(run)[0]
    else:
        (name, rows), (views, owner) = _visitors(run, key), _page_views(run)
        theirs = np.isin(owner, rows, kind="table")
        source, own, rest = run.dataset, views.where(theirs), views.where(~theirs)
    return Subject(key, name, source, Profile.of(own, replace(lens, pruned=store.pruned(source)), rest))


def _visitors(run: Run, key: str) -> tuple[str, np.ndarray]:
    """A name, and rows of the log."""
    if key.startswith(VISITOR):
        visitor = key.removeprefix(VISITOR)
        return visitor, np.array([row_of(run, visitor)])
    group = find_group(run, key)
    return group.name, run[audience].rows[group.members]


def _page_views(run: Run) -> tuple[Browsing, np.ndarray]:
    """All of the log's, and the visitor of each."""
    log, site = run[events], run[site_pages]
    page = site.page_of[log.code]
    return Browsing(site.table, page, log.time.view("datetime64[us]")).where(page >= 0), log.owner[page >= 0]
