"""Find visitors by the ids that they once had, which a log keeps in `joined_ids`."""

import numpy as np
import pandas as pd


def current_ids(ids: pd.Index, joined: pd.DataFrame) -> pd.Index:
    """The ids, with each former one replaced by its visitor's. `joined` is a log's `joined_ids`."""
    found = joined[joined["id"].isin(ids)].set_index("id")["visitor"]
    return ids.where(~ids.isin(found.index), ids.map(found)) if len(found) else ids


def own_first(values: pd.Series, joined: pd.DataFrame) -> pd.Series:
    """Values by id, now by visitor. Of several for one visitor, that under their own id counts, or else the first."""
    current = current_ids(values.index, joined)
    order = np.argsort(current != values.index, kind="stable")
    counts = np.sort(order[~current[order].duplicated()])
    return values.set_axis(current).iloc[counts]


def succeeding(joined: pd.DataFrame, visitors: pd.Series, own: pd.DataFrame) -> pd.DataFrame:
    """The `joined_ids` of a log that replaces another, so that the ids of both find their visitors.

    `joined` is the replaced log's. `visitors` and `own` are the ids and the `joined_ids` of the new one.
    """
    selves = joined["visitor"].drop_duplicates()
    every = pd.concat([pd.DataFrame({"id": selves, "visitor": selves}), joined], ignore_index=True)
    now = pd.Series(current_ids(pd.Index(every["id"]), own))
    found = now.isin(visitors)
    heirs = now[found].groupby(every["visitor"][found]).first()
    lost = every[~found].assign(visitor=every["visitor"].map(heirs)).dropna()
    return pd.concat([own, lost], ignore_index=True).astype("str")
