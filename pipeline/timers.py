"""Acting when a piece of work takes too long."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Timer


@contextmanager
def if_slower_than(seconds: float, action: Callable[[], object]) -> Iterator[None]:
    """Call `action` in another thread if the block lasts this long. The block does not end while it runs."""
    timer = Timer(seconds, action)
    timer.daemon = True
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
        timer.join()
