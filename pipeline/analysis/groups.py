"""Groups of visitors, each known by a key that fits in a URL.

| Key | Group |
|---|---|
| `c1f3a9e`, or `3` | a cluster by its lasting key, or by its number under today's settings |
| `c1f3a9e.1@ID`, or `c1f3a9e.1` | a part of it by its visitors, or by its place in today's split |
| `lasso:ID`, or `lasso:x,y,x,y,…` | a selection by its visitors, or by an outline on today's map |
| `did:EVENT` | all who did an event |
| `has:ATTRIBUTE=VALUE` | all who have a value of an attribute |
| `where:DEFINITION` | a segment, as in `where:did /cart and device is mobile`: see `behaviour/segments/definition.py` |
| `segment:ID` | a saved segment |
| `finding:KEY` | all whom a finding is about |
| `label:NAME` | all whom the user gave a label |
| `fleet:KEY` | a fleet |
| `automated` | all who are surely automated |
"""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from clickscape.pipeline.analysis import finding_members, segment_members, selections, tables
from clickscape.pipeline.analysis.cluster_identity import NO_SUCH_CLUSTER, Identities, found_names, named_clusters
from clickscape.pipeline.analysis.context import Context
from clickscape.pipeline.analysis.fleet_names import fleet_names
from clickscape.pipeline.analysis.segment_members import SAVED, WHERE
from clickscape.pipeline.behaviour.explanations.split import Split, split, widened
from clickscape.pipeline.behaviour.explanations.stages import patterns
from clickscape.pipeline.behaviour.goals.stages import indexed_log, people, present
from clickscape.pipeline.behaviour.segments.definition import Condition, Has, Within
from clickscape.pipeline.behaviour.stages import (
    clusters,
    cohort,
    fleets,
    is_automated,
    k,
    robots,
    stability,
    vectors,
)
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
    note: str = ""  # the user's on a cluster, or a saved segment's definition in words
    found_name: str = ""  # of a cluster, before the user named it
    colour: int = -1  # the number of its cluster's colour
    remark: str = ""  # how it differs from the group that was asked for, under today's settings
    # The rows of those who would belong to it if they were not automated
    left_out: np.ndarray = field(default_factory=lambda: np.empty(0, int), repr=False)
    grounds: tuple[int, ...] = field(default=(), repr=False)  # the rows of the patterns that its found name rests on
    of_people: bool = False  # whether it is drawn from all people, however brief, and not from the clustered alone
    # What it was selected by, and so is no news about it: the texts of some events, and the names of some attributes
    by_events: tuple[str, ...] = field(default=(), repr=False)
    by_attributes: tuple[str, ...] = field(default=(), repr=False)

    @property
    def is_cluster(self) -> bool:
        return self.cluster >= 0 and "." not in self.key

    @property
    def size(self) -> int:
        return len(self.rows)

    @property
    def share(self) -> float:
        """Its size as a share of its `whole`."""
        return self.size / len(self.whole)

    @cached_property
    def whole(self) -> np.ndarray:
        """The rows of those it is drawn from: the clustered visitors, all people, or for robots all visitors."""
        run = self._context.run
        if self.is_clustered:
            return run[cohort].rows
        are_people = self.of_people and run[people][self.rows].all()
        return np.flatnonzero(run[people]) if are_people else np.arange(len(run.log.visitors))

    @property
    def is_clustered(self) -> bool:
        """Whether it is drawn from the clustered visitors."""
        return not self.of_people and len(self.members) == self.size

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
        """The clustered visitors who are not in it or, if it is `of_people`, all other people."""
        run = self._context.run
        among = np.flatnonzero(run[people]) if self.of_people else run[cohort].rows
        rows = np.setdiff1d(among, self.rows, assume_unique=True)
        return Group(self._context, "", "Everyone else", rows, of_people=self.of_people)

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
    run, found = context.run, found_names(context)

    def rows(cluster: int) -> np.ndarray:
        return run.remembered(clusters, f"rows {cluster}", lambda: run[cohort].rows[run[clusters] == cluster])

    return [
        Group(context, key, name, rows(cluster), cluster, note, found_name, colour, grounds=found[cluster].grounds)
        for cluster, name, note, found_name, key, colour in named_clusters(context).itertuples()
    ]


def segment_group(context: Context, conditions: Sequence[Condition], inside: tuple[str, ...] = ()) -> Group:
    """All people who meet every condition, who may be none. `inside` has the saved segments that are defined by it.

    Robots are in it only if it asks for those in a group that has them.
    """
    matcher = segment_members.Matcher(context, partial(_named_in_segment, context, inside))
    met = list(map(matcher.met, conditions))
    name, chosen = segment_members.sentence(conditions, met), np.all([each.chosen for each in met], axis=0)
    if any(isinstance(each, Within) and not each.negated for each in conditions):
        group = Group(context, "", name, np.flatnonzero(chosen), of_people=True)
    else:
        group = _people_among(context, name, chosen)
    log = context.run[indexed_log]
    texts = [text for step in segment_members.steps_in(conditions) for text in log.events["text"][log.matching(step)]]
    attributes = tuple(each.attribute for each in conditions if isinstance(each, Has))
    key = segment_members.key_of(context, conditions)
    remark = " ".join(filter(None, [*(each.remark for each in met), group.remark]))
    return replace(group, key=key, remark=remark, by_events=tuple(texts), by_attributes=attributes)


def saved_group(context: Context, segment: str, inside: tuple[str, ...] = ()) -> Group:
    """A saved segment by its id, though nobody may be in it. Its note is its definition in words."""
    if segment in inside:
        raise InputError("A segment cannot be defined by itself.")
    name, definition = segment_members.saved_one(context, segment)
    group = _defined(context, definition, (*inside, segment))
    return replace(group, key=f"{SAVED}:{segment}", name=name, note=f"{group.name}.")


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
    text = context.event_text(event)
    group = replace(_those(context, text, context.did(event)), by_events=(text,))
    return replace(group, key=f"did:{group.name}") if context.redaction else group


def _with_value(context: Context, condition: str) -> Group:
    name = max((name for name in context.attributes if condition.startswith(f"{name}=")), key=len, default=None)
    if name is None:
        raise InputError("There is no such attribute.")
    value = condition.removeprefix(f"{name}=")
    values = context.shown(tables.ATTRIBUTES, context.attributes[[name]])[name]
    group = _those(context, f"{name}: {value or 'unknown'}", (values == value).to_numpy())
    return replace(group, by_attributes=(name,))


def _defined(context: Context, text: str, inside: tuple[str, ...] = ()) -> Group:
    """What is wrong with a definition would quote it, so a redacted analysis does not say."""
    try:
        return segment_group(context, segment_members.conditions_in(context, text), inside)
    except InputError:
        context.refuse_if_redacted(segment_members.UNREADABLE)
        raise


def _named_in_segment(context: Context, inside: tuple[str, ...], key: str) -> Group:
    kind, _, rest = key.partition(":")
    nested = {WHERE: _defined, SAVED: saved_group}
    return nested[kind](context, rest, inside) if kind in nested else find_group(context, key)


def _finding(context: Context, key: str) -> Group:
    name, rows = finding_members.members(context, key)
    return Group(context, "", name, rows, of_people=True)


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
    """The people among some visitors, or the robots if there is nobody else."""
    group = _people_among(context, name, chosen)
    return group if group.size else Group(context, "", name, group.left_out, remark="All of these are automated.")


def _people_among(context: Context, name: str, chosen: np.ndarray) -> Group:
    """`chosen` has an item for each visitor of the log."""
    run = context.run
    aside = np.flatnonzero(chosen & run[robots] & run[present])
    remark = f"This leaves out {counted(len(aside), 'automated visitor')}." if len(aside) else ""
    return Group(context, "", name, np.flatnonzero(chosen & run[people]), remark=remark, left_out=aside, of_people=True)


KINDS: dict[str, Callable[[Context, str], Group]] = {
    "lasso": _selection,
    "did": _doers,
    "has": _with_value,
    WHERE: _defined,
    SAVED: saved_group,
    "finding": _finding,
    "label": _labelled,
    "fleet": _fleet,
    AUTOMATED: _automated,
}
