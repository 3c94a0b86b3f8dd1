"""What is usual in a sample of visitors, kept so that anyone can be judged against it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from clickscape.pipeline.wording import counted

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Norms:
    visitors: int  # in the sample
    actions: int  # in its lexicon
    sampled: bool  # whether the log has more visitors than these
    learned: dict[str, Any]  # by name; empty for a sample without events


@dataclass(frozen=True, eq=False)
class Judge:
    """Lets one function both fit and apply: all that it takes from other visitors goes through `norm`."""

    norms: Norms
    newcomers: bool  # whether those judged are outside the sample, and so in none of its counts

    def norm(self, name: str, learn: Callable[[], T]) -> T:
        """Learned from the sample, and recalled for newcomers."""
        if not self.newcomers:
            self.norms.learned[name] = learn()
        value: T = self.norms.learned[name]
        return value

    @property
    def everywhere(self) -> str:
        return "in a sample of the log" if self.norms.sampled else "in the whole log"

    def among(self, count: int) -> str:
        """`3 of 4,400 visitors`, for a count within the sample."""
        noun = "sampled visitor" if self.norms.sampled else "other visitor" if self.newcomers else "visitor"
        return f"{count:,} of {counted(self.norms.visitors, noun)}"

    def others(self, count: int) -> str:
        noun = "other sampled visitor" if self.norms.sampled else "other visitor"
        return f"at most {counted(count, noun)}" if count else f"no {noun}"
