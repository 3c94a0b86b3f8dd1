"""A cluster's key, colour, name and note. They follow its visitors through another k, another model or more data.

Every cluster that is shown becomes known to the workspace. Without a workspace, its key and colour are its number.
The clusters of a saved model are always the same ones, and bring their names and colours with them.
"""

import re
from functools import cached_property

import numpy as np
import pandas as pd

from clickscape.pipeline.analysis import tables
from clickscape.pipeline.analysis.context import Context
from clickscape.pipeline.analysis.snapshots import members_now, snapshot_of, snapshots
from clickscape.pipeline.behaviour.clusters.tracking import PURITY, Trace, free_colour, match, traces
from clickscape.pipeline.behaviour.embeddings.saved_model import SavedModel
from clickscape.pipeline.behaviour.explanations.names import Name
from clickscape.pipeline.behaviour.stages import clusters, cohort, k, lexicon, model_in_force
from clickscape.pipeline.errors import InputError
from clickscape.pipeline.workspace.journal import Change
from clickscape.pipeline.workspace.models import cluster_keys
from clickscape.pipeline.workspace.notes import Notes
from clickscape.pipeline.workspace.snapshots import NAMES, KnownCluster

NO_SUCH_CLUSTER = "There is no such cluster under these settings. Pick one on the Clusters page."
# The words of a found name that do not come from a pattern
NAMING_WORDS = (
    "a all and as at back browse but cluster come do glance in including leave log many never often one only or other "
    "others outside page pages probe reach see seldom such than the things to try visit visitors"
)


def named_clusters(context: Context) -> pd.DataFrame:
    """A row for each cluster: name (the user's, if they gave one), note, found_name, key and colour."""
    found, known = [name.text for name in found_names(context)], Identities(context).placed
    columns = {
        "name": [each.name or name for each, name in zip(known, found, strict=True)],
        "note": [each.note for each in known],
        "found_name": found,
        "key": [each.key for each in known],
        "colour": [each.colour for each in known],
    }
    return context.shown(tables.NAMES, pd.DataFrame(columns))


class Identities:
    """The known clusters of a dataset, as they stand in one clustering."""

    def __init__(self, context: Context) -> None:
        self._context, self._run = context, context.run
        self._count, self._model = context.run[k], model_in_force(context.run)
        self._known = snapshots(context).clusters() if context.workspace and not self._model else []

    @cached_property
    def placed(self) -> list[KnownCluster]:
        """Who each of today's clusters is."""
        if self._model:
            return self._of_model(self._model)
        if not self._context.workspace:
            return [KnownCluster(str(number), "", number, number) for number in range(self._count)]
        found = self._matched()
        if new := [cluster for cluster in range(self._count) if cluster not in found]:
            found |= self._introduced(new, [each.colour for each in found.values()])
        colours: list[int] = []
        for cluster, each in found.items():  # two that first had one colour in different views may meet in this one
            if each.colour in colours:
                found[cluster] = each._replace(colour=free_colour([other.colour for other in found.values()], []))
            colours.append(each.colour)
        return [found[cluster] for cluster in range(self._count)]

    def unplaced(self) -> list[KnownCluster]:
        """Those with a name or a note that are none of today's clusters."""
        keys = {each.key for each in self.placed}
        return [each for each in self._known if each.is_written_about and each.key not in keys]

    def known(self, key: str) -> KnownCluster:
        if found := next((each for each in (*self.placed, *self._known) if each.key == key), None):
            return found
        raise InputError(NO_SUCH_CLUSTER)

    def whereabouts(self, known: KnownCluster) -> tuple[int, float]:
        """The cluster that now has most of a known one's visitors, and their share. -1 if none of them is clustered."""
        trace = self._trace(known)
        return (int(trace.shared.argmax()) if trace.shared.any() else -1), trace.shared.max() / max(trace.size, 1)

    def write(self, notes: Notes, key: str, name: str | None, note: str | None) -> Change:
        """None leaves a field as it is. The name that was found for the cluster counts as no name."""
        known = self.known(key)
        if name and known in self.placed and name.strip() == found_names(self._context)[self.placed.index(known)].text:
            name = ""
        self._anchor(known)
        fields = {"name": name, "note": note}
        return notes.change(NAMES, {(key, field): text.strip() for field, text in fields.items() if text is not None})

    def move(self, notes: Notes, key: str, to: str) -> Change:
        """Give one cluster's name and note to another, which has none."""
        source, target = self.known(key), self.known(to)
        if target.is_written_about:
            raise InputError("That cluster has a name or a note of its own.")
        self._anchor(target)
        return notes.change(
            NAMES, {(key, "name"): "", (key, "note"): "", (to, "name"): source.name, (to, "note"): source.note}
        )

    def _of_model(self, model: SavedModel) -> list[KnownCluster]:
        """What is written about them in this dataset goes before the model's names."""
        written = snapshots(self._context).written() if self._context.workspace else {}
        found = []
        for number, (key, cluster) in enumerate(zip(cluster_keys(model.id), model.clusters, strict=False)):
            name, note = written.get(key, ("", ""))
            found.append(KnownCluster(key, "", number, cluster.colour, name or cluster.name, note))
        return found

    def _anchor(self, known: KnownCluster) -> None:
        """A first name or note is about the visitors who were in view when it was written.

        A piece that has half of the anchor at most leaves it as it is, or the whole would lose its key and colour.
        """
        if self._model or known.is_written_about or known not in self.placed:
            return
        cluster, trace = self.placed.index(known), self._trace(known)
        if trace.fits().argmax() != cluster or trace.shared[cluster] > PURITY * trace.shared.sum():
            snapshots(self._context).anchor(known.key, snapshot_of(self._context, self._run[clusters]), cluster)

    def _matched(self) -> dict[int, KnownCluster]:
        """Those written about choose first, and then the others by the age of their snapshots."""
        ages = list(dict.fromkeys(each.snapshot for each in self._known))
        ranks = [-1 if each.is_written_about else ages.index(each.snapshot) for each in self._known]
        name = f"matches {[each[:3] for each in self._known]} {ranks}"
        found = self._run.remembered(clusters, name, lambda: match(list(map(self._trace, self._known)), ranks))
        return {cluster: self._known[position] for cluster, position in found.items()}

    def _introduced(self, new: list[int], in_view: list[int]) -> dict[int, KnownCluster]:
        colours: dict[int, int] = {}
        for cluster in new:
            colours[cluster] = free_colour([*in_view, *colours.values()], [each.colour for each in self._known])
        store = snapshots(self._context)
        keys = store.add_clusters(snapshot_of(self._context, self._run[clusters]), colours)
        known = {each.key: each for each in store.clusters()}
        return {cluster: known[key] for cluster, key in zip(new, keys, strict=True)}

    def _trace(self, known: KnownCluster) -> Trace:
        def make() -> list[Trace]:
            then = snapshots(self._context)[known.snapshot]
            now = np.append(self._run[clusters], -1)[members_now(self._context, then)]
            return traces(then.parts, now, self._count)

        return self._run.remembered(clusters, f"traces {known.snapshot}", make)[known.part]


def found_names(context: Context) -> list[Name]:
    """The name that was found for each cluster: in this log, or in that of the saved model."""
    run = context.run

    def make() -> list[Name]:
        if not (model := model_in_force(run)):
            return context.names_of(run[cohort].rows, run[clusters])
        names = [Name(cluster.found_name) for cluster in model.clusters]
        return _presentable(context, names) if context.redaction else names

    return run.remembered(context.patterns, f"names {run.key(clusters)}", make)


def _presentable(context: Context, names: list[Name]) -> list[Name]:
    """A saved name may quote a page that is hidden now. It stays only if this log can show each of its words."""
    table = context.run[context.patterns].table[["text", "name", "topic", "addition", "absence"]]
    shown = _words(" ".join([NAMING_WORDS, *table.to_numpy().ravel()]))
    hidden = set(context.run[lexicon].places["name"]) - set(context.lexicon.places["name"]) - {""}

    def may_show(name: str) -> bool:
        return _words(name) <= shown and not any(f" {page} " in f" {name.replace(',', ' ')} " for page in hidden)

    return [name if may_show(name.text) else Name(f"Cluster {at + 1}") for at, name in enumerate(names)]


def _words(text: str) -> set[str]:
    """Without short numbers, which count pages or namesakes."""
    return set(re.findall(r"(?!\d{1,2}\b)\b\w+", text.lower()))
