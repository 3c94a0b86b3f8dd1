"""Groups of visitors, each known by a key that fits in a URL.

`3` is a cluster and `3.1` a part of it; `lasso:x,y,x,y,…` is a polygon on the map; `did:TEXT` is all who did an event.
"""

import re
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from clickscape.pipeline.analysis.cluster_notes import named_clusters
from clickscape.pipeline.behaviour.explanations.split import Split, split, widened
from clickscape.pipeline.behaviour.explanations.stages import measures, names, names_of, patterns
from clickscape.pipeline.behaviour.inputs import LogRun
from clickscape.pipeline.behaviour.lexicon.build import Lexicon
from clickscape.pipeline.behaviour.stages import clusters, cohort, coordinates, lexicon, vectors
from clickscape.pipeline.errors import InputError


@dataclass(frozen=True, eq=False)
class Group:
    key: str
    name: str
    members: np.ndarray  # rows of the cohort
    cluster: int = -1  # the one that it is, or is a part of
    note: str = ""  # the user's, on a cluster

    @property
    def is_cluster(self) -> bool:
        return self.key.isdecimal()


def find_group(run: LogRun, key: str) -> Group:
    kind, _, rest = key.partition(":")
    if kind == "lasso":
        group = Group(key, "Selection on the map", _inside(run[coordinates], polygon(rest)))
    elif kind == "did":
        group = Group(key, rest, np.flatnonzero(did(run, rest)[run[cohort].rows]))
    else:
        return _cluster_or_part(run, key)
    if not len(group.members):
        raise InputError("No clustered visitor is in this selection.")
    return group


def cluster_groups(run: LogRun) -> list[Group]:
    of = run[clusters]
    return [
        Group(str(cluster), name, np.flatnonzero(of == cluster), cluster, note)
        for cluster, name, note, _ in named_clusters(run).itertuples()
    ]


def everyone_else(run: LogRun, group: Group) -> Group:
    return Group("", "Everyone else", np.delete(np.arange(len(run[clusters])), group.members))


def rest_of(whole: Group, part: Group) -> Group:
    return Group("", "The other parts", np.setdiff1d(whole.members, part.members))


def did(run: LogRun, text: str) -> np.ndarray:
    """(visitors of the log,) who did the event that has this text in the lexicon."""
    return run.remembered(measures, f"did {text}", lambda: _did(run[measures][1], run[lexicon], text))


def _did(deeds: sparse.csr_array, words: Lexicon, text: str) -> np.ndarray:
    wanted = (words.actions["text"] == text).to_numpy()
    if not wanted.any():
        raise InputError(f"This log has no such event: {text}")
    return deeds @ wanted


def split_of(run: LogRun, group: Group) -> Split:
    def work_out() -> Split:
        if group.is_cluster:
            siblings, pruned = everyone_else(run, group), np.empty(0, int)
        else:
            parent = find_group(run, group.key.rpartition(".")[0])
            siblings, pruned = rest_of(parent, group), split_of(run, parent).pruned
        covered = run[patterns].covered
        return widened(
            split(run[patterns], covered(group.members), covered(siblings.members), pruned), run[vectors], group.members
        )

    return run.remembered(names, f"split {group.key}", work_out)


def parts_of(run: LogRun, group: Group) -> list[Group]:
    """What a cluster, or a part of one, splits into. Nothing if it cannot be split."""
    parts = split_of(run, group).parts
    if not parts.any():
        return []
    named = run.remembered(names, f"names {group.key}", lambda: names_of(run, group.members, parts))
    return [
        Group(f"{group.key}.{part}", name, group.members[parts == part], group.cluster)
        for part, name in enumerate(named)
    ]


def _cluster_or_part(run: LogRun, key: str) -> Group:
    if re.fullmatch(r"\d+(\.\d){0,8}", key):
        parent = key.rpartition(".")[0]
        for group in parts_of(run, find_group(run, parent)) if parent else cluster_groups(run):
            if group.key == key:
                return group
    raise InputError("There is no such cluster under these settings. Pick one on the Clusters page.")


def polygon(text: str) -> np.ndarray:
    try:
        return np.asarray_chkfinite(text.split(","), float).reshape(-1, 2)
    except ValueError:
        raise InputError("The selection in this link is damaged. Draw it again on the map.") from None


def _inside(points: np.ndarray, polygon: np.ndarray) -> np.ndarray:
    """The rows of the points inside: a ray from such a point crosses an odd number of edges."""
    x, y = points.T
    (left, bottom), (right, top) = polygon.min(axis=0), polygon.max(axis=0)
    near = np.flatnonzero((x >= left) & (x <= right) & (y >= bottom) & (y <= top))
    x, y, inside = x[near], y[near], np.zeros(len(near), bool)
    for (x0, y0), (x1, y1) in zip(polygon, np.roll(polygon, 1, axis=0), strict=True):
        if y0 != y1:
            inside ^= ((y0 > y) != (y1 > y)) & (x < x0 + (y - y0) * (x1 - x0) / (y1 - y0))
    return near[inside]
