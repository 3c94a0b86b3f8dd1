"""Groups of visitors, each known by a key that fits in a URL.

`3` is a cluster and `3.1` a part of it; `lasso:x,y,x,y,…` is a polygon on the map; `did:TEXT` is all who did an event.
"""

import re
from dataclasses import dataclass, field

import numpy as np

from clickscape.pipeline.analysis.cluster_notes import named_clusters
from clickscape.pipeline.analysis.context import Context
from clickscape.pipeline.behaviour.clusters.dots import inside
from clickscape.pipeline.behaviour.explanations.split import Split, split, widened
from clickscape.pipeline.behaviour.explanations.stages import patterns
from clickscape.pipeline.behaviour.stages import clusters, cohort, coordinates, k, stability, vectors
from clickscape.pipeline.errors import InputError


@dataclass(frozen=True, eq=False)
class Group:
    """Some of the clustered visitors: a cluster, a part of one, or a selection."""

    _context: Context = field(repr=False)
    key: str  # empty for the rest that a group is compared with
    name: str
    members: np.ndarray = field(repr=False)  # positions among the clustered visitors
    cluster: int = -1  # the one that it is, or is a part of
    note: str = ""  # the user's, on a cluster
    found_name: str = ""  # of a cluster, before the user named it

    @property
    def is_cluster(self) -> bool:
        return self.key.isdecimal()

    @property
    def size(self) -> int:
        return len(self.members)

    @property
    def share(self) -> float:
        """Its size as a share of the clustered visitors."""
        return self.size / len(self._context.run[cohort].rows)

    @property
    def rows(self) -> np.ndarray:
        """Its visitors' rows in the log."""
        return self._context.run[cohort].rows[self.members]

    @property
    def ids(self) -> list[str]:
        return self._context.ids.iloc[self.rows].tolist()

    @property
    def stability(self) -> float:
        """How much of a cluster comes back when half of the visitors are clustered afresh. NaN for other groups."""
        run = self._context.run
        return float(run[stability][run[k] - 1, self.cluster]) if self.is_cluster else np.nan

    @property
    def parent(self) -> "Group":
        """The group that a part was split from."""
        return find_group(self._context, self.key.rpartition(".")[0])

    def everyone_else(self) -> "Group":
        others = np.delete(np.arange(len(self._context.run[clusters])), self.members)
        return Group(self._context, "", "Everyone else", others)

    def without(self, part: "Group") -> "Group":
        return Group(self._context, "", "The other parts", np.setdiff1d(self.members, part.members))

    def parts(self) -> list["Group"]:
        """What a cluster, or a part of one, splits into. Nothing if it cannot be split."""
        context, parts = self._context, self._split().parts
        if not parts.any():
            return []
        name = f"names {context.run.key(clusters)} {self.key}"
        names = context.run.remembered(context.patterns, name, lambda: context.names_of(self.members, parts))
        return [
            Group(context, f"{self.key}.{part}", name, self.members[parts == part], self.cluster)
            for part, name in enumerate(names)
        ]

    def pruned_patterns(self) -> tuple[int, str]:
        """How many patterns were taken away before it was split, and the most telling that may be named, if any."""
        run = self._context.run
        pruned = run[patterns].table["text"].iloc[self._split().pruned]
        return len(pruned), next(iter(pruned[pruned.isin(run[self._context.patterns].table["text"])]), "")

    def _split(self) -> Split:
        """Always by the unredacted patterns, so that a part has the same visitors for every reader."""
        run = self._context.run

        def work_out() -> Split:
            if self.is_cluster:
                siblings, pruned = self.everyone_else(), np.empty(0, int)
            else:
                siblings, pruned = self.parent.without(self), self.parent._split().pruned
            covered = run[patterns].covered
            found = split(run[patterns], covered(self.members), covered(siblings.members), pruned)
            return widened(found, run[vectors], self.members)

        return run.remembered(patterns, f"split {run.key(clusters)} {self.key}", work_out)


def find_group(context: Context, key: str) -> Group:
    """Raises InputError if there is no such group, or nobody is in it."""
    run, (kind, _, rest) = context.run, key.partition(":")
    if kind == "lasso":
        group = Group(context, key, "Selection on the map", inside(run[coordinates], polygon(rest)))
    elif kind == "did":
        context.check_event(rest)
        group = Group(context, key, rest, np.flatnonzero(context.did(rest)[run[cohort].rows]))
    else:
        return _cluster_or_part(context, key)
    if not group.size:
        raise InputError("No clustered visitor is in this selection.")
    return group


def cluster_groups(context: Context) -> list[Group]:
    of = context.run[clusters]
    return [
        Group(context, str(cluster), name, np.flatnonzero(of == cluster), cluster, note, found_name)
        for cluster, name, note, found_name in named_clusters(context).itertuples()
    ]


def polygon(text: str) -> np.ndarray:
    """(corners, 2) from the numbers in a lasso's key."""
    try:
        return np.asarray_chkfinite(text.split(","), float).reshape(-1, 2)
    except ValueError:
        raise InputError("The selection in this link is damaged. Draw it again on the map.") from None


def _cluster_or_part(context: Context, key: str) -> Group:
    if re.fullmatch(r"\d+(\.\d){0,8}", key):
        parent = key.rpartition(".")[0]
        for group in find_group(context, parent).parts() if parent else cluster_groups(context):
            if group.key == key:
                return group
    raise InputError("There is no such cluster under these settings. Pick one on the Clusters page.")
