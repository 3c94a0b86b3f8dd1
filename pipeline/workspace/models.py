"""Saved models for the dashboard. Each is one file, in a folder named after the dataset that it was made from."""

import re
import shutil
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from clickscape.pipeline.behaviour.embeddings.model_file import model_text, read_model
from clickscape.pipeline.behaviour.embeddings.saved_model import SavedModel
from clickscape.pipeline.engine.cache import Cache
from clickscape.pipeline.errors import InputError
from clickscape.pipeline.export import write_output
from clickscape.pipeline.settings import MAX_K
from clickscape.pipeline.workspace.fingerprints import digest

UPLOADED = "uploaded"  # the folder of those that belong to no dataset
SUFFIX = ".model"


class KeptModel(NamedTuple):
    id: str
    dataset: str  # that it was made from, which may be gone; empty if it was uploaded
    model: SavedModel | None  # None if its file cannot be read


def cluster_keys(model: str) -> list[str]:
    """The keys of a model's clusters, from its id, for as many as a model can have."""
    return ["c" + digest(f"{model} {number}".encode())[:6] for number in range(MAX_K)]


@dataclass(frozen=True)
class Models:
    folder: Path
    cache: Cache

    def __getitem__(self, identifier: str) -> SavedModel:
        file = self.file(identifier)
        return self.cache.fetch(f"model {identifier}", lambda: read_model(file), store=False)

    def file(self, identifier: str) -> Path:
        for file in self._files():
            if file.stem == identifier:
                return file
        raise InputError("This link is to a saved model that is not in this workspace.")

    def all(self) -> list[KeptModel]:
        """The newest first."""
        found = []
        for file in sorted(self._files(), key=lambda file: -file.stat().st_mtime):
            model = None
            with suppress(InputError):
                model = self[file.stem]
            found.append(KeptModel(file.stem, file.parent.name.replace(UPLOADED, ""), model))
        return found

    def add(self, model: SavedModel, dataset: str) -> None:
        """One that is there already stays where it is."""
        if all(file.stem != model.id for file in self._files()):
            self.folder.mkdir(mode=0o700, exist_ok=True)
            write_output(self.folder / (dataset or UPLOADED) / f"{model.id}{SUFFIX}", model_text(model))

    def sweep(self) -> None:
        """Remove the folders that hold no model, with any draft that a killed process left in them."""
        for folder in set(self.folder.glob("*/")) - {file.parent for file in self._files()}:
            shutil.rmtree(folder)

    def _files(self) -> Iterator[Path]:
        return (file for file in self.folder.glob(f"*/*{SUFFIX}") if re.fullmatch("[0-9a-f]{16}", file.stem))
