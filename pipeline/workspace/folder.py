"""The workspace: one private folder that holds all state."""

import os
import sqlite3
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import platformdirs

from clickscape.pipeline.errors import InputError
from clickscape.pipeline.interests.ontology.store import Ontology
from clickscape.pipeline.interests.profiles.store import ProfileStore
from clickscape.pipeline.run import Run
from clickscape.pipeline.settings import Settings
from clickscape.pipeline.sources.log import Reading
from clickscape.pipeline.sources.read import read_events
from clickscape.pipeline.workspace.cache import Cache
from clickscape.pipeline.workspace.datasets import Dataset, Datasets, fingerprint
from clickscape.pipeline.workspace.notes import Notes

FORMAT = "1"


class Workspace:
    def __init__(self, folder: Path | str | None = None) -> None:
        self.folder = Path(folder or os.environ.get("CLICKSCAPE_WORKSPACE") or platformdirs.user_data_dir("clickscape"))
        try:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._check_format()
            for name in ("datasets", "cache", "notes"):  # private even where the user made the folder above them
                (self.folder / name).mkdir(mode=0o700, exist_ok=True)
        except OSError as error:
            raise InputError(f"The workspace {self.folder} cannot be used: {error.strerror}.") from error
        self.datasets = Datasets(self.folder / "datasets")
        self.ontology = Ontology(self.folder / "ontology")
        try:
            self.cache = Cache(self.folder / "cache")
        except sqlite3.DatabaseError as error:
            raise InputError(
                f"The cache is unusable ({error}). It is safe to delete {self.folder / 'cache'}."
            ) from error

    def add(self, files: Sequence[Path], columns: Mapping[str, str], simulated_as: str | None = None) -> Dataset:
        """Keep some files as a dataset, unless they already are one."""
        identifier = fingerprint(files, columns)
        if identifier not in self.datasets:
            name = simulated_as or files[0].name + (f" and {len(files) - 1} more" if len(files) > 1 else "")
            self.datasets.add(Dataset(identifier, name, simulated_as is not None), read_events(files, columns))
        return self.datasets[identifier]

    def run(self, dataset: str, settings: Settings) -> Run:
        return self._run(dataset, partial(self.datasets.read, dataset), settings)

    @property
    def profiles(self) -> ProfileStore:
        return ProfileStore(self.folder / "notes" / "profiles.sqlite", self.cache)

    def notes(self, dataset: str) -> Notes:
        return Notes(self.folder / "notes" / "notes.sqlite", dataset)

    def run_on_files(self, files: Sequence[Path], columns: Mapping[str, str], settings: Settings) -> Run:
        """Shares its results with the dataset of the same files, but keeps no copy of their events."""
        identifier = fingerprint(files, columns)
        if identifier in self.datasets:
            return self.run(identifier, settings)
        return self._run(identifier, partial(read_events, files, columns), settings)

    def _run(self, dataset: str, read: Callable[[], Reading], settings: Settings) -> Run:
        notes = self.notes(dataset)
        without = (*settings.without, *notes.marks("excluded").index)
        return Run(dataset, read, replace(settings, without=without), self.cache, notes, self)

    def _check_format(self) -> None:
        marker = self.folder / "format"
        if not (found := marker.exists() and marker.read_text(encoding="utf-8").strip()):
            marker.write_text(FORMAT, encoding="utf-8")
        elif found != FORMAT:
            raise InputError(
                f"The workspace {self.folder} has format {found}, and this Clickscape reads format {FORMAT}. "
                "Upgrade Clickscape, or name another workspace with --workspace."
            )
