"""Weights of categories, summed up a tree."""

from collections.abc import Collection, Iterable
from urllib.parse import unquote

import numpy as np
import pandas as pd

ROOT = "Top"
WEAK_SHARE = 0.005  # a thinner wedge cannot be seen or clicked
MOST_TOPS = 20  # top-level categories that stay however weak: all of the Open Directory's, but not a flat site's pages
ESCAPES = str.maketrans({"%": "%25", "/": "%2F", "_": "%5F"})


def path_of(names: Iterable[str]) -> str:
    """The path of some names, the widest first. `name_of` gives each back, whatever characters it has."""
    return "/".join([ROOT, *(name.translate(ESCAPES) for name in names)])


def lineage(category: str) -> list[str]:
    """`Top`, `Top/Science`, `Top/Science/Math`."""
    parts = category.split("/")
    return ["/".join(parts[: depth + 1]) for depth in range(len(parts))]


def parent_of(category: str) -> str:
    return category.rpartition("/")[0]


def name_of(category: str) -> str:
    return unquote(category.rpartition("/")[2].replace("_", " "))


def trail_of(category: str) -> str:
    """`Science › Earth Sciences`."""
    return " › ".join(map(name_of, lineage(category)[1:]))


def within(categories: pd.Series, branches: Collection[str]) -> pd.Series:
    """Whether each category is one of `branches`, or lies below one."""
    return categories.isin(branches) | categories.str.startswith(tuple(f"{branch}/" for branch in branches))


def rolled_up(weights: pd.Series) -> pd.Series:
    """From each category's own weight, that of it and all below it."""
    above = pd.Series([lineage(category) for category in weights.index], dtype=object).explode().astype("str")
    return pd.Series(weights.to_numpy(float)[above.index], above.to_numpy()).groupby(level=0).sum()


def build_tree(weights: pd.Series, elsewhere: pd.Series) -> pd.DataFrame:
    """A row for each category, the heaviest first and a parent before its children. No rows without any weight.

    `weights` and `elsewhere` (the same for those compared with) are by category. A weak category folds into its
    parent, unless it is among the heaviest of the top level. Columns: category (the full path), parent, weight (with
    all below it), own (without its children's), share (of the root's weight), elsewhere (the others' share) and lift
    (the one share over the other: infinite where the others have none, NaN where there are no others).
    """
    totals, others = rolled_up(weights[weights > 0]), rolled_up(elsewhere)
    tree = pd.DataFrame({"category": pd.Series(totals.index, dtype="str"), "weight": totals.to_numpy()})
    tree.insert(1, "parent", tree["category"].map(parent_of).astype("str"))
    tree["share"] = tree["weight"] / totals.get(ROOT, np.nan)
    tops = tree["weight"][tree["parent"] == ROOT].nlargest(MOST_TOPS).index
    tree = tree[(tree["share"] >= WEAK_SHARE) | tree.index.isin(tops)]
    tree["own"] = tree["weight"] - tree.groupby("parent")["weight"].sum().reindex(tree["category"], fill_value=0).values
    tree["elsewhere"] = others.reindex(tree["category"], fill_value=0).to_numpy() / (others.get(ROOT) or np.nan)
    tree["lift"] = tree["share"] / tree["elsewhere"]
    return tree.sort_values(["weight", "category"], ascending=[False, True], ignore_index=True)
