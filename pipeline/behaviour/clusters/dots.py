"""The visitors that a map draws."""

import numpy as np
import pandas as pd

from clickscape.pipeline.engine.arrays import first_of_each

FEWEST_PER_GROUP = 200


def dots(coordinates: np.ndarray, groups: np.ndarray, order: np.ndarray, keep: np.ndarray, most: int) -> pd.DataFrame:
    """member (a row of the cohort), x, y, group, and how many visitors of that group are `alike` at that point.

    Past `most` dots it is a sample of each group, small ones favoured, that always holds the members in `keep`.
    """
    kept = np.isin(order, keep, kind="table")
    order = np.concatenate([order[kept], order[~kept]])
    point = pd.factorize(np.ascontiguousarray(coordinates, np.float32).view(np.int64)[order, 0])[0]
    group, names = pd.factorize(groups[order])
    dot = pd.factorize(point * len(names) + group)[0]
    first, alike = first_of_each(dot), np.bincount(dot)
    group = group[first]
    quota = np.maximum(np.bincount(group) * most / len(first), min(FEWEST_PER_GROUP, most / len(names)))
    turn = pd.Series(group).groupby(group).cumcount().to_numpy()
    shown = (turn < quota[group]) | (alike * most > len(coordinates)) | (first < kept.sum())
    member = order[first[shown]]
    x, y = coordinates[member].T
    return pd.DataFrame({"member": member, "x": x, "y": y, "group": groups[member], "alike": alike[shown]})


def label_positions(coordinates: np.ndarray, groups: np.ndarray) -> pd.DataFrame:
    """x, y of each group's most crowded spot, where its name belongs. A group's mean can lie among strangers."""
    reach = np.ptp(coordinates, axis=0).max() / 12 + 1e-9
    found = {}
    for group in np.unique(groups):
        own = coordinates[groups == group][:400]
        x, y = own.T
        near = (x[:, None] - x) ** 2 + (y[:, None] - y) ** 2 < reach**2
        found[group] = own[near[near.sum(axis=1).argmax()]].mean(axis=0)
    return pd.DataFrame.from_dict(found, orient="index", columns=["x", "y"])


def inside(points: np.ndarray, polygon: np.ndarray) -> np.ndarray:
    """The rows of the points inside a polygon: a ray from such a point crosses an odd number of edges."""
    x, y = points.T
    (left, bottom), (right, top) = polygon.min(axis=0), polygon.max(axis=0)
    near = np.flatnonzero((x >= left) & (x <= right) & (y >= bottom) & (y <= top))
    x, y, odd = x[near], y[near], np.zeros(len(near), bool)
    for (x0, y0), (x1, y1) in zip(polygon, np.roll(polygon, 1, axis=0), strict=True):
        if y0 != y1:
            odd ^= ((y0 > y) != (y1 > y)) & (x < x0 + (y - y0) * (x1 - x0) / (y1 - y0))
    return near[odd]
