"""Results that can be worked out again: the recent ones in memory, the slow ones on disk as well."""

import dataclasses
import math
import pickle
import shutil
import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from copy import copy
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

import diskcache
import numpy as np
import pandas as pd
from cachetools import LRUCache
from scipy import sparse

from clickscape.pipeline.engine.codec import decode, encode
from clickscape.pipeline.errors import InputError

DISK_LIMIT = 4 * 2**30
MEMORY_LIMIT = 2 * 2**30  # of one process; an analysis of 100 million events takes about half
SMALLEST_FILE = 2**12  # bytes; smaller results lie in the index, which is checked at each start


class BytesOnlyDisk(diskcache.Disk):
    """diskcache unpickles whatever an entry says is a pickle, which would run code planted in the folder."""

    def get(self, key: Any, raw: bool) -> Any:
        if not raw:
            raise pickle.UnpicklingError("The cache holds no pickles.")
        return super().get(key, raw)

    def fetch(self, mode: int, filename: str, value: Any, read: bool) -> Any:
        if mode == diskcache.core.MODE_PICKLE:
            raise pickle.UnpicklingError("The cache holds no pickles.")
        return super().fetch(mode, filename, value, read)


class Cache:
    """Without a folder it lasts for one analysis, and drops nothing."""

    def __init__(self, folder: Path | None = None) -> None:
        self._folder = folder
        self._memory: LRUCache[str, Any] = LRUCache(MEMORY_LIMIT if folder else math.inf, _weight)
        self._guard = threading.Lock()
        self._making: WeakValueDictionary[str, threading.Lock] = WeakValueDictionary()
        self._checks: tuple[Callable[[], object], ...] = ()
        with self._explained():
            self._disk = None if folder is None else _opened(folder)

    def __contains__(self, key: str) -> bool:
        with self._explained():
            return key in self._memory or (self._disk is not None and key in self._disk)

    def checking(self, check: Callable[[], object]) -> "Cache":
        """The same cache, which calls `check` before it stores a result. To refuse the result, that raises.

        No process can remove results between the check and the write. So if checks fail before `clear` or `forget` is
        called, no result that was under way outlives the call.
        """
        checked = copy(self)
        checked._checks = (*self._checks, check)
        return checked

    def fetch(self, key: str, make: Callable[[], Any], *, store: bool) -> Any:
        """The result under `key`, made once however many threads ask for it."""
        with self._guard:
            making = self._making.setdefault(key, threading.Lock())
        with making:
            with self._guard:
                if (value := self._memory.get(key)) is not None:
                    return value
            if not store or (value := self._load(key)) is None:
                value = make()
                if store:
                    self._store(key, value)
            with self._guard:
                self._memory[key] = value
        return value

    def restore(self, key: str) -> None:
        """Store a result again if it is still in memory. Another process has found it evicted or damaged."""
        with self._guard:
            value = self._memory.get(key)
        if value is not None:
            self._store(key, value)

    def forget(self, key: str) -> None:
        with self._guard:
            self._memory.pop(key, None)
        if self._disk is not None:
            with self._explained():
                self._disk.delete(key, retry=True)

    def clear(self) -> None:
        with self._guard:
            self._memory.clear()
        if self._disk is not None:
            with self._explained():
                self._disk.clear(retry=True)
        self.purge()

    def purge(self) -> None:
        """Remove what is left of forgotten results: files that a killed process left, and the index's free pages."""
        if self._folder is None or not (self._folder / diskcache.core.DBNAME).exists():
            return
        with self._explained(), closing(sqlite3.connect(self._folder / diskcache.core.DBNAME, timeout=60)) as index:
            with index:
                index.execute("BEGIN IMMEDIATE")  # no file is being written while this lock is held
                rows = index.execute("SELECT filename FROM Cache WHERE filename IS NOT NULL")
                for file in set(self._folder.rglob("*.val")) - {self._folder / name for (name,) in rows}:
                    file.unlink(missing_ok=True)
            index.executescript("VACUUM; PRAGMA wal_checkpoint(TRUNCATE)")

    def _store(self, key: str, value: Any) -> None:
        if self._disk is not None:
            encoded = encode(value)
            with self._explained(), self._disk.transact(retry=True):
                for check in self._checks:
                    check()
                self._disk[key] = encoded

    def _load(self, key: str) -> Any:
        if self._disk is None or key not in self:
            return None
        try:
            return decode(self._disk[key])
        except MemoryError:
            raise
        except Exception:  # damage can show as nearly any error; the entry is worked out again
            self.forget(key)
            return None

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (OSError, sqlite3.OperationalError) as error:
            cause = getattr(error, "strerror", None) or error
            raise InputError(
                f"Results cannot be kept in {self._folder}: {cause}. If the disk is full, free some space. "
                "That folder is safe to delete."
            ) from error
        except sqlite3.DatabaseError as error:
            raise InputError(f"The cache in {self._folder} is damaged. Restart Clickscape to renew it.") from error


def _opened(folder: Path) -> diskcache.Cache:
    """A cache whose index is damaged starts afresh."""
    index = folder / diskcache.core.DBNAME
    if index.exists() and not _is_sound(index):
        shutil.rmtree(folder)
        folder.mkdir(mode=0o700)
    return diskcache.Cache(folder, disk=BytesOnlyDisk, size_limit=DISK_LIMIT, disk_min_file_size=SMALLEST_FILE)


def _is_sound(index: Path) -> bool:
    with closing(sqlite3.connect(index, timeout=60)) as database:
        try:
            return database.execute("PRAGMA quick_check(1)").fetchall() == [("ok",)]
        except sqlite3.OperationalError:  # a full disk or a lock, and no damage
            raise
        except sqlite3.DatabaseError:
            return False


def _weight(value: Any) -> int:
    """No one result may push out all the others."""
    return min(footprint(value), MEMORY_LIMIT // 4)


SMALL = 2000  # bytes: what anything else counts for, so that the number of results is bounded too


def footprint(value: Any) -> int:
    """Roughly how many bytes of memory a result takes."""
    if isinstance(value, np.ndarray | pd.Series | pd.Index):
        return value.nbytes + SMALL
    if isinstance(value, pd.DataFrame):
        return sum(footprint(column) for _, column in value.items()) + SMALL
    if isinstance(value, sparse.csr_array):
        return footprint((value.data, value.indices, value.indptr))
    if dataclasses.is_dataclass(value):
        return footprint(tuple(getattr(value, field.name) for field in dataclasses.fields(value)))
    if isinstance(value, dict):
        return footprint(tuple(value.values()))
    if isinstance(value, tuple | list) and value and not isinstance(value[0], str):
        return sum(map(footprint, value))
    return SMALL
