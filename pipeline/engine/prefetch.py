"""Work in other threads, but never far ahead of whoever takes the results."""

from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")
U = TypeVar("U")
AT_ONCE = 2  # batches; each takes a few hundred MB while it is made


def prefetched(function: Callable[[T], U], items: Iterable[T], threads: int = AT_ONCE) -> Generator[U, None, None]:
    """Yield `map(function, items)` from a pool of threads, with at most one item queued beyond those being worked on.

    Once the generator is closed, nothing is still running.
    """
    pool, work = ThreadPoolExecutor(threads), deque[Future[U]]()
    try:
        for item in items:
            work.append(pool.submit(function, item))
            if len(work) > threads:
                yield work.popleft().result()
        while work:
            yield work.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
