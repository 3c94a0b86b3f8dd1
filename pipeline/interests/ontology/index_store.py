"""A folder that holds one index, which is replaced whole or not at all."""

import json
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from clickscape.pipeline.errors import InputError
from clickscape.pipeline.interests.ontology.about import About

POINTER = "current.json"
WAY_OUT = "Import it again with `clickscape ontology import`, or go back with `clickscape ontology starter`."


@dataclass(frozen=True)
class StoredIndex:
    about: About
    index: Path
    format: str  # of the index


class IndexStore:
    """Every index has a folder of its own, and a pointer names the one in use. Any other is a leftover."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def current(self) -> StoredIndex | None:
        try:
            saved = json.loads((self._folder / POINTER).read_bytes())
            return StoredIndex(About(**saved["about"]), self._folder / saved["index"], saved["format"])
        except FileNotFoundError:
            return None
        except (ValueError, KeyError, TypeError) as error:
            raise InputError(f"The ontology in {self._folder} is damaged. {WAY_OUT}") from error

    def sound(self) -> StoredIndex | None:
        """The current index, unless it is damaged or gone."""
        with suppress(InputError):
            if (stored := self.current()) and stored.index.is_dir():
                return stored
        return None

    @contextmanager
    def locked(self, wait: bool) -> Iterator[None]:
        """Needed for `replace` and `clear`. The system frees the lock of a process that is killed."""
        from filelock import FileLock, Timeout  # slow to load, and most commands never write here

        try:
            self._folder.parent.mkdir(mode=0o700, exist_ok=True)
            self._folder.mkdir(exist_ok=True)
            with FileLock(self._folder / "lock", blocking=wait):
                yield
        except Timeout as error:
            raise InputError("Another import into this workspace is under way. Wait for it to end.") from error
        except OSError as error:
            raise InputError(f"The ontology in {self._folder} cannot be changed: {error.strerror or error}.") from error

    def replace(self, build: Callable[[Path, Path], About], version: str) -> About:
        """`build` is given an empty folder for the index, and one for scratch."""
        self._sweep()
        try:
            index, scratch = (Path(tempfile.mkdtemp(prefix=name, dir=self._folder)) for name in ("index-", "scratch-"))
            about = build(index, scratch)
            pointer = scratch / POINTER
            pointer.write_text(json.dumps({"about": asdict(about), "index": index.name, "format": version}), "utf-8")
            pointer.replace(self._folder / POINTER)
        finally:
            self._sweep()
        return about

    def clear(self) -> None:
        (self._folder / POINTER).unlink(missing_ok=True)
        self._sweep()

    def _sweep(self) -> None:
        kept = self.sound()
        for folder in self._folder.iterdir():
            if folder.is_dir() and (kept is None or folder != kept.index):
                shutil.rmtree(folder, ignore_errors=True)  # Windows keeps files that a server has open
