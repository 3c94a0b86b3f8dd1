"""Stages, and a run that works each one out once for a dataset and some settings."""

import hashlib
import importlib
import os
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import FIRST_COMPLETED, CancelledError, Executor, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, TypeVar

import numpy as np
from threadpoolctl import threadpool_limits

from clickscape.pipeline.engine.cache import Cache
from clickscape.pipeline.ingest.log.batches import Batch, BatchedLog, Reading
from clickscape.pipeline.ingest.log.events import EventLog
from clickscape.pipeline.progress import Progress, Report, silent
from clickscape.pipeline.settings import Settings
from clickscape.pipeline.workspace.notes import Notes

if TYPE_CHECKING:
    from clickscape.pipeline.workspace.folder import Workspace

T = TypeVar("T")
READING = "Reading events"
AT_ONCE = 2  # stages
THREADS = ThreadPoolExecutor(min(os.cpu_count() or 1, 4))  # with more, they mostly wait for the interpreter’s lock
# Any change to the pipeline's code retires the stored results, so nobody has to remember to.
CODE_VERSION = hashlib.sha256(
    b"".join(map(Path.read_bytes, sorted(Path(__file__).parents[1].rglob("*.py"))))
).hexdigest()


@dataclass(frozen=True, eq=False)
class Stage(Generic[T]):
    """A function of a run. A stage with a `step` is slow: it is stored, and shown by that name while it works."""

    function: Callable[["Run"], T]
    step: str | None
    settings: tuple[str, ...]  # the ones that it reads
    inputs: tuple["Stage[Any]", ...]  # the stages that it reads

    @cached_property
    def lineage(self) -> tuple["Stage[Any]", ...]:
        """All that it rests on, each after its own inputs, and then itself."""
        return (*dict.fromkeys(each for earlier in self.inputs for each in earlier.lineage), self)


def stage(
    *inputs: Stage[Any], settings: str = "", step: str | None = None
) -> Callable[[Callable[["Run"], T]], Stage[T]]:
    return lambda function: Stage(function, step, tuple(settings.split()), inputs)


class NotReady(Exception):
    """A slow stage was asked of a run that may only read what is stored."""


@dataclass(frozen=True, eq=False)
class Run:
    dataset: str  # the id of what `read` reads
    read: Callable[[], Reading]
    settings: Settings
    cache: Cache = field(default_factory=Cache)
    notes: Notes | None = None
    workspace: "Workspace | None" = None
    version: str = ""  # of the dataset, which changes when events are added
    stored_only: bool = False
    executor: Executor = THREADS  # works on the batches
    report: Report = silent
    progress: Progress = silent  # of the stage that this run is handed to

    @property
    def reading(self) -> Reading:
        return self.cache.fetch(f"{self.dataset} {self.version}", self.read, store=False)

    @property
    def log(self) -> BatchedLog:
        return self.reading.batched

    @property
    def excluded(self) -> np.ndarray:
        """(visitors,) whether each is kept out of the clustering by hand."""
        return self.reading.batched.visitors.isin(self.settings.without).to_numpy()

    def each_batch(self, function: Callable[[EventLog], T], first: int = 0) -> list[T]:
        """`function` of each batch from `first` on, in order. It must pickle, as the executor may be elsewhere."""
        batches, results = self.log.batches[first:], []
        work = [self.executor.submit(partial(_on_batch, function, batch)) for batch in batches]
        try:
            for each in work:
                results.append(each.result())
                self.progress(len(results) / len(work))
        finally:
            for each in work[len(results) :]:
                each.cancel()
        return results

    def __getitem__(self, wanted: Stage[T]) -> T:
        return self.cache.fetch(self.key(wanted), lambda: self._make(wanted), store=wanted.step is not None)

    def remembered(self, after: Stage[Any], name: str, make: Callable[[], T]) -> T:
        """`make()`, kept in memory for as long as the stage that it follows from stays the same."""
        return self.cache.fetch(f"{self.key(after)} {name}", make, store=False)

    def key(self, wanted: Stage[Any]) -> str:
        names = sorted({name for earlier in wanted.lineage for name in earlier.settings})
        parts = (
            CODE_VERSION,
            self.dataset,
            self.version,
            wanted.function.__name__,
            [getattr(self.settings, n) for n in names],
        )
        return hashlib.sha256(repr(parts).encode()).hexdigest()

    def having(self, **changes: Any) -> "Run":
        return replace(self, settings=replace(self.settings, **changes))

    def missing(self, wanted: Iterable[Stage[Any]]) -> list[Stage[Any]]:
        """The slow stages still to be worked out before all of `wanted` can be read, in a workable order."""
        slow = dict.fromkeys(earlier for each in wanted for earlier in each.lineage if earlier.step)
        return [each for each in slow if self.key(each) not in self.cache]

    def complete(self, wanted: Iterable[Stage[Any]], report: Report = silent) -> None:
        """Work out the slow stages, two at a time, and report the running step and the share of all work done.

        Those that lead to the first of `wanted` go first.
        """
        todo = self.missing(wanted)
        shares, guard = dict.fromkeys([READING, *(each.step for each in todo)], 0.0), threading.Lock()

        over = threading.Event()

        def advance(step: str, share: float) -> None:
            if over.is_set():
                raise CancelledError  # ends the other thread's work after an error or Ctrl-C
            with guard:
                shares[step] = max(share, 0.01)
                running = next((name for name, done in shares.items() if name and 0 < done < 1), step)
                report(running, sum(shares.values()) / len(shares))

        run, pool = replace(self, report=advance), ThreadPoolExecutor(AT_ONCE)
        try:
            advance(READING, 0)
            reading = pool.submit(lambda: self.reading)
            for library in ("sklearn.cluster", "openTSNE") if todo else ():
                importlib.import_module(library)  # a second's work, done while the files are read
            reading.result()
            advance(READING, 1)
            with threadpool_limits(1):
                run._in_turn(todo, pool)
        finally:
            over.set()
            pool.shutdown(wait=False, cancel_futures=True)

    def _in_turn(self, todo: list[Stage[Any]], pool: Executor) -> None:
        """A stage starts only once its inputs are there, so that no thread waits while another stage could run."""
        left, running = list(todo), dict[Future[None], Stage[Any]]()
        while left:
            ready = [each for each in left if each not in running.values() and set(left).isdisjoint(each.lineage[:-1])]
            running |= {pool.submit(self._alone, each): each for each in ready[: AT_ONCE - len(running)]}
            for work in wait(running, return_when=FIRST_COMPLETED).done:
                work.result()
                left.remove(running.pop(work))

    def _alone(self, wanted: Stage[Any]) -> None:
        """Native threads would fight over the cores, and add up in any order, so that results would vary."""
        with threadpool_limits(1, "openmp"):  # this limit is kept for each thread
            self[wanted]

    def _make(self, wanted: Stage[T]) -> T:
        if (step := wanted.step) is None:
            return wanted.function(self)
        if self.stored_only:
            raise NotReady(step)
        for earlier in wanted.inputs:
            self[earlier]
        self.report(step, 0)
        value = wanted.function(replace(self, progress=lambda share: self.report(step, share)))
        self.report(step, 1)
        return value


def _on_batch(function: Callable[[EventLog], T], batch: Batch) -> T:
    return function(batch.load())
