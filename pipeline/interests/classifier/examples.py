"""A bounded sample of the entries' texts, for an encoder to learn the categories from."""

import pandas as pd

from clickscape.pipeline.engine.arrays import hashes

MOST_EXAMPLES = 6000  # about a minute of encoding, once
FEWEST_EACH = 4  # with more categories than can have this many, the deepest level is merged into its parents
DEEPEST = 4  # levels; finer ones differ by names, which words tell apart better than meanings
LONGEST_EXAMPLE = 800  # characters; an encoder reads no further


def add_examples(examples: pd.DataFrame, texts: pd.Series, categories: pd.Series) -> pd.DataFrame:
    """The sample with a batch added: text, category (the entry's own) and lot (the lowest are kept)."""
    batch = pd.DataFrame({"text": texts.str[:LONGEST_EXAMPLE], "category": categories, "lot": hashes(texts)})
    pool = pd.concat([examples, batch[texts != ""]], ignore_index=True).sort_values("lot", kind="stable")
    turn = pool.groupby(branches(pool["category"])).cumcount()
    return pool.loc[turn.sort_values(kind="stable").index[:MOST_EXAMPLES]]


def branches(categories: pd.Series) -> pd.Series:
    """The paths, cut at the deepest level that leaves few enough of them."""
    codes, paths = pd.factorize(categories)
    for depth in range(DEEPEST, 0, -1):
        merged, paths = pd.factorize(paths.str.replace(rf"^((?:[^/]*/){{{depth}}}[^/]*)/.*", r"\1", regex=True))
        codes = merged[codes]
        if len(paths) <= MOST_EXAMPLES // FEWEST_EACH:
            break
    return pd.Series(paths.take(codes), categories.index)
