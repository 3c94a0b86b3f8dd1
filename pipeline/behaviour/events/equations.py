"""Adding and subtracting events, and finding equations that work."""

from collections.abc import Iterator, Sequence
from itertools import permutations, zip_longest

import numpy as np
import pandas as pd

from clickscape.pipeline.behaviour.events.training import Space

EXAMPLES = 4
BOND = 0.15  # Dice coefficient of a step; below it the second event is just one of many that follow the first
FEWEST_STEPS = 20  # two rare events can be bound by one visitor’s habit
PAIRS_TRIED = 8  # of each kind, the commonest: these are the events that a reader knows
EXAMPLE_COLUMNS = ["start", "minus", "plus", "answer"]


def ranked(vectors: np.ndarray, add: Sequence[int], subtract: Sequence[int] = ()) -> pd.Series:
    """By row, the best first: the cosine with the sum. Its own terms would always win, so they are left out."""
    total = vectors[list(add)].sum(axis=0) - vectors[list(subtract)].sum(axis=0)
    cosines = pd.Series(vectors @ total / (np.linalg.norm(total) or 1))
    return cosines.drop([*add, *subtract]).sort_values(ascending=False, kind="stable")


def find_examples(space: Space) -> pd.DataFrame:
    """Texts of events such that start - minus + plus has `answer` on top.

    The log says what to expect: `answer` follows `start` as `plus` follows `minus`. Kinds of step take turns.
    """
    kinds = [_working(space, pairs.head(PAIRS_TRIED)) for _, pairs in _bonds(space).groupby("kind", sort=False)]
    found = [rows for turn in zip_longest(*kinds) for rows in turn if rows][:EXAMPLES]
    return pd.DataFrame([space.events["event"].iloc[rows].tolist() for rows in found], columns=EXAMPLE_COLUMNS)


def _bonds(space: Space) -> pd.DataFrame:
    """first, then, kind: each event with the one that is most its own follower. Typing leads, as in the paper."""
    steps, counts, types = space.steps.tocoo(), space.events["count"].to_numpy(), space.events["type"].to_numpy()
    pairs = pd.DataFrame(
        {"first": steps.row, "then": steps.col, "count": steps.data, "typed": types[steps.row] == "text"}
    )
    pairs["bond"] = 2 * steps.data / (counts[steps.row] + counts[steps.col])
    pairs["kind"] = types[steps.row] + " " + types[steps.col]
    elements = space.events["token"].str.replace(r"^\w+:", "", regex=True)
    is_field = elements.isin(elements[types == "text"]).to_numpy()
    bookkeeping = space.events["bookkeeping"].to_numpy()
    dull = (steps.row == steps.col) | is_field[steps.col] | bookkeeping[steps.row] | bookkeeping[steps.col]
    pairs = pairs[~dull & (pairs["bond"] >= BOND) & (pairs["count"] >= FEWEST_STEPS)]
    pairs = pairs.sort_values("bond", ascending=False, kind="stable").drop_duplicates("first").drop_duplicates("then")
    return pairs.sort_values(["typed", "count"], ascending=False)


def _working(space: Space, pairs: pd.DataFrame) -> Iterator[list[int]]:
    """No event is used twice."""
    used: set[int] = set()
    for (start, answer), (minus, plus) in permutations(pairs[["first", "then"]].to_numpy().tolist(), 2):
        rows = [start, minus, plus, answer]
        if len(set(rows) - used) == len(rows) and ranked(space.vectors, [start, plus], [minus]).index[0] == answer:
            used.update(rows)
            yield rows
