"""A Dask cluster as the executor that works on a run's batches."""

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError, Executor
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TypeVar

from clickscape.pipeline.engine.run import CODE_VERSION, results_of
from clickscape.pipeline.errors import InputError

TIMEOUT_SECONDS = 10
# A fitted model goes along with each batch, so that any worker can take over from one that dies.
QUIET = {"distributed.admin.large-graph-warning-threshold": "1TB"}

T = TypeVar("T")
U = TypeVar("U")


@dataclass(frozen=True)
class Cluster:
    """Workers in other processes, and a folder that they all reach under this path."""

    executor: Executor
    folder: Path

    def map(self, function: Callable[[T], U], items: Iterable[T]) -> Generator[U, None, None]:
        return results_of(self.executor, function, items)

    def map_files(self, function: Callable[[Sequence[Path]], U], shares: Sequence[Sequence[Path]]) -> Iterator[U]:
        """Yield `function` of each share of files: from a worker if it has the same files, and otherwise from here."""
        tasks = [([path.absolute() for path in share], list(map(stamp, share))) for share in shares]
        with closing(self.map(partial(_if_there, function), tasks)) as results:
            for share, found in zip(shares, results, strict=True):
                yield function(share) if found is None else found


def stamp(path: Path) -> tuple[int, int]:
    """A file's size and the second of its last change. Whatever reads it will tell of one that cannot be read."""
    with suppress(OSError):
        status = path.stat()
        return status.st_size, int(status.st_mtime)
    return 0, 0


def _if_there(function: Callable[[Sequence[Path]], U], task: tuple[list[Path], list[tuple[int, int]]]) -> U | None:
    paths, stamps = task
    return function(paths) if all(map(Path.is_file, paths)) and list(map(stamp, paths)) == stamps else None


@contextmanager
def dask_executor(address: str, shared: Path) -> Iterator[Executor]:
    """Connect to a Dask scheduler and yield its executor.

    Every worker must run this same Clickscape, and find the folder `shared` under the same path.
    """
    try:
        import dask
        from distributed import Client, KilledWorker
        from distributed.comm import CommClosedError
    except ImportError:
        raise InputError("--scheduler needs Dask. Install Clickscape with its extra: pip install '.[dask]'") from None
    try:
        client = Client(address, timeout=TIMEOUT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at {address}. Write it as tcp://HOST:8786.") from error
    with client, dask.config.set(QUIET):
        try:
            client.wait_for_workers(1, TIMEOUT_SECONDS)
        except TimeoutError:
            raise InputError(f"The Dask scheduler at {address} has no worker.") from None
        try:
            for worker, fault in client.run(_worker_check(str(shared.absolute()))).items():
                if fault:
                    raise InputError(f"The Dask worker {worker} {fault}.")
            yield client.get_executor(pure=False)
        except KilledWorker as error:
            raise InputError("Dask’s workers keep dying on one batch. Give each thread 1 GB or more.") from error
        except (CancelledError, CommClosedError) as error:
            raise InputError(f"The connection to the Dask scheduler at {address} was lost.") from error


def _worker_check(folder: str) -> Callable[[], str]:
    """Return a function that says what is wrong with a worker, or nothing.

    It is nested so that it is sent as code, and runs even on a worker that lacks Clickscape.
    """
    version = CODE_VERSION

    def fault() -> str:
        try:
            from clickscape.pipeline.engine import run
        except ImportError:
            return "has no Clickscape. Install it there"
        if version != run.CODE_VERSION:
            return "runs another version of Clickscape"
        return "" if Path(folder).is_dir() else f"cannot reach {folder}. Name a --workspace on a shared disk"

    return fault
