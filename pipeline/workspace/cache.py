"""Results that can be worked out again: the recent ones in memory, the slow ones on disk as well."""

import pickle
import threading
import zipfile
from collections import OrderedDict, defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Any

import diskcache

from clickscape.pipeline.workspace.codec import decode, encode

DISK_LIMIT = 4 * 2**30
MEMORY_ENTRIES = 120  # a few analyses' worth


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
    def __init__(self, folder: Path | None = None) -> None:
        self._disk = None if folder is None else diskcache.Cache(folder, disk=BytesOnlyDisk, size_limit=DISK_LIMIT)
        self._memory: OrderedDict[str, Any] = OrderedDict()
        self._guard = threading.Lock()
        self._making: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)

    def __contains__(self, key: str) -> bool:
        return key in self._memory or (self._disk is not None and key in self._disk)

    def fetch(self, key: str, make: Callable[[], Any], *, store: bool) -> Any:
        """The result under `key`, made once however many threads ask for it."""
        with self._guard:
            making = self._making[key]
        with making:
            value = self._memory.get(key)
            if value is None and store:
                value = self._load(key)
            if value is None:
                value = make()
                if store and self._disk is not None:
                    self._disk[key] = encode(value)
            self._remember(key, value)
        return value

    def forget(self, key: str) -> None:
        with self._guard:
            self._memory.pop(key, None)
        if self._disk is not None:
            self._disk.delete(key)

    def clear(self) -> None:
        with self._guard:
            self._memory.clear()
        if self._disk is not None:
            self._disk.clear()

    def _load(self, key: str) -> Any:
        if self._disk is None:
            return None
        try:
            data = self._disk.get(key)
            return None if data is None else decode(data)
        except (pickle.UnpicklingError, zipfile.BadZipFile, EOFError, KeyError, NotImplementedError, ValueError):
            self._disk.delete(key)  # damaged: it is worked out again
            return None

    def _remember(self, key: str, value: Any) -> None:
        with self._guard:
            self._memory[key] = value
            self._memory.move_to_end(key)
            if len(self._memory) > MEMORY_ENTRIES:
                self._making.pop(self._memory.popitem(last=False)[0], None)
