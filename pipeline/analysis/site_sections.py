"""The site's own sections, as paths such as `Top/Apparel/Hats`: a second tree to sum a profile in.

They are the lexicon's folders and pages, so they have the names that they have everywhere else, redacted or not.
"""

from collections.abc import Collection
from itertools import groupby

import numpy as np
import pandas as pd

from clickscape.pipeline.analysis import tables
from clickscape.pipeline.analysis.context import Context
from clickscape.pipeline.analysis.redaction.stages import disclosure
from clickscape.pipeline.behaviour.lexicon.places import usual
from clickscape.pipeline.behaviour.stages import lexicon, sample, sampled
from clickscape.pipeline.ingest.pages.templates import levels
from clickscape.pipeline.interests.classifier.classify import UNCLASSIFIED
from clickscape.pipeline.interests.profiles.stages import SitePages, site_pages
from clickscape.pipeline.interests.profiles.tree import path_of

ONE_SITE = 0.5  # of the page views; if no site has more, the log is of many sites, and each host is a section


def site_sections(context: Context, site: SitePages, personal: bool, sensitive: bool) -> pd.Series:
    """The section of each of the site's pages. A page that nobody in the sample has viewed has none.

    Beside one person, neither has a page that is not known to be harmless, unless `sensitive` topics are shown.
    """
    run, after = context.run, context.patterns if context.redaction else lexicon
    name = f"sections {personal} {run.key(site_pages)} {site.variant}"
    found = run.remembered(after, name, lambda: _sections(context, site, personal))
    return found.where(site.table["harmless"] | (sensitive or not personal), UNCLASSIFIED)


def _sections(context: Context, site: SitePages, personal: bool) -> pd.Series:
    run = context.run
    words = run[disclosure].personal if personal and context.redaction else context.lexicon
    log, viewed = run[sample], np.concatenate(site.page_of[: run.log.batch_of(run[sampled])])
    known = (viewed >= 0) & (words.page_of >= 0)
    views = np.bincount(log.code, minlength=len(log.catalog))[known] + 1e-6  # a filter may leave a row unused
    place = usual(viewed[known], words.page_of[known], views, 0)
    table = words.places[["template", "path", "name", "topic", "folder"]]
    places = context.shown(tables.PERSONAL_PLACES if personal else tables.PLACES, table)
    paths = section_paths(places, np.bincount(words.page_of[known], views, len(places)), words.site.wrappers)
    return place.map(paths).astype("str").reindex(site.table.index, fill_value=UNCLASSIFIED)


def section_paths(places: pd.DataFrame, views: np.ndarray, wrappers: Collection[str]) -> pd.Series:
    """For each page among a lexicon's `places`: its host if that is another site's, its folders, and its own name.

    `x.com/shop/apparel/hats` is `Top/Apparel/Hats` if /shop is one of the `wrappers`. A folder's front page is the
    folder itself. `views` has a number for each place.
    """
    hosts = places["template"].str.replace(r"(?s)/.*", "", regex=True)
    own, skipped = _own_hosts(pd.Series(views).groupby(hosts).sum()), {each.partition("/")[2] for each in wrappers}
    folders = places[places["folder"]].set_index("template")["topic"].to_dict()

    def path(template: str, address: str, name: str, topic: str) -> str:
        host, _, rest = template.partition("/")
        names = [] if host in own else [host]
        within = [level for level in levels(template) if level in folders and level.partition("/")[2] not in skipped]
        names += [folders[level] for level in within]
        if template not in within and (rest or host in own):
            names.append(topic if address in name else name)  # an address is a poor name for a wedge
        return path_of(name for name, _ in groupby(names))

    pages = places[~places["folder"]]
    return pd.Series(map(path, *(pages[each] for each in ("template", "path", "name", "topic"))), pages.index, "str")


def _own_hosts(views: pd.Series) -> set[str]:
    """The busiest host and the others of its domain, from the views of each host. None in a log of many sites."""
    busiest = "." + str(views.idxmax()) if len(views) else ""
    domains = (f".{host.removeprefix('www.')}" for host in views.index)
    domain = min((each for each in domains if busiest.endswith(each)), key=len, default=busiest)
    own = [host for host in views.index if not host or f".{host}".endswith(domain)]
    return set(own) if views[own].sum() > ONE_SITE * views.sum() else {""}
