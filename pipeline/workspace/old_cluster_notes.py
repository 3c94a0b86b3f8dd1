"""The upgrade of clusters' names and notes to format 3. Before it, each was kept with a list of visitors' ids."""

import json
import zlib
from contextlib import suppress
from pathlib import Path

import pandas as pd

from clickscape.pipeline.engine.arrays import hashes
from clickscape.pipeline.engine.sqlite import transaction
from clickscape.pipeline.errors import InputError
from clickscape.pipeline.workspace.datasets import Datasets
from clickscape.pipeline.workspace.notes import Notes
from clickscape.pipeline.workspace.snapshots import NAMES, Snapshot, Snapshots


def anchor_cluster_notes(folder: Path) -> None:
    """Each becomes a known cluster, anchored to its visitors among all of its dataset's."""
    if not (file := folder / "notes" / "notes.sqlite").exists():
        return
    with transaction(file, "CREATE TABLE IF NOT EXISTS cluster_notes (id, dataset, name, note, visitors)") as database:
        rows = database.execute("SELECT dataset, name, note, visitors FROM cluster_notes ORDER BY id").fetchall()
    everyone = {dataset: _visitors(folder, dataset) for dataset in {row[0] for row in rows}}
    for colour, (dataset, name, note, packed) in enumerate(rows):
        members = pd.Index(json.loads(zlib.decompress(packed)), dtype="str")
        visitors = everyone[dataset].union(members)
        snapshot = Snapshot(hashes(visitors), visitors.isin(members))
        [key] = Snapshots(file, dataset).add_clusters(snapshot, {1: colour})
        Notes(file, dataset).change(NAMES, {(key, "name"): name, (key, "note"): note})
    with transaction(file, "SELECT 1") as database:
        database.execute("DROP TABLE cluster_notes")


def _visitors(folder: Path, dataset: str) -> pd.Index:
    datasets = Datasets(folder / "datasets")
    with suppress(InputError):  # a damaged dataset does not keep the others from opening
        return pd.Index(datasets.stored(dataset, datasets[dataset].version).visitors)
    return pd.Index([], dtype="str")
