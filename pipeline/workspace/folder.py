"""The workspace: one private folder that holds all state."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

import platformdirs

from clickscape.pipeline.behaviour.inputs import LogRun, excluded_visitors, ignored_events, renamed_events
from clickscape.pipeline.engine.cache import Cache
from clickscape.pipeline.engine.run import Run
from clickscape.pipeline.engine.stage import Input
from clickscape.pipeline.errors import InputError
from clickscape.pipeline.ingest.choices import Choices
from clickscape.pipeline.ingest.log.batches import BatchedLog
from clickscape.pipeline.ingest.merge import merged
from clickscape.pipeline.interests.ontology.store import Ontology
from clickscape.pipeline.interests.profiles.stages import Taxonomy
from clickscape.pipeline.interests.profiles.store import ProfileStore
from clickscape.pipeline.privacy.aliases import alias_key
from clickscape.pipeline.settings import Settings
from clickscape.pipeline.workspace.datasets import Dataset, Datasets
from clickscape.pipeline.workspace.fingerprints import fingerprint, unhashed_bytes
from clickscape.pipeline.workspace.notes import Notes
from clickscape.pipeline.workspace.upgrade import bring_up_to_date

if TYPE_CHECKING:
    from clickscape.pipeline.interests.live.store import Live

SLOW_TO_HASH = 10**7  # bytes, which take a hundredth of a second or so

dataset_id: Input[str] = Input("dataset", "")  # whose notes belong to a run; no stage reads it


class Workspace:
    def __init__(self, folder: Path | str | None = None) -> None:
        self.folder = Path(folder or os.environ.get("CLICKSCAPE_WORKSPACE") or platformdirs.user_data_dir("clickscape"))
        try:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            bring_up_to_date(self.folder)
            for name in ("datasets", "cache", "notes"):  # private even where the user made the folder above them
                (self.folder / name).mkdir(mode=0o700, exist_ok=True)
        except OSError as error:
            raise InputError(f"The workspace {self.folder} cannot be used: {error.strerror}.") from error
        self.datasets = Datasets(self.folder / "datasets")
        self.ontology = Ontology(self.folder / "ontology")
        self.cache = Cache(self.folder / "cache")

    def add(self, files: Sequence[Path], choices: Choices, simulated_as: str | None = None) -> Dataset:
        """Keep some files as a dataset, unless they already are one. See also `Dataset.is_renewed_by`."""
        added = fingerprint(files, choices, self.cache)
        with self.datasets.writing:
            if dataset := self.datasets.made_from(added):
                return self.read_again(dataset.id, files, choices) if dataset.is_renewed_by(added) else dataset
            name, identifier = simulated_as or name_of_files(files), self.datasets.free_id(added)
            dataset = Dataset(name, simulated_as is not None, (added,), (choices,), identifier=identifier)
            self.datasets.save(dataset, choices.read(files))
        return self.datasets[identifier]

    def extend(self, identifier: str, files: Sequence[Path], choices: Choices) -> Dataset:
        """Add the events that a dataset lacks. It keeps its id, and so its notes."""
        added = fingerprint(files, choices, self.cache)
        with self.datasets.writing:
            if (dataset := self.datasets[identifier]).is_renewed_by(added):
                return self.read_again(identifier, files, choices)
            if added not in dataset.imports:
                log = merged(self.datasets.read(identifier), choices.read(files), name_of_files(files))
                imports = (*dataset.imports, added)
                self.datasets.save(replace(dataset, imports=imports, choices=(*dataset.choices, choices)), log)
        return self.datasets[identifier]

    def read_again(self, identifier: str, files: Sequence[Path], choices: Choices) -> Dataset:
        """Replace all of a dataset's events with those of the files, atomically. It keeps its id, name and notes."""
        imports = (fingerprint(files, choices, self.cache),)
        with self.datasets.writing:
            old = self.datasets[identifier]
            new = Dataset(old.name, old.simulated, imports, (choices,), revision=old.revision + 1, identifier=old.id)
            self.datasets.save(new, choices.read(files))
        return self.datasets[identifier]

    def delete(self, identifier: str) -> None:
        self.datasets.delete(identifier)
        self.notes(identifier).erase()
        self.profiles.delete_edits(identifier)
        self.cache.clear()  # results hold visitors' ids and events too, under keys that do not tell whose

    def run(self, dataset: str, settings: Settings) -> LogRun:
        version = self.datasets[dataset].version
        return self._run(dataset, version, partial(self.datasets.read, dataset, version), settings)

    @property
    def profiles(self) -> ProfileStore:
        return ProfileStore(self.folder / "notes" / "profiles.sqlite")

    @cached_property
    def live(self) -> "Live":
        from clickscape.pipeline.interests.live.store import Live  # slow to load, and most commands never need it

        return Live(self.folder / "notes" / "live.sqlite", self.ontology, self.profiles)

    @property
    def alias_key(self) -> bytes:
        """The secret behind the aliases in reports and while presenting."""
        return alias_key(self.folder / "notes" / "aliases.key")

    def notes(self, dataset: str) -> Notes:
        return Notes(self.folder / "notes" / "notes.sqlite", dataset)

    def run_on_files(self, files: Sequence[Path], choices: Choices, settings: Settings) -> LogRun:
        """Shares its results and notes with the dataset of the same files, but keeps no copy of their events."""
        read: Callable[[], BatchedLog] = partial(choices.read, files)
        if early := unhashed_bytes(files, self.cache) > SLOW_TO_HASH:
            pool = ThreadPoolExecutor(1)
            read = pool.submit(read).result  # new files are read while they are hashed
            pool.shutdown(wait=False)
        named = fingerprint(files, choices, self.cache)
        kept = self.datasets.made_from(named)
        if kept and not early and kept.imports == (named,) and not kept.is_renewed_by(named):
            return self.run(kept.id, settings)
        return self._run(kept.id if kept else named, named, read, settings)

    def taxonomy(self) -> Taxonomy:
        """The ontology and the corrections as they are now."""
        return Taxonomy(self.ontology, self.ontology.about.id, self.profiles.corrections())

    def _run(self, dataset: str, version: str, read: Callable[[], BatchedLog], settings: Settings) -> LogRun:
        """A run that is given what users have written about the dataset."""
        notes = self.notes(dataset)
        renamed, ignored = notes.event_edits()
        run = Run(f"{dataset} {version}", read, settings, self.cache).given(dataset_id, dataset)
        run = run.given(renamed_events, renamed).given(ignored_events, ignored)
        return run.given(excluded_visitors, tuple(sorted(notes.marks("excluded").index)))


def opened(workspace: Workspace | Path | str | None) -> Workspace:
    """A workspace as it is, or the one in a folder, or else the user's own."""
    return workspace if isinstance(workspace, Workspace) else Workspace(workspace)


def name_of_files(files: Sequence[Path]) -> str:
    return files[0].resolve().name + (f" and {len(files) - 1} more" if len(files) > 1 else "")
