"""The nodes of a computation: stages, and the inputs that they read."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pkgutil import resolve_name  # noqa: TID251 (finds a stage that the sender has imported)
from typing import Any, Generic, TypeVar

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Input(Generic[T]):
    """Something that a run is given beside its settings, such as the events that a user ignores.

    The value's `repr` goes into cache keys, so it must change whenever the value does. The value must pickle.
    """

    name: str
    default: T


@dataclass(frozen=True, eq=False)
class Stage(Generic[T]):
    """A function of a run, with all that it reads, from which its cache key is made."""

    function: Callable[[Any], T]
    reads: tuple["Stage[Any] | Input[Any]", ...]
    settings: tuple[str, ...]
    step: str | None  # what the progress bar calls a slow stage; only those are stored on disk
    libraries: tuple[str, ...]  # slow imports that start native threads; see `complete`

    def __reduce__(self) -> tuple[Callable[[str], Any], tuple[str]]:
        """A stage goes to a worker by name, as a function does."""
        return resolve_name, (f"{self.function.__module__}:{self.function.__name__}",)

    @cached_property
    def lineage(self) -> tuple["Stage[Any]", ...]:
        """Every stage that this one rests on, each after those that it reads, and last of all this one."""
        earlier = (each for read in self.reads if isinstance(read, Stage) for each in read.lineage)
        return (*dict.fromkeys(earlier), self)

    @cached_property
    def all_settings(self) -> tuple[str, ...]:
        """The names of the settings that its lineage reads."""
        return tuple(sorted({name for each in self.lineage for name in each.settings}))

    @cached_property
    def all_inputs(self) -> tuple[Input[Any], ...]:
        """The inputs that its lineage reads."""
        return tuple(dict.fromkeys(read for each in self.lineage for read in each.reads if isinstance(read, Input)))


def stage(
    *reads: Stage[Any] | Input[Any], settings: str = "", step: str | None = None, libraries: str = ""
) -> Callable[[Callable[[Any], T]], Stage[T]]:
    """Make a function of a run a stage. `settings` and `libraries` are names with spaces between them."""
    return lambda function: Stage(function, reads, tuple(settings.split()), step, tuple(libraries.split()))
