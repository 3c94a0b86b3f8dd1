"""The workspace: one private folder that holds all state."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

import platformdirs

from clickscape.pipeline.behaviour.embeddings.saved_model import SavedModel
from clickscape.pipeline.behaviour.inputs import (
    LogRun,
    counted_events,
    excluded_visitors,
    goals,
    ignored_events,
    page_edits,
    renamed_events,
    saved_model,
)
from clickscape.pipeline.engine.cache import Cache
from clickscape.pipeline.engine.dask_cluster import Cluster
from clickscape.pipeline.engine.names import free_name
from clickscape.pipeline.engine.run import Run
from clickscape.pipeline.engine.stage import Input
from clickscape.pipeline.errors import InputError
from clickscape.pipeline.ingest.choices import Choices
from clickscape.pipeline.ingest.log.batches import BatchedLog
from clickscape.pipeline.ingest.log.former_ids import succeeding
from clickscape.pipeline.ingest.merge import merged
from clickscape.pipeline.interests.ontology.store import Ontology
from clickscape.pipeline.interests.profiles.stages import Taxonomy, chosen_histories
from clickscape.pipeline.interests.profiles.store import ProfileStore
from clickscape.pipeline.privacy.aliases import alias_key
from clickscape.pipeline.settings import Settings
from clickscape.pipeline.workspace.additions import check_times, choices_for_adding
from clickscape.pipeline.workspace.datasets import Addition, Dataset, Datasets
from clickscape.pipeline.workspace.event_edits import follow_pages, has_page_edits
from clickscape.pipeline.workspace.fingerprints import fingerprint, unhashed_bytes
from clickscape.pipeline.workspace.gained_hosts import follow_hosts
from clickscape.pipeline.workspace.models import Models, cluster_keys
from clickscape.pipeline.workspace.notes import Notes
from clickscape.pipeline.workspace.snapshots import Snapshots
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
        self.models = Models(self.folder / "models", self.cache)
        # A process that holds the lock has tidied already. If tidying fails, the next change tries again and says why.
        with suppress(OSError, InputError), self.datasets.writing.acquire(blocking=False):
            self._tidy()

    def add(
        self, files: Sequence[Path], choices: Choices, simulated_as: str | None = None, cluster: Cluster | None = None
    ) -> Dataset:
        """Keep some files as a dataset, unless they alone already are one. See also `Dataset.is_renewed_by`."""
        added = fingerprint(files, choices, self.cache, cluster)
        with self._changing():
            if dataset := self.datasets.made_from(added):
                return self.read_again(dataset.id, files, choices) if dataset.is_renewed_by(added) else dataset
            name = free_name(simulated_as or name_of_files(files), {each.name for each in self.datasets.all()})
            identifier = self.datasets.free_id(added)
            dataset = Dataset(name, simulated_as is not None, (added,), (choices,), identifier=identifier)
            self.datasets.save(dataset, choices.read(files, cluster))
        return self.datasets[identifier]

    def extend(self, identifier: str, files: Sequence[Path], choices: Choices) -> Dataset:
        """Add the events that a dataset lacks. It keeps its id, and so its notes. `choices` override its own."""
        with self._changing():
            dataset, name = self.datasets[identifier], name_of_files(files)
            choices = choices_for_adding(dataset, files, choices)
            added = fingerprint(files, choices, self.cache)
            if dataset.is_renewed_by(added):
                return self.read_again(identifier, files, choices)
            if added not in dataset.imports:
                old, new = self.datasets.read(identifier), choices.read(files)
                check_times(old, new, dataset.name, name)
                log = merged(old, new, name)
                grown = replace(dataset, imports=(*dataset.imports, added), choices=(*dataset.choices, choices))
                self._follow_pages(identifier, log)
                self.datasets.save(replace(grown, addition=Addition(name, log.events - old.events)), log)
        return self.datasets[identifier]

    def undo_addition(self, identifier: str, version: str) -> Dataset:
        """Take back the addition that led to this version of a dataset. Its name and notes stay as they are."""
        with self._changing():
            dataset = self.datasets[identifier]
            if dataset.version != version or not dataset.addition:
                raise InputError(f"{dataset.name} has changed since, so this cannot be undone.")
            self.datasets.keep_ids(dataset.before_addition)
            self.datasets.save(dataset.before_addition)
            self.cache.clear()  # results hold what was added too
        return self.datasets[identifier]

    def read_again(self, identifier: str, files: Sequence[Path], choices: Choices) -> Dataset:
        """Replace all of a dataset's events with those of the files, atomically. It keeps its id, name and notes."""
        imports = (fingerprint(files, choices, self.cache),)
        with self._changing():
            old = self.datasets[identifier]
            new = Dataset(old.name, old.simulated, imports, (choices,), revision=old.revision + 1, identifier=old.id)
            new = replace(new, renamed=old.renamed)
            log, joined = choices.read(files), self.datasets.joined_ids(identifier)
            self._follow_pages(identifier, log)
            self.datasets.save(new, log.having(joined_ids=succeeding(joined, log.visitors, log.joined_ids)))
            self.cache.clear()  # results hold what was replaced too
        return self.datasets[identifier]

    def rename(self, identifier: str, name: str) -> None:
        with self._changing():
            self.datasets.save(replace(self.datasets[identifier], name=name, renamed=True))

    def holdings(self, identifier: str) -> dict[str, int]:
        """How many things of each kind `delete` would remove, by the kind's name in the singular."""
        notes, counts = self.notes(identifier), {}
        with suppress(InputError):  # a dataset whose events are damaged can still be deleted
            log = self.run(identifier, Settings()).log
            counts = {"event": log.events, "visitor": len(log.visitors)}
        written, (renamed, ignored) = self.snapshots(identifier).written().values(), notes.event_edits()
        return counts | {
            "cluster name": sum(bool(name) for name, _ in written),
            "note": sum(bool(note) for _, note in written),
            "mark": len(notes.marks("verdict")) + len(notes.marks("excluded")),
            "label": len(notes.marks("label")),
            "event edit": len(renamed) + len(ignored) + len(notes.counted_events()),
            "page edit": len(notes.page_edits()),
            "goal": len({notes.goals().chosen, *dict(notes.goals().funnels)} - {""}),
            "segment": len(notes.segments()),
            "privacy choice": len(notes.hidden_choices()),
            "correction": len(self.profiles.own(identifier)),
            "pruned topic": len(self.profiles.pruned(identifier)),
        }

    def delete(self, identifier: str) -> None:
        """Remove a dataset and all that was written about it, if it is there. After a kill, the next start goes on."""
        with self.datasets.writing:
            if identifier in self.datasets:
                self.datasets.begin_delete(identifier)
            self._tidy()

    def keep_model(self, model: SavedModel, dataset: str = "") -> None:
        """`dataset` is the one that it was made from, if any. The model outlasts it."""
        with self._changing():
            self.models.add(model, dataset and self.datasets[dataset].id)

    def delete_model(self, identifier: str) -> None:
        """Remove a saved model, the results under it, and what was written about its clusters."""
        with self._changing():
            file = self.models.file(identifier)
            self.notes("").erase_clusters(cluster_keys(identifier))
            self.cache.clear()  # before its file goes, so that after a kill the model is still there to be deleted
            file.unlink()
            self.cache.clear()  # of what a job stored in between
            self.models.sweep()

    def run(self, dataset: str, settings: Settings) -> LogRun:
        """A run on a stored dataset. Once its events are gone, the run raises InputError rather than store a result."""
        version = self.datasets[dataset].version
        run = self._run(dataset, version, partial(self.datasets.read, dataset, version), settings)
        return replace(run, cache=self.cache.checking(partial(self._check_version, dataset, version)))

    def guarded(self, run: LogRun) -> LogRun:
        """The run, which raises InputError rather than store a result once its saved model or a history is deleted."""
        model, histories = run[saved_model], run[chosen_histories]
        cache = run.cache.checking(lambda: [kept.store.history(kept.id) for kept in histories])
        return replace(run, cache=cache.checking(lambda: model and self.models.file(model.id)))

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
        return Notes(self.folder / "notes" / "notes.sqlite", dataset, partial(self.datasets.joined_ids, dataset))

    def snapshots(self, dataset: str) -> Snapshots:
        return Snapshots(self.notes(dataset).file, dataset)

    def run_on_files(self, files: Sequence[Path], choices: Choices, settings: Settings) -> LogRun:
        """Shares its results and notes with the dataset of the same files, but keeps no copy of their events."""
        read: Callable[[], BatchedLog] = partial(choices.read, files)
        if early := unhashed_bytes(files, self.cache) > SLOW_TO_HASH:
            pool = ThreadPoolExecutor(1)
            read = pool.submit(read).result  # new files are read while they are hashed
            pool.shutdown(wait=False)
        named = fingerprint(files, choices, self.cache)
        kept = self.datasets.made_from(named)
        if kept and not early and not kept.is_renewed_by(named):
            return self.run(kept.id, settings)
        return self._run(kept.id if kept else self.datasets.free_id(named), named, read, settings)

    def taxonomy(self) -> Taxonomy:
        """The ontology and the corrections as they are now."""
        return Taxonomy(self.ontology, self.ontology.about.id, self.profiles.corrections())

    @contextmanager
    def _changing(self) -> Iterator[None]:
        """Lock the datasets. Tidying comes first, or a new dataset could take over the notes of a half-deleted one."""
        with self.datasets.writing:
            self._tidy()
            yield

    def _follow_pages(self, identifier: str, log: BatchedLog) -> None:
        """Before a dataset's events become those of `log`, let what was written of its pages follow them."""
        with suppress(InputError):  # its old events may be damaged
            notes, old = self.notes(identifier), self.datasets.read(identifier)
            follow_hosts(notes, self.profiles, identifier, old, log)
            if has_page_edits(notes):
                follow_pages(notes, old, log)

    def _tidy(self) -> None:
        """Finish the deletes that have begun, and remove what killed imports left. The caller holds the lock."""
        self.datasets.sweep()
        for identifier in self.datasets.half_deleted():
            self.notes(identifier).erase()
            self.profiles.delete_edits(identifier)
            self.cache.clear()  # results hold visitors' ids and events too, under keys that do not tell whose
            self.datasets.end_delete(identifier)
        self.profiles.forget_deleted(self.cache)

    def _check_version(self, dataset: str, version: str) -> None:
        """An addition leaves the earlier version in place. Undoing one, or reading again, removes events for good."""
        found = self.datasets[dataset]
        if version not in (found.version, found.addition and found.before_addition.version):
            raise InputError(f"The events of {found.name} have been replaced. Load the page again.")

    def _run(self, dataset: str, version: str, read: Callable[[], BatchedLog], settings: Settings) -> LogRun:
        """A run that is given what users have written about the dataset."""
        notes = self.notes(dataset)
        renamed, ignored = notes.event_edits()
        run = Run(f"{dataset} {version}", read, settings, self.cache).given(dataset_id, dataset)
        run = run.given(renamed_events, renamed).given(ignored_events, ignored)
        run = run.given(counted_events, notes.counted_events()).given(page_edits, notes.page_edits())
        return run.given(goals, notes.goals()).given(excluded_visitors, tuple(sorted(notes.marks("excluded").index)))


def opened(workspace: Workspace | Path | str | None) -> Workspace:
    """A workspace as it is, or the one in a folder, or else the user's own."""
    return workspace if isinstance(workspace, Workspace) else Workspace(workspace)


def name_of_files(files: Sequence[Path]) -> str:
    return files[0].resolve().name + (f" and {len(files) - 1} more" if len(files) > 1 else "")
