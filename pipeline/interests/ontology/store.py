"""A workspace's ontology: the one that was imported, or else the starter."""

import threading
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from clickscape.pipeline.errors import InputError
from clickscape.pipeline.interests.ontology import starter
from clickscape.pipeline.interests.ontology.about import FORMAT, About
from clickscape.pipeline.interests.ontology.index_store import RECOVERY_ADVICE, IndexStore, StoredIndex

if TYPE_CHECKING:
    from clickscape.pipeline.interests.classifier.classify import Classifier

ENCODER_FILE = "encoder.txt"


class Ontology:
    """The ontology in a workspace's folder. It keeps classifiers open, and threads may share it."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._imported, self._starter = IndexStore(folder / "imported"), IndexStore(folder / "starter")
        self._open: dict[tuple[StoredIndex, str, str | None], Classifier] = {}
        self._opening = threading.Lock()

    def __reduce__(self) -> tuple[Callable[[Path], "Ontology"], tuple[Path]]:
        """A worker gets the same object for each job, so that its index stays open."""
        return _shared, (self._folder,)

    @property
    def about(self) -> About:
        """The summary of the ontology in use. It is read anew each time, as another process may have imported one."""
        imported = self._imported.current()
        about = imported.about if imported else starter.about()
        return replace(about, id=f"{about.id}+{encoder}") if (encoder := self.encoder) else about

    @property
    def encoder(self) -> str | None:
        """The name or folder of the encoder that the recommended method uses in this workspace, if one was chosen."""
        try:
            return (self._folder / ENCODER_FILE).read_text("utf-8") or None
        except (FileNotFoundError, NotADirectoryError):
            return None

    def use_encoder(self, encoder: str | None) -> None:
        """Use an encoder from now on, or none. It is fetched and tried first, so one that fails is not kept."""
        if encoder:
            encoder = str(Path(encoder).resolve()) if Path(encoder).is_dir() else encoder
            self.classifier(encoder=encoder)
            (self._folder / ENCODER_FILE).write_text(encoder, "utf-8")
        else:
            (self._folder / ENCODER_FILE).unlink(missing_ok=True)

    def classifier(self, method: str = "recommended", encoder: str | None = None) -> "Classifier":
        """Return a classifier, which stays open until the ontology changes. The starter is indexed on first use."""
        from clickscape.pipeline.interests.classifier.classify import Classifier

        encoder = encoder or (self.encoder if method == "recommended" else None)
        with self._opening:
            stored = self.check() or self._indexed_starter()
            self._open = {key: opened for key, opened in self._open.items() if key[0] == stored}
            if (key := (stored, method, encoder)) not in self._open:
                self._open[key] = Classifier(stored.index, method, encoder)
            return self._open[key]

    def check(self) -> StoredIndex | None:
        """Return the imported index, if there is one. Raises InputError if this version cannot use it."""
        imported = self._imported.current()
        if imported and imported.format != FORMAT:
            raise InputError(
                f"The ontology {imported.about.name} has index format {imported.format}, "
                f"and this Clickscape reads format {FORMAT}. {RECOVERY_ADVICE}"
            )
        if imported and not imported.index.is_dir():
            raise InputError(f"The index of the ontology {imported.about.name} is missing. {RECOVERY_ADVICE}")
        return imported

    def replace(self, build: Callable[[Path, Path], About]) -> About:
        """Switch to the index that `build` writes (see `IndexStore.replace`). The old one serves until it is whole."""
        with self._imported.locked(wait=False):
            return self._imported.replace(build, FORMAT)

    def use_starter(self) -> None:
        """Delete the imported index."""
        with self._imported.locked(wait=False):
            self._imported.clear()

    def _indexed_starter(self) -> StoredIndex:
        while not (stored := self._fresh_starter()):
            with self._starter.locked(wait=True):
                if not self._fresh_starter():  # or else another process indexed it while this one waited
                    self._starter.replace(starter.build, FORMAT)
        return stored

    def _fresh_starter(self) -> StoredIndex | None:
        stored = self._starter.usable()
        return stored if stored and stored.about == starter.about() else None


@cache
def _shared(folder: Path) -> Ontology:
    return Ontology(folder)
