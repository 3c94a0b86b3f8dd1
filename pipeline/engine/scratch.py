"""Private temporary folders. They hold typed text, so none outlives its use, even if its process is killed."""

import errno
import shutil
import tempfile
import time
import weakref
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import BaseFileLock, FileLock

from clickscape.pipeline.errors import InputError

PREFIX = "clickscape-reading-"
LOCKING_SECONDS = 10  # a younger folder may be about to get its lock
DISK_FULL = (errno.ENOSPC, errno.EDQUOT)


class Scratch:
    """A folder that lasts until it is closed or nothing refers to it. Its lock shows that its process is alive."""

    def __init__(self, within: Path | None = None) -> None:
        remove_abandoned(within or Path(tempfile.gettempdir()))
        self.folder = Path(tempfile.mkdtemp(prefix=PREFIX, dir=within)).absolute()
        lock = _lock(self.folder)
        self.close = weakref.finalize(self, _remove, self.folder, lock)
        lock.acquire()

    def __enter__(self) -> Path:
        return self.folder

    def __exit__(self, *_: object) -> None:
        self.close()


@contextmanager
def needing_room(folder: Path | None = None) -> Iterator[None]:
    """Turn an OSError for a full disk into the InputError of `disk_full`."""
    try:
        yield
    except OSError as error:
        if error.errno in DISK_FULL:
            raise disk_full(folder) from error
        raise


def disk_full(folder: Path | None = None) -> InputError:
    """Return the error for a full disk: that of `folder`, or by default that of temporary files."""
    advice = "Free some space" if folder else "Free some space, or set TMPDIR to a folder on another disk"
    return InputError(f"The disk that holds {folder or tempfile.gettempdir()} is full. {advice}.")


def _lock(folder: Path) -> BaseFileLock:
    return FileLock(folder / "lock", blocking=False, thread_local=False)


def _remove(folder: Path, lock: BaseFileLock) -> None:
    lock.release()
    shutil.rmtree(folder, ignore_errors=True)


def remove_abandoned(within: Path) -> None:
    """Remove the scratch folders of processes that were killed."""
    for folder in within.glob(f"{PREFIX}*"):
        with suppress(OSError):  # it is in use, another user's, or just gone
            if not folder.is_symlink() and time.time() - folder.stat().st_mtime > LOCKING_SECONDS:
                lock = _lock(folder)
                lock.acquire()
                _remove(folder, lock)
