"""Clusters' names. A user's name and note follow a cluster's visitors, not its number."""

from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from clickscape.pipeline.analysis import tables
from clickscape.pipeline.analysis.context import Context
from clickscape.pipeline.behaviour.inputs import LogRun
from clickscape.pipeline.behaviour.stages import clusters, cohort
from clickscape.pipeline.workspace.notes import ClusterNote, Notes

FOLLOWS = 0.5  # Jaccard overlap; above a half, no other cluster can claim the same note
SAME = 0.9  # an edit to a looser match is a new note, so that the cluster first written about keeps its own


def named_clusters(context: Context) -> pd.DataFrame:
    """A row for each cluster: name (the user's, if they gave one), note and found_name."""
    found = _found_names(context)
    names, notes = list(found), [""] * len(found)
    for cluster, (_, written) in _matches(context.run, context.notes).items():
        names[cluster], notes[cluster] = written.name or found[cluster], written.note
    return context.shown(tables.NAMES, pd.DataFrame({"name": names, "note": notes, "found_name": found}))


def annotate(context: Context, notes: Notes, cluster: int, name: str, note: str) -> None:
    """Keep a name and a note for a cluster. An empty name gives it back the one that was found for it."""
    run = context.run
    name = "" if name.strip() == _found_names(context)[cluster] else name.strip()
    overlap, written = _matches(run, notes).get(cluster, (0, None))
    if written and overlap >= SAME:
        notes.change_cluster_note(replace(written, name=name, note=note.strip()))
    else:
        rows = run[cohort].rows[run[clusters] == cluster]
        notes.add_cluster_note(run.log.visitors.iloc[rows].tolist(), name, note.strip())


def _found_names(context: Context) -> list[str]:
    run = context.run
    name = f"names {run.key(clusters)}"
    return run.remembered(
        context.patterns, name, lambda: context.names_of(np.arange(len(run[clusters])), run[clusters])
    )


def _matches(run: LogRun, notes: Notes | None) -> dict[int, tuple[float, ClusterNote]]:
    """For each cluster that has one, the note that overlaps it most, and that overlap."""
    found: dict[int, tuple[float, ClusterNote]] = {}
    if notes is None:
        return found
    sizes = np.bincount(run[clusters])
    for written in notes.cluster_notes():
        members = run.remembered(cohort, f"note {written.id}", partial(_members, run, notes, written))
        shared = np.bincount(run[clusters][members], minlength=len(sizes))
        overlaps = shared / np.maximum(sizes + len(members) - shared, 1)
        if overlaps.max() > found.get(best := int(overlaps.argmax()), (FOLLOWS,))[0]:
            found[best] = overlaps[best], written
    return found


def _members(run: LogRun, notes: Notes, written: ClusterNote) -> np.ndarray:
    return np.flatnonzero(run.log.visitors.iloc[run[cohort].rows].isin(notes.visitors_of(written)))
