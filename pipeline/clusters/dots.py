"""The visitors that a map draws."""

import numpy as np
import pandas as pd

MOST_DOTS = 12_000  # a browser without a graphics card draws this many in about a second
FEWEST_PER_GROUP = 200


def dots(
    places: np.ndarray, groups: np.ndarray, draw: np.ndarray, keep: np.ndarray, most: int = MOST_DOTS
) -> pd.DataFrame:
    """member (a row of the audience), x, y, group, and how many visitors of that group are `alike` at that point.

    Past `most` dots it is a sample of each group, small ones favoured, that always holds the members in `keep`.
    """
    kept = np.isin(draw, keep)
    order = np.concatenate([draw[kept], draw[~kept]])
    table = pd.DataFrame({"member": order, "x": places[order, 0], "y": places[order, 1], "group": groups[order]})
    table["alike"] = table.groupby(["x", "y", "group"], sort=False, dropna=False)["member"].transform("size")
    table = table.drop_duplicates(["x", "y", "group"])
    by_group = table.groupby("group")["member"]
    quota = np.maximum(by_group.transform("size") * most / len(table), FEWEST_PER_GROUP)
    crowd = table["alike"] * most > len(places)
    return table[(by_group.cumcount() < quota) | crowd | (table.index < kept.sum())]


def hearts(places: np.ndarray, groups: np.ndarray) -> pd.DataFrame:
    """x, y of each group's most crowded spot, where its name belongs. A group's mean can lie among strangers."""
    reach = np.ptp(places, axis=0).max() / 12 + 1e-9
    found = {}
    for group in np.unique(groups):
        own = places[groups == group][:400]
        near = np.linalg.norm(own[:, None] - own, axis=2) < reach
        found[group] = own[near[near.sum(axis=1).argmax()]].mean(axis=0)
    return pd.DataFrame.from_dict(found, orient="index", columns=["x", "y"])
