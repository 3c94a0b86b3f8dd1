"""Groups of visitors, each known by a key that fits in a URL.

| Key | Group |
|---|---|
| `c1f3a9e`, or `3` | a cluster by its lasting key, or by its number under today's settings |
| `c1f3a9e.1@ID`, or `c1f3a9e.1` | a part of it by its visitors, or by its place in today's split |
| `lasso:ID`, or `lasso:x,y,x,y,…` | a selection by its visitors, or by an outline on today's map |
| `did:EVENT` | all who did an event |
| `has:ATTRIBUTE=VALUE` | all who have a value of an attribute |
| `label:NAME` | all whom the user gave a label |
| `fleet:KEY` | a fleet |
| `automated` | all who are surely automated |
"""

import re
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from clickscape.pipeline.analysis import selections, tables
from clickscape.pipeline.analysis.cluster_identity import NO_SUCH_CLUSTER, Identities, found_names, named_clusters
from clickscape.pipeline.analysis.context import Context
from clickscape.pipeline.analysis.fleet_names import fleet_names
from clickscape.pipeline.behaviour.explanations.split import Split, split, widened
from clickscape.pipeline.behaviour.explanations.stages import patterns
from clickscape.pipeline.behaviour.stages import clusters, cohort, fleets, is_automated, k, lengths, stability, vectors
from clickscape.pipeline.errors import InputError
from clickscape.pipeline.wording import counted, percent
from clickscape.pipeline.workspace.folder import dataset_id

AUTOMATED = "automated"
CLUSTER_KEY = r"(\d+|c[0-9a-f]{6})(\.\d){0,8}(@[0-9a-f]{16})?"


@dataclass(frozen=True, eq=False)
class Group:
    """Some visitors: a cluster, a part of one, a selection, a fleet, or all who have something in common."""

    _context: Context = field(repr=False)
    key: str  # empty for the rest that a group is compared with
    name: str
    rows: np.ndarray = field(repr=False)  # its visitors' rows in the log, rising
    cluster: int = -1  # the one that it is, or is a part of
    note: str = ""  # the user's, on a cluster
    found_name: str = ""  # of a cluster, before the user named it
    colour: int = -1  # the number of its cluster's colour
    remark: str = ""  # how it differs from the group that was asked for, under today's settings
    # The rows of those who would belong to it if they were clustered
    left_out: np.ndarray = field(default_factory=lambda: np.empty(0, int), repr=False)
    grounds: tuple[int, ...] = field(default=(), repr=False)  # the rows of the patterns that its found name rests on

    @property
    def is_cluster(self) -> bool:
        return self.cluster >= 0 and "." not in self.key

    @property
    def size(self) -> int:
        return len(self.rows)

    @property
    def share(self) -> float:
        """Its size as a share of the clustered visitors or, unless it `is_clustered`, of all visitors."""
        run = self._context.run
        return self.size / len(run[cohort].rows if self.is_clustered else run.log.visitors)

    @property
    def is_clustered(self) -> bool:
        """Whether all its visitors are."""
        return len(self.members) == self.size

    @cached_property
    def members(self) -> np.ndarray:
        """The positions among the clustered visitors of those of its own who are clustered."""
        return self._context.run[cohort].positions(self.rows)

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
        """The clustered visitors who are not in it."""
        return Group(self._context, "", "Everyone else", np.delete(self._context.run[cohort].rows, self.members))

    def without(self, part: "Group") -> "Group":
        return Group(self._context, "", "The other parts", np.setdiff1d(self.rows, part.rows))

    def parts(self) -> list["Group"]:
        """What a cluster, or a part of one, splits into. Nothing if it cannot be split."""
        context, parts = self._context, self._split().parts
        if not parts.any():
            return []
        name = f"names {self._place}"
        names = context.run.remembered(context.patterns, name, lambda: context.names_of(self.rows, parts))
        return [
            Group(
                context,
                f"{self.key}.{part}",
                name,
                self.rows[parts == part],
                self.cluster,
                colour=self.colour,
                grounds=grounds,
            )
            for part, (name, grounds) in enumerate(names)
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
            found = split(run[patterns], covered(self.rows), covered(siblings.rows), pruned)
            return widened(found, run[vectors], self.members)

        return run.remembered(patterns, f"split {self._place}", work_out)

    @property
    def _place(self) -> str:
        """Where a cluster or a part is in today's clustering, whatever key it goes by."""
        return f"{self._context.run.key(clusters)} {self.cluster} {self.key.partition('.')[2]}"


class UnplacedName(NamedTuple):
    """A name and a note whose visitors are no cluster under today's settings."""

    key: str
    name: str
    note: str
    heir: Group | None  # the cluster that has the most of them
    share: float  # of them that it has


def find_group(context: Context, key: str) -> Group:
    """Raises InputError if there is no such group, or nobody is in it."""
    kind, _, rest = key.partition(":")
    if kind not in KINDS:
        return _cluster_or_part(context, key)
    group = KINDS[kind](context, rest)
    group = replace(group, key=group.key or key)
    if not group.size:
        raise InputError("No visitor is in this group.")
    return group


def lasting_key(context: Context, key: str) -> str:
    """The key that means the same visitors under other settings: for a number or an outline, another than `key`."""
    kind, _, rest = key.partition(":")
    if kind == "lasso":
        return f"lasso:{selections.kept(context, rest)}"
    if not re.fullmatch(CLUSTER_KEY, key) or "@" in key or re.fullmatch(r"c\w+", key):
        return key
    group = find_group(context, key)
    return group.key if group.is_cluster else f"{group.key}@{selections.keep(context, group.members)}"


def cluster_groups(context: Context) -> list[Group]:
    of, rows, found = context.run[clusters], context.run[cohort].rows, found_names(context)
    return [
        Group(
            context, key, name, rows[of == cluster], cluster, note, found_name, colour, grounds=found[cluster].grounds
        )
        for cluster, name, note, found_name, key, colour in named_clusters(context).itertuples()
    ]


def unplaced_names(context: Context) -> list[UnplacedName]:
    context.refuse_if_redacted()
    identities, heirs = Identities(context), [*cluster_groups(context), None]
    found = [(each, *identities.whereabouts(each)) for each in identities.unplaced()]
    return [UnplacedName(each.key, each.name, each.note, heirs[heir], share) for each, heir, share in found]


def _cluster_or_part(context: Context, key: str) -> Group:
    if not re.fullmatch(CLUSTER_KEY, key):
        raise InputError(NO_SUCH_CLUSTER)
    if "@" in key:
        return _kept_part(context, *key.split("@"))
    parent, _, part = key.rpartition(".")
    if parent:
        whole = find_group(context, parent)
        if found := whole.parts()[int(part) :]:
            return replace(found[0], remark=whole.remark)
        raise InputError(NO_SUCH_CLUSTER)
    groups = cluster_groups(context)
    return next((each for each in groups if key in (each.key, str(each.cluster))), None) or _heir(context, key, groups)


def _kept_part(context: Context, key: str, selection: str) -> Group:
    """Today's part if it still has exactly these visitors, and otherwise they themselves."""
    kept = find_group(context, f"lasso:{selection}")
    with suppress(InputError):
        if np.array_equal((part := _cluster_or_part(context, key)).rows, kept.rows):
            return part
    remark = f"These visitors were a part of a cluster, which is not split this way under these settings. {kept.remark}"
    return replace(kept, name="An earlier part of a cluster", remark=remark.strip())


def _heir(context: Context, key: str, groups: list[Group]) -> Group:
    """The cluster that has the most visitors of one that today's settings do not find."""
    identities = Identities(context)
    known = identities.known(key)
    heir, share = identities.whereabouts(known)
    which = f"“{known.name}”" if known.name and not context.redaction else "The cluster that was chosen"
    if heir < 0:
        raise InputError(f"{which} has no visitor who is clustered under these settings.")
    remark = f"{which} is no cluster of its own under these settings. This one has {percent(share)} of its visitors."
    return replace(groups[heir], remark=remark)


def _selection(context: Context, lasso: str) -> Group:
    members, missing = selections.selected(context, lasso)
    remark = f"These settings leave out {counted(missing, 'other selected visitor')}." if missing else ""
    return Group(context, "", "Selection on the map", context.run[cohort].rows[members], remark=remark)


def _doers(context: Context, event: str) -> Group:
    """An event's key quotes the log unredacted, so a redacted group goes by the text that is shown."""
    group = _those(context, context.event_text(event), context.did(event))
    return replace(group, key=f"did:{group.name}") if context.redaction else group


def _with_value(context: Context, condition: str) -> Group:
    name = max((name for name in context.attributes if condition.startswith(f"{name}=")), key=len, default=None)
    if name is None:
        raise InputError("There is no such attribute.")
    value = condition.removeprefix(f"{name}=")
    values = context.shown(tables.ATTRIBUTES, context.attributes[[name]])[name]
    return _those(context, f"{name}: {value or 'unknown'}", (values == value).to_numpy())


def _labelled(context: Context, label: str) -> Group:
    context.refuse_if_redacted()
    marks = context.needed_workspace().notes(context.run[dataset_id]).marks("label")
    return Group(context, "", f"Labelled “{label}”", np.flatnonzero(context.ids.isin(marks.index[marks == label])))


def _fleet(context: Context, key: str) -> Group:
    found = context.run[fleets]
    for number in np.flatnonzero(found.table["key"] == key):
        return Group(context, "", fleet_names(context)[number], np.flatnonzero(found.of == number))
    raise InputError("This log has no such fleet.")


def _automated(context: Context, _: str) -> Group:
    return Group(context, "", "Automated visitors", np.flatnonzero(context.run[is_automated]))


def _those(context: Context, name: str, chosen: np.ndarray) -> Group:
    """The clustered among some visitors, or all of them if none is. `chosen` has an item for each of the log's."""
    rows, clustered = np.flatnonzero(chosen & (context.run[lengths] > 0)), context.run[cohort].rows
    if not len(inside := clustered[chosen[clustered]]):
        return Group(context, "", name, rows, remark="None of these visitors is clustered.")
    aside = np.setdiff1d(rows, inside, assume_unique=True)
    remark = f"This leaves out {counted(len(aside), 'such visitor')} set aside from clustering." if len(aside) else ""
    return Group(context, "", name, inside, remark=remark, left_out=aside)


KINDS = {
    "lasso": _selection,
    "did": _doers,
    "has": _with_value,
    "label": _labelled,
    "fleet": _fleet,
    AUTOMATED: _automated,
}
