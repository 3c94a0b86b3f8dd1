"""A bounded sample of the entries' texts, from which the categories get their vectors."""

import pandas as pd

from clickscape.pipeline.engine.arrays import hashes

MOST_EXAMPLES = 12_000  # about a minute of encoding, once
MOST_BRANCHES = 1500  # with more categories than this, the deepest level is merged into its parents
DEEPEST = 4  # levels; finer ones differ by names, which words tell apart better than meanings
LONGEST_EXAMPLE = 800  # characters; an encoder reads no further


def add_examples(examples: pd.DataFrame, texts: pd.Series, categories: pd.Series) -> pd.DataFrame:
    """Add a batch to the sample, which is stratified by branch and keeps each branch's lowest hashes.

    Its columns are text, category (the entry's own) and hash.
    """
    batch = pd.DataFrame({"text": texts.str[:LONGEST_EXAMPLE], "category": categories, "hash": hashes(texts)})
    pool = pd.concat([examples, batch[texts != ""]], ignore_index=True).sort_values("hash", kind="stable")
    rank = pool.groupby(branches(pool["category"])).cumcount()
    return pool.loc[rank.sort_values(kind="stable").index[:MOST_EXAMPLES]]


def branches(categories: pd.Series) -> pd.Series:
    """Return the paths cut at the deepest level at which there are at most MOST_BRANCHES of them."""
    codes, paths = pd.factorize(categories)
    for depth in range(DEEPEST, 0, -1):
        merged, paths = pd.factorize(paths.str.replace(rf"^((?:[^/]*/){{{depth}}}[^/]*)/.*", r"\1", regex=True))
        codes = merged[codes]
        if len(paths) <= MOST_BRANCHES:
            break
    return pd.Series(paths.take(codes), categories.index)
