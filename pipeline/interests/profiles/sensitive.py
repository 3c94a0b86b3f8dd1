"""Judging pages and texts for privacy.

*Sensitive* is what is recognised as touching health, religion, sexuality or politics: it is hidden everywhere.
*Harmless* is what is positively known not to: only that is named beside one person. Much is neither.
"""

import pandas as pd

from clickscape.pipeline.engine.arrays import on_distinct
from clickscape.pipeline.interests.classifier.classify import UNCLASSIFIED
from clickscape.pipeline.interests.classifier.tools import is_tool
from clickscape.pipeline.interests.profiles.branches import is_harmless, is_sensitive
from clickscape.pipeline.interests.profiles.vocabulary import look_up, sensitive_hosts
from clickscape.pipeline.interests.profiles.words import split_urls

GUESSES = ["guess", "nearest"]  # the columns that `categorised` adds
# These tell where a page is, and not what it is about.
PLATFORM_TERMS = (
    r"\b(?:youtube|watch|videos?|wikipedia|wiki|reddit|comments|google|search|amazon|ebay|facebook|instagram|twitter"
    r"|tiktok|pinterest|quora|medium|blogs?|forums?|community|groups?|online|articles?|guides?)\b"
)
# What follows such a folder is somebody's name, even if it is made of plain words.
PERSON_PATH = r"(?i)/(?:~|(?:u|users?|members?|people|authors?|customers?|in)/[a-z]+[-_.+][a-z])"


def sensitive_texts(texts: pd.Series) -> pd.Series:
    """Whether each text, such as a caption, an event's name or a URL, is recognised as touching a sensitive topic."""
    return on_distinct(texts.fillna(""), lambda few: look_up(few.to_frame("text"), whole=True)["sensitive"])


def harmless_texts(texts: pd.Series) -> pd.Series:
    """Whether each text has only plain words, numbers and punctuation. An empty text is harmless."""
    return on_distinct(texts.fillna(""), lambda few: look_up(few.to_frame("text"))["text"])


def sensitive_pages(pages: pd.DataFrame) -> pd.Series:
    """Whether each classified page (url, title, category, score, terms) is sensitive, by its words or its category.

    A category that rests on one or two plain words is not enough, unless the page has an ambiguous word too.
    """
    return evidence(pages)["sensitive"]


def judged(pages: pd.DataFrame) -> pd.DataFrame:
    """One person's classified pages with the columns `sensitive` and `harmless`. Any sensitive category hides."""
    found = evidence(pages)
    return without_guesses(pages.assign(sensitive=found["sensitive"] | _filed(pages), harmless=found["harmless"]))


def without_guesses(pages: pd.DataFrame) -> pd.DataFrame:
    """Judged pages without the classifier's guesses, which serve only to hide a page that may be sensitive."""
    placed = pages["category"] != UNCLASSIFIED
    pages = pages.assign(
        score=pages["score"].where(placed, 0.0), terms=pages["terms"].where(placed & ~is_tool(pages["category"]), "")
    )
    return pages.drop(columns=GUESSES, errors="ignore")


def _filed(pages: pd.DataFrame) -> pd.Series:
    """Whether each page's category is sensitive, or one is that the classifier was not sure enough to name."""
    return pages.filter(["category", *GUESSES]).apply(is_sensitive).any(axis=1)


def evidence(pages: pd.DataFrame) -> pd.DataFrame:
    """For each classified page, the bools `sensitive`, `harmless`, and `plain`: nothing in its words is in doubt."""
    category, title, terms = pages["category"], pages["title"], pages["terms"]
    hosts, paths = split_urls(pages["url"])
    words = look_up(pd.DataFrame({"title": title, "path": paths, "host": hosts, "terms": terms}))
    filed = _filed(pages)
    corrected = pages.get("corrected", False)
    listed = terms.str.contains(".", regex=False)  # the classifier gives a listed site's host as its term
    settled = (pages["score"] == 1) & (terms == "") & ~is_tool(category) | listed | corrected
    count = terms.str.count(",") + 1
    founded = settled | words["ambiguous"] | (count >= 3) | ~words["terms"]
    sensitive = words["sensitive"] | sensitive_hosts(hosts) | filed & founded
    confident = settled | (count - terms.str.count(PLATFORM_TERMS) >= 2)
    plain = words["title"] & words["path"] & ~words["ambiguous"] & ~sensitive & ~filed
    plain[plain] = ~paths[plain].str.contains(PERSON_PATH)
    # An unknown host may be anything, so its page needs a title to speak for it.
    described = listed | words["terms"] & (words["host"] | (title != ""))
    placed = is_harmless(category) & confident & described | (category != UNCLASSIFIED) & corrected
    return pd.DataFrame({"sensitive": sensitive, "harmless": plain & placed, "plain": plain})
