"""The workspace: one private folder that holds all state."""

import os
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

import platformdirs

from clickscape.pipeline.errors import InputError
from clickscape.pipeline.run import Run
from clickscape.pipeline.settings import Settings
from clickscape.pipeline.sources.read import read_events
from clickscape.pipeline.workspace.cache import Cache
from clickscape.pipeline.workspace.datasets import Dataset, Datasets, fingerprint

FORMAT = "1"


class Workspace:
    def __init__(self, folder: Path | str | None = None) -> None:
        self.folder = Path(folder or os.environ.get("CLICKSCAPE_WORKSPACE") or platformdirs.user_data_dir("clickscape"))
        try:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._check_format()
            for name in ("datasets", "cache"):  # private even where the user made the folder above them
                (self.folder / name).mkdir(mode=0o700, exist_ok=True)
        except OSError as error:
            raise InputError(f"The workspace {self.folder} cannot be used: {error.strerror}.") from error
        self.datasets = Datasets(self.folder / "datasets")
        self.cache = Cache(self.folder / "cache")

    def add(self, files: Sequence[Path], columns: Mapping[str, str], simulated_as: str | None = None) -> Dataset:
        """Keep some files as a dataset, unless they already are one."""
        identifier = fingerprint(files, columns)
        if identifier not in self.datasets:
            name = simulated_as or files[0].name + (f" and {len(files) - 1} more" if len(files) > 1 else "")
            self.datasets.add(Dataset(identifier, name, simulated_as is not None), read_events(files, columns))
        return self.datasets[identifier]

    def run(self, dataset: str, settings: Settings) -> Run:
        return Run(dataset, partial(self.datasets.read, dataset), settings, self.cache)

    def run_on_files(self, files: Sequence[Path], columns: Mapping[str, str], settings: Settings) -> Run:
        """Shares its results with the dataset of the same files, but keeps no copy of their events."""
        identifier = fingerprint(files, columns)
        if identifier in self.datasets:
            return self.run(identifier, settings)
        return Run(identifier, partial(read_events, files, columns), settings, self.cache)

    def _check_format(self) -> None:
        marker = self.folder / "format"
        if not (found := marker.exists() and marker.read_text(encoding="utf-8").strip()):
            marker.write_text(FORMAT, encoding="utf-8")
        elif found != FORMAT:
            raise InputError(
                f"The workspace {self.folder} has format {found}, and this Clickscape reads format {FORMAT}. "
                "Upgrade Clickscape, or name another workspace with --workspace."
            )
