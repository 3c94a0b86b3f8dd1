"""A page that was placed on little evidence follows the rest of its site."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from clickscape.pipeline.interests.classifier.classify import UNCLASSIFIED
from clickscape.pipeline.interests.profiles.branches import is_sensitive
from clickscape.pipeline.interests.profiles.site import folders

MAIN_TOPIC = 0.75  # of the votes of the well-founded pages; a site with less has many topics, and is left alone
FEWEST_PAGES = 20  # well-founded ones, to tell what a site is about
FEWEST_SIBLINGS = 3
TERMS = "like the site’s other pages"


def in_context(pages: pd.DataFrame, taught: Collection[str] = ()) -> pd.DataFrame:
    """On a site with one main topic, a page that a single word put under another takes what its folder agrees on.

    `pages` are as `Browsing.pages`. Those that are listed in the ontology, corrected, sensitive or in a `taught`
    category stay as they are.
    """
    placed = pages[pages["category"] != UNCLASSIFIED]
    settled = (placed["score"] == 1) | placed["sensitive"] | placed["category"].isin(taught)
    one_word = ~placed["terms"].str.contains(",") & ~settled
    founded = placed[~one_word & ~placed["sensitive"]]
    voters = founded.drop_duplicates("terms")  # a thousand pages from one template are one piece of evidence
    topics = voters["score"].groupby(_above(voters["category"], 1)).sum()
    if len(voters) < FEWEST_PAGES or topics.max() <= MAIN_TOPIC * topics.sum():
        return pages
    topic = topics.idxmax()
    strays = placed[one_word & (_above(placed["category"], 1) != topic)]
    guides = founded[_above(founded["category"], 1) == topic]
    category = folders(strays["url"]).map(_agreed(guides)).fillna(topic)
    score = np.minimum(strays["score"], guides["score"].quantile(interpolation="lower"))
    pages = pages.copy()
    pages.update(pd.DataFrame({"category": category, "score": score, "terms": TERMS}))
    return pages.assign(sensitive=pages["sensitive"] | is_sensitive(pages["category"]))


def _agreed(guides: pd.DataFrame) -> pd.Series:
    """By folder, the second-level category that most of its pages have, where there is one."""
    counts = guides.groupby([folders(guides["url"]), _above(guides["category"], 2)]).size()
    counts = counts[(counts >= FEWEST_SIBLINGS) & (2 * counts > counts.groupby(level=0).transform("sum"))]
    return pd.Series(counts.index.get_level_values(1), counts.index.get_level_values(0))


def _above(categories: pd.Series, level: int) -> pd.Series:
    return categories.str.replace(rf"^((?:[^/]*/){{{level}}}[^/]*)/.*", r"\1", regex=True)
