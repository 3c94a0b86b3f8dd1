"""The pages of a site: without its name, and with the machinery that every site has set apart."""

import numpy as np
import pandas as pd

from clickscape.pipeline.engine.arrays import on_distinct
from clickscape.pipeline.interests.classifier import tools
from clickscape.pipeline.interests.classifier.classify import UNCLASSIFIED, Classifier
from clickscape.pipeline.interests.classifier.sites import site_name, without_part
from clickscape.pipeline.interests.profiles.browsing import Pages, distinct_pages
from clickscape.pipeline.interests.profiles.words import split_urls
from clickscape.pipeline.progress import Progress

SHARED = 0.1  # a host on more of the pages than this is the site's own
WRAPPER = 0.5  # a folder has to hold more, as a site's main topic may well name one
FEWEST = 3  # any two pages can have something in common
FOLDER = r"^(/[^/]+)/"
# These are a site's busiest pages, and would make its visitors keen on Home Improvement and Accounting.
MACHINERY = {
    tools.CART: "basket|cart|checkout",
    tools.SIGN_IN_PAGE: "log-?in|register|sign-?(?:in|up)",
    tools.SEARCH: "search",
    tools.ACCOUNT: "accounts?|billing|profile|settings",
    tools.HELP: "help|privacy|support|terms",
    tools.ABOUT: "about|contact|enterprise|features|pricing|team",
    tools.APP: "admin|dashboards?|onboarding|reports|welcome",
}
BELOW = r"(?:[/.?][^-]*(?:-[^-]*){0,2})?"  # a longer name below one of these is an article's
FRONT_PATH, FRONT_TITLE = r"/?(?:\?.*)?", r"(?i)^home$"
MACHINERY_PATHS = rf"(?i){FRONT_PATH}|/(?:{'|'.join(MACHINERY.values())}){BELOW}"
MACHINERY_TITLES = rf"{FRONT_TITLE}|shopping cart|checkout|my account|payment method|search results|page unavailable"


def pages_of_site(urls: pd.Series, titles: pd.Series, template: pd.Series) -> Pages:
    """URLs with one template are one page, unless their titles differ too."""
    slot, title = pd.factorize(template)[0], pd.factorize(titles.mask(titles == ""))[0]
    some_title = np.full(len(slot), -1)
    np.maximum.at(some_title, slot, title)
    alike = np.bincount(slot, (title >= 0) & (title != some_title[slot]))[slot] == 0
    return distinct_pages(template.where(alike, urls), titles)


def without_site_name(pages: pd.DataFrame) -> pd.DataFrame:
    """A site's pages (url, title) without the part that opens or ends many of their titles."""
    return pages.assign(title=on_distinct(pages["title"], _own_parts))


def with_items(events: pd.DataFrame, views: np.ndarray) -> pd.Series:
    """The title of each of the `views` among events (url, title, item), led by the item that its page is about.

    That is the view's own item, or else the only one that any event on its URL names.
    """
    if not (has_item := events["item"] != "").any():
        return events["title"][views]
    named = events[has_item].groupby("url")["item"]
    viewed = events[views]
    only = viewed["url"].map(named.first()[named.nunique() == 1]).astype("str").fillna("")
    items = viewed["item"].where(viewed["item"] != "", only)
    titles, worded = viewed["title"].copy(), items.str.contains(r"(?:^|\s)\pL{3,}(?:\s|$)")  # and not a bare id
    titles[worded] = [
        title if item.lower() in title.lower() else f"{item} | {title}".removesuffix(" | ")
        for item, title in zip(items[worded].tolist(), titles[worded].tolist(), strict=True)
    ]
    return titles


def assessed(
    pages: pd.DataFrame, classifier: Classifier, taught: pd.DataFrame | None, progress: Progress
) -> pd.DataFrame:
    """What `Classifier.assess` finds for a log's pages (url, title), with the site's machinery among the tools."""
    own = on_own_site(pages["url"])
    paths = _readable(pages, own)
    if taught is not None:  # corrected pages are read as the others are
        taught = taught.assign(url=taught["url"].map(pd.Series(paths.array, pages["url"])).fillna(taught["url"]))
    found = classifier.assess(pages.assign(url=paths), taught, progress=progress)
    tool = _machinery(split_urls(pages["url"])[1], pages["title"]).where(own & (pages["url"] != pages["title"]), "")
    plain = (tool != "") & ~tools.is_tool(found["category"])
    found.loc[plain, ["score", "terms"]] = 1.0, ""
    found.loc[tool != "", "nearest"] = UNCLASSIFIED
    return found.assign(category=found["category"].mask(plain, tool), likely=found["likely"].mask(plain, tool))


def _readable(pages: pd.DataFrame, own: pd.Series) -> pd.Series:
    """The URLs without the site's own host, and without a folder that holds most of the site."""
    paths = pages["url"].mask(own, split_urls(pages["url"])[1])
    return _unwrapped(paths).mask(pages["url"] == pages["title"], "/")  # an item that stands for a page has no address


def _machinery(paths: pd.Series, titles: pd.Series) -> pd.Series:
    """The tool that each page of the site is, or "". `/?p=12` is no front page, though its path is the same."""
    front = paths.str.fullmatch(r"/(?:(?:index|home|default)(?:\.\w+)?)?") | titles.str.contains(FRONT_TITLE)
    matches = [paths.str.fullmatch(f"(?i)/(?:{names}){BELOW}") for names in MACHINERY.values()]
    return pd.Series(np.select([*matches, front], [*MACHINERY, tools.FRONT_PAGE], ""), paths.index, dtype="str")


def on_own_site(urls: pd.Series) -> pd.Series:
    """Whether each of a log's distinct URLs is on the site that the log was recorded on."""
    hosts = _hosts(urls)
    return hosts.isin(_own_hosts(hosts))


def is_machinery(paths: pd.Series, titles: pd.Series) -> pd.Series:
    """Whether each page is one that any site has, such as its home page, cart or login."""
    return paths.str.fullmatch(MACHINERY_PATHS) | titles.str.contains(MACHINERY_TITLES)


def folders(urls: pd.Series) -> pd.Series:
    """`https://x.com/Wear/tee?size=m` is in `x.com/wear`, and `https://x.com` in `x.com`."""
    found = [url.partition("?")[0].split("://", 1)[-1].rstrip("/").rsplit("/", 1)[0].lower() for url in urls.tolist()]
    return pd.Series(found, urls.index, dtype="str")


def _hosts(urls: pd.Series) -> pd.Series:
    return split_urls(urls)[0].str.lower()


def _own_hosts(hosts: pd.Series) -> set[str]:
    """Those that many pages share, and the domains above them, with or without www."""
    counts = hosts.value_counts()
    shared = counts.index[counts >= max(FEWEST, SHARED * len(hosts))]
    domains = {host.split(".", depth)[-1] for host in shared for depth in range(host.count(".") + 1)}
    return {host for host in counts.index if host.removeprefix("www.") in domains}


def _unwrapped(urls: pd.Series) -> pd.Series:
    found = urls.str.extract(FOLDER, expand=False).fillna("")
    shared = found.groupby(found.str.lower()).transform("size") >= max(FEWEST, WRAPPER * len(urls))
    return pd.Series(map(str.removeprefix, urls, found.where(shared, "")), urls.index, dtype="str")


def _own_parts(titles: pd.Series) -> pd.Series:
    name = site_name(titles.tolist(), FEWEST)
    return pd.Series([without_part(title, name) for title in titles.tolist()], dtype="str")
