"""A user's name and note follow a cluster's visitors, not its number."""

from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from clickscape.pipeline.behaviour.explanations.stages import names
from clickscape.pipeline.behaviour.inputs import LogRun
from clickscape.pipeline.behaviour.stages import clusters, cohort
from clickscape.pipeline.workspace.notes import ClusterNote, Notes

FOLLOWS = 0.5  # Jaccard overlap; above a half, no other cluster can claim the same note
SAME = 0.9  # an edit to a looser match is a new note, so that the cluster first written about keeps its own


def named_clusters(run: LogRun) -> pd.DataFrame:
    """By cluster: name (the user's, if they gave one), note and found_name."""
    table = pd.DataFrame({"name": run[names], "note": "", "found_name": run[names]})
    for cluster, (_, written) in _matches(run).items():
        table.loc[cluster, ["name", "note"]] = [written.name or run[names][cluster], written.note]
    return table


def annotate(run: LogRun, notes: Notes, cluster: int, name: str, note: str) -> None:
    """An empty name gives the cluster back the one that was found for it."""
    name = "" if name.strip() == run[names][cluster] else name.strip()
    overlap, written = _matches(run).get(cluster, (0, None))
    if written and overlap >= SAME:
        notes.change_cluster_note(replace(written, name=name, note=note.strip()))
    else:
        rows = run[cohort].rows[run[clusters] == cluster]
        notes.add_cluster_note(run.log.visitors.iloc[rows].tolist(), name, note.strip())


def _matches(run: LogRun) -> dict[int, tuple[float, ClusterNote]]:
    found: dict[int, tuple[float, ClusterNote]] = {}
    if run.notes is None:
        return found
    sizes = np.bincount(run[clusters])
    for written in run.notes.cluster_notes():
        members = run.remembered(cohort, f"note {written.id}", partial(_members, run, run.notes, written))
        shared = np.bincount(run[clusters][members], minlength=len(sizes))
        overlaps = shared / np.maximum(sizes + len(members) - shared, 1)
        if overlaps.max() > found.get(best := int(overlaps.argmax()), (FOLLOWS,))[0]:
            found[best] = overlaps[best], written
    return found


def _members(run: LogRun, notes: Notes, written: ClusterNote) -> np.ndarray:
    return np.flatnonzero(run.log.visitors.iloc[run[cohort].rows].isin(notes.visitors_of(written)))
