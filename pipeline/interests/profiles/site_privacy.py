"""Judging a log's pages for privacy, with what the rest of the site says about each."""

import pandas as pd

from clickscape.pipeline.engine.arrays import on_distinct
from clickscape.pipeline.interests.profiles.branches import is_harmless, is_sensitive
from clickscape.pipeline.interests.profiles.sensitive import evidence, without_guesses
from clickscape.pipeline.interests.profiles.site import folders, is_machinery, on_own_site
from clickscape.pipeline.interests.profiles.words import split_urls

SENSITIVE_FOLDER = 1 / 3  # of its pages; from this share on, the folder's other pages are likely to be so too
FEWEST_SENSITIVE = 2  # one page says nothing of its neighbours
CLEAN_SECTION = 0.05  # of its pages may be sensitive, as any large section has a few false alarms
FEWEST_HARMLESS = 3  # pages that show what a section is about
COMMON_TOPIC = 0.25  # of those pages; a shop’s products fall under two or three top levels
# Machinery too, but with topics of their own, so the classifier still reads them.
TOOL_PATHS = (
    r"(?i)/(?:api|apps?|bag|careers|changelog|demo|developers?|docs?|documentation|faqs?|integrations|invoices|legal"
    r"|log-?out|orders?|password|payment|plans|projects?|returns|shipping|status|store|thank-you|wishlist)(?:[/.?].*)?"
)


def judged_site(pages: pd.DataFrame) -> pd.DataFrame:
    """A log's classified pages as `Browsing.pages`.

    A page is sensitive if its best guess within its site is. On the log's own site, a page of plain words is also
    harmless if it is machinery, such as the cart, or shares the harmless topic of its section. In a folder of
    sensitive pages, any page that is not harmless by itself is sensitive.
    """
    found = evidence(pages)
    sensitive = found["sensitive"] | pages.filter(["category", "guess"]).apply(is_sensitive).any(axis=1)
    own, paths = on_own_site(pages["url"]), split_urls(pages["url"])[1]
    candidates = own & found["plain"]
    machinery = candidates.copy()
    machinery[candidates] = _is_tool(paths[candidates], pages["title"][candidates])
    folder = folders(pages["url"])
    at_root = ~folder.str.contains("/", regex=False)
    sensitive |= own & _among_sensitive(pages["url"], folder, sensitive) & ~found["harmless"] & ~(machinery & at_root)
    pages = without_guesses(pages.assign(sensitive=sensitive))
    vouched = _like_its_section(pages, folder, found["harmless"])
    return pages.assign(harmless=(found["harmless"] | machinery | candidates & vouched) & ~pages["sensitive"])


def _is_tool(paths: pd.Series, titles: pd.Series) -> pd.Series:
    return is_machinery(paths, titles) | paths.str.fullmatch(TOOL_PATHS)


def _among_sensitive(urls: pd.Series, folder: pd.Series, sensitive: pd.Series) -> pd.Series:
    """Whether each page is in a folder with many sensitive pages, or is such a folder's front page."""
    counts = sensitive.groupby(folder).agg(["sum", "mean"])
    names = counts.index[(counts["sum"] >= FEWEST_SENSITIVE) & (counts["mean"] >= SENSITIVE_FOLDER)]
    fronts = [f"{scheme}{name}{end}" for name in names for scheme in ("", "http://", "https://") for end in ("", "/")]
    return folder.isin(names) | urls.isin(fronts)


def _like_its_section(pages: pd.DataFrame, folder: pd.Series, harmless: pd.Series) -> pd.Series:
    """Whether each page shares its top-level topic with many harmless pages of a clean top-level folder."""
    section = on_distinct(folder, lambda few: few.str.replace(r"^([^/]*/[^/]*)/.*", r"\1", regex=True))
    topic = on_distinct(pages["category"], lambda few: few.str.replace(r"^(Top/[^/]*)/.*", r"\1", regex=True))
    alike = harmless.groupby([section, topic]).transform("sum")
    main = (alike >= FEWEST_HARMLESS) & (alike >= COMMON_TOPIC * harmless.groupby(section).transform("sum"))
    clean = pages["sensitive"].groupby(section).transform("mean") <= CLEAN_SECTION
    return main & clean & is_harmless(pages["category"])
