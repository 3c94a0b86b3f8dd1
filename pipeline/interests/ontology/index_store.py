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
RECOVERY_ADVICE = "Import it again with `clickscape ontology import`, or go back with `clickscape ontology starter`."


@dataclass(frozen=True)
class StoredIndex:
    """A built index on disk, with the summary of its ontology."""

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
            raise InputError(f"The ontology in {self._folder} is damaged. {RECOVERY_ADVICE}") from error

    def usable(self) -> StoredIndex | None:
        """Return the current index, or None if it is damaged or gone."""
        with suppress(InputError):
            if (stored := self.current()) and stored.index.is_dir():
                return stored
        return None

    @contextmanager
    def locked(self, wait: bool) -> Iterator[None]:
        """Hold the lock that `replace` and `clear` need. The system frees it if the process is killed."""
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
        """Build an index and switch to it atomically. `build` gets an empty folder for it, and a scratch folder."""
        self._remove_leftovers()
        try:
            index, scratch = (Path(tempfile.mkdtemp(prefix=name, dir=self._folder)) for name in ("index-", "scratch-"))
            about = build(index, scratch)
            pointer = scratch / POINTER
            pointer.write_text(json.dumps({"about": asdict(about), "index": index.name, "format": version}), "utf-8")
            pointer.replace(self._folder / POINTER)
        finally:
            self._remove_leftovers()
        return about

    def clear(self) -> None:
        (self._folder / POINTER).unlink(missing_ok=True)
        self._remove_leftovers()

    def _remove_leftovers(self) -> None:
        kept = self.usable()
        for folder in self._folder.iterdir():
            if folder.is_dir() and (kept is None or folder != kept.index):
                shutil.rmtree(folder, ignore_errors=True)  # Windows keeps files that a server has open
