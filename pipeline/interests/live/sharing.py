"""What an app may see of a profile, and links ranked by just that."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from clickscape.pipeline.engine.arrays import on_distinct
from clickscape.pipeline.interests.ontology.store import Ontology
from clickscape.pipeline.interests.profiles.profile import Profile
from clickscape.pipeline.interests.profiles.tree import lineage, within


def shared_part(profile: Profile, depth: int, categories: Sequence[str]) -> Profile:
    """Only the visits in `categories`, each filed no deeper than `depth`. `profile` must be long-term and undated."""
    browsing = profile.browsing
    paths = browsing.pages["category"]
    shared = browsing.where(within(paths, categories).to_numpy()[browsing.page])
    cut = on_distinct(paths, lambda distinct: distinct.map(lambda path: lineage(path)[: depth + 1][-1])).astype("str")
    return Profile(replace(shared, pages=browsing.pages.assign(category=cut)), replace(profile.lens, pruned=()))


def ranked(links: pd.DataFrame, tree: pd.DataFrame, ontology: Ontology) -> pd.DataFrame:
    """`links` (url, and any of title and text) with category and score (0 to 1), the best first and ties as given.

    A score is the link's vote times the mean share of its category and those above it, over the tree's levels.
    It depends on nothing but the `tree` of a profile: corrections would tell which pages were visited.
    """
    found = ontology.classifier().classify(links)
    shares = dict(zip(tree["category"], tree["share"], strict=True))
    levels = max((category.count("/") for category in shares), default=0) or 1
    interest = [sum(shares.get(node, 0) for node in lineage(path)[1:]) / levels for path in found["category"]]
    scored = links.assign(category=found["category"], score=(found["score"] * interest).astype(float).round(5))
    return scored.sort_values("score", ascending=False, kind="stable")
