"""Results that are worked out once, by whichever thread asks first."""

import threading
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

T = TypeVar("T")


class Memo:
    """A thread-safe cache in memory that never evicts. A copy sent to another process starts empty."""

    def __init__(self) -> None:
        self._values: dict[Hashable, Any] = {}
        self._making = threading.RLock()

    def fetch(self, key: Hashable, make: Callable[[], T]) -> T:
        """Return the value under `key`, calling `make` if there is none yet."""
        with self._making:
            if key not in self._values:
                self._values[key] = make()
            return self._values[key]

    def __reduce__(self) -> tuple[type["Memo"], tuple[()]]:
        return Memo, ()
