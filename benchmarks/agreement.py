"""How well clusters match the truth, or each other."""

import pandas as pd
from sklearn.metrics import adjusted_rand_score


def agreement(expected: pd.Series, visitors: pd.DataFrame) -> float:
    """The ARI over the visitors in the index of `expected`. Those set aside count as one more cluster."""
    return adjusted_rand_score(expected, visitors.set_index("visitor").loc[expected.index, "cluster"])


def ordinary_personas(truth: pd.DataFrame) -> pd.Series:
    """The persona of each ordinary visitor. An odd one may show nothing of theirs."""
    return truth[truth["oddity"] == ""].set_index("visitor")["persona"]
