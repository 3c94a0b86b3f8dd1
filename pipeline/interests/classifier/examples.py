"""A bounded sample of the entries' texts, for an encoder to learn the categories from."""

import pandas as pd

from clickscape.pipeline.arrays import hashes

MOST_EXAMPLES = 6000  # about a minute of encoding, once
FEWEST_EACH = 4  # with more categories than can have this many, the deepest level is merged into its parents
LONGEST_EXAMPLE = 800  # characters; an encoder reads no further


def add_examples(examples: pd.DataFrame, texts: pd.Series, categories: pd.Series) -> pd.DataFrame:
    """The sample with a batch added: text, category (the entry's own) and lot (the lowest are kept)."""
    batch = pd.DataFrame({"text": texts.str[:LONGEST_EXAMPLE], "category": categories, "lot": hashes(texts)})
    pool = pd.concat([examples, batch[texts != ""]], ignore_index=True).sort_values("lot", kind="stable")
    turn = pool.groupby(branches(pool["category"])).cumcount()
    return pool.loc[turn.sort_values(kind="stable").index[:MOST_EXAMPLES]]


def branches(categories: pd.Series) -> pd.Series:
    """The paths, cut at the deepest level that leaves few enough of them."""
    while categories.nunique() > MOST_EXAMPLES // FEWEST_EACH and (depth := int(categories.str.count("/").max())) > 1:
        categories = categories.str.replace(rf"^((?:[^/]*/){{{depth - 1}}}[^/]*)/.*", r"\1", regex=True)
    return categories
