"""Statistics of a sample of visitors, which any visitor can then be scored against."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from clickscape.pipeline.wording import counted

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Norms:
    """The fitted state of the outlier score: all that the signals learned from the sample."""

    visitors: int  # in the sample
    actions: int  # in its lexicon
    sampled: bool  # whether the log has more visitors than these
    people: bool  # whether robots were left out of it
    learned: dict[str, Any]  # by name; empty for a sample without events


@dataclass(frozen=True, eq=False)
class Reference:
    """The sample that visitors are compared with, and phrases that name it in a reason.

    A signal takes all that it needs from other visitors through `norm`, so one function both fits and scores.
    """

    norms: Norms
    newcomers: bool  # whether the visitors being scored are outside the sample, and so in none of its counts

    def norm(self, name: str, learn: Callable[[], T]) -> T:
        """Return the statistic `name`: computed by `learn` and stored when fitting, and looked up for newcomers."""
        if not self.newcomers:
            self.norms.learned[name] = learn()
        value: T = self.norms.learned[name]
        return value

    @property
    def everywhere(self) -> str:
        whole = "in a sample of the log" if self.norms.sampled else "in the whole log"
        return f"{whole} without its robots" if self.norms.people else whole

    def counted(self, count: int, *, other: bool = False) -> str:
        """Return a number of the sample's visitors as a phrase, such as `40 sampled visitors`."""
        return counted(count, self._noun(other or (self.newcomers and not self.norms.sampled)))

    def among(self, count: int) -> str:
        """Return a count of the sample's visitors as a phrase, such as `3 of 4,400 visitors`."""
        return f"{count:,} of {self.counted(self.norms.visitors)}"

    def others(self, count: int) -> str:
        """Return an upper bound as a phrase, such as `at most 2 other visitors` or `no other visitor`."""
        return f"at most {self.counted(count, other=True)}" if count else f"no {self._noun(other=True)}"

    def _noun(self, other: bool) -> str:
        return "other " * other + "sampled " * self.norms.sampled + "human " * self.norms.people + "visitor"
