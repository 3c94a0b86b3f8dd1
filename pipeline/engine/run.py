"""A run works out each stage once, for one log under one set of settings and inputs."""

import hashlib
import os
from collections import deque
from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any, Generic, Protocol, Self, TypeVar

from clickscape.pipeline.engine.cache import Cache
from clickscape.pipeline.engine.stage import Input, Stage
from clickscape.pipeline.errors import NotReady
from clickscape.pipeline.progress import Progress, Report, silent

THREADS = ThreadPoolExecutor(min(os.cpu_count() or 1, 4))  # with more, they mostly wait for the interpreter’s lock
_SOURCES = sorted(file for kind in ("py", "txt") for file in Path(__file__).parents[1].rglob(f"*.{kind}"))
# Any change to the pipeline's code or word lists retires the stored results, so nobody has to remember to.
CODE_VERSION = hashlib.sha256(b"".join(map(Path.read_bytes, _SOURCES))).hexdigest()


class Loadable(Protocol):
    def load(self) -> Any: ...


class Batched(Protocol):
    @property
    def batches(self) -> Sequence[Loadable]: ...


T = TypeVar("T")
LogT = TypeVar("LogT", bound=Batched)
SettingsT = TypeVar("SettingsT")


@dataclass(frozen=True, eq=False)
class Run(Generic[LogT, SettingsT]):
    """`run[stage]` is a stage's result, and `run[input]` an input's value."""

    log_id: str  # changes whenever what `read` gives does
    read: Callable[[], LogT]  # called on first need
    settings: SettingsT  # a frozen dataclass
    cache: Cache = field(default_factory=Cache)
    executor: Executor = THREADS  # works on the batches
    inputs: Mapping[str, Any] = field(default_factory=dict)  # by name
    stored_only: bool = False  # if so, a slow stage that is not in the cache raises NotReady
    report: Report = silent
    progress: Progress = silent  # of the stage that this run is handed to

    @property
    def log(self) -> LogT:
        return self.cache.fetch(self.log_id, self.read, store=False)

    def having(self, **settings: Any) -> Self:
        """The same run with some settings changed."""
        return replace(self, settings=replace(self.settings, **settings))  # type: ignore[type-var]

    def given(self, which: Input[T], value: T) -> Self:
        """The same run with a value for one input."""
        return replace(self, inputs={**self.inputs, which.name: value})

    def __getitem__(self, wanted: Stage[T] | Input[T]) -> T:
        if isinstance(wanted, Input):
            return self.inputs.get(wanted.name, wanted.default)
        return self.cache.fetch(self.key(wanted), lambda: self._make(wanted), store=wanted.step is not None)

    def remembered(self, after: Stage[Any], name: str, make: Callable[[], T]) -> T:
        """`make()`, kept in memory under a name for as long as the stage `after` stays the same."""
        return self.cache.fetch(f"{self.key(after)} {name}", make, store=False)

    def key(self, wanted: Stage[Any]) -> str:
        """The cache key of a stage's result."""
        read = [getattr(self.settings, name) for name in wanted.all_settings], [self[i] for i in wanted.all_inputs]
        return hashlib.sha256(repr((CODE_VERSION, self.log_id, wanted.function.__name__, read)).encode()).hexdigest()

    def missing(self, wanted: Iterable[Stage[Any]]) -> list[Stage[Any]]:
        """The slow stages still to be worked out before all of `wanted` can be read, each after those it reads."""
        slow = dict.fromkeys(earlier for each in wanted for earlier in each.lineage if earlier.step)
        return [each for each in slow if self.key(each) not in self.cache]

    def each_batch(self, function: Callable[[Any], T], first: int = 0) -> list[T]:
        """`function` of each batch from `first` on, in order. It must pickle, as the executor may be elsewhere."""
        batches, results = self.log.batches[first:], []
        with closing(results_of(self.executor, partial(on_batch, function), batches)) as done:
            for result in done:
                results.append(result)
                self.progress(len(results) / len(batches))
        return results

    def _make(self, wanted: Stage[T]) -> T:
        if (step := wanted.step) is None:
            return wanted.function(self)
        if self.stored_only:
            raise NotReady(step)
        for earlier in wanted.reads:
            self[earlier]
        self.report(step, 0)
        value = wanted.function(replace(self, progress=lambda share: self.report(step, share)))
        self.report(step, 1)
        return value


def results_of(executor: Executor, function: Callable[[Any], T], items: Iterable[Any]) -> Generator[T, None, None]:
    """Yield `map(function, items)` from an executor. Closing the generator cancels what is left."""
    work = deque(executor.submit(partial(function, item)) for item in items)
    try:
        while work:
            yield work[0].result()
            work.popleft()
    finally:
        for each in work:
            each.cancel()


def on_batch(function: Callable[[Any], T], batch: Loadable) -> T:
    """`function` of a batch, which is loaded wherever this runs."""
    return function(batch.load())
