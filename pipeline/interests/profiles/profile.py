"""A profile: the visits that a `Lens` selects, weighted and summed by category."""

from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import cached_property

import numpy as np
import pandas as pd

from clickscape.pipeline.engine.arrays import on_distinct
from clickscape.pipeline.interests.classifier.classify import UNCLASSIFIED
from clickscape.pipeline.interests.profiles.branches import is_sensitive
from clickscape.pipeline.interests.profiles.browsing import Browsing
from clickscape.pipeline.interests.profiles.contrast import Outline, standouts
from clickscape.pipeline.interests.profiles.tree import ROOT, build_tree, lineage, within
from clickscape.pipeline.settings import SHORT_TERM_DAYS, Lens
from clickscape.pipeline.wording import counted, percent

MOST_STEPS = 70  # more bars than this are too thin to read
STEPS = {"D": "day", "W": "week", "M": "month", "Y": "year"}


@dataclass(frozen=True, eq=False)
class Profile:
    """The interests of a person or a group.

    Sensitive and pruned visits are dropped before anything is counted, so that no total or date gives them away.
    """

    browsing: Browsing  # only the visits that count
    lens: Lens
    other: "Profile | None" = None  # whom the lift is over
    by_section: bool = False  # whether its categories are a site's own sections, and not topics

    @classmethod
    def of(cls, browsing: Browsing, lens: Lens, rest: Browsing | None = None) -> "Profile":
        """`rest` is everyone else's browsing, which is taken over the same days."""
        own = _dated(_shown(browsing, lens), lens)
        days = _last_days(own, lens) if lens.period == "short" else lens
        return cls(_dated(own, days), lens, cls(_dated(_shown(rest, lens), days), lens) if rest else None)

    def against(self, other: "Profile") -> "Profile":
        return replace(self, other=other)

    def in_sections(self, sections: pd.Series) -> "Profile":
        """The same visits, each adding one to its page's section. `sections` has a path for each of the pages."""
        pages = self.browsing.pages.assign(category=sections, score=1.0, terms="", corrected=False)
        other = self.other.in_sections(sections) if self.other else None
        return Profile(replace(self.browsing, pages=pages), replace(self.lens, weighting="count"), other, True)

    @cached_property
    def pages(self) -> pd.DataFrame:
        """The pages visited, heaviest first: the columns of `Browsing.pages`, visits and weight."""
        visits = np.bincount(self.browsing.page, minlength=len(self.browsing.pages))
        pages = self.browsing.pages.assign(visits=visits, weight=visits * self._worth)
        return pages[visits > 0].sort_values(["weight", "visits"], ascending=False, kind="stable")

    @cached_property
    def tree(self) -> pd.DataFrame:
        """A row for each category, with its weight, share and lift: see `build_tree`."""
        return build_tree(self._weights, self.other._weights if self.other else pd.Series(dtype=float))

    @cached_property
    def standouts(self) -> pd.DataFrame:
        """The rows of `tree` that it cares about clearly more than the others do: see `contrast.standouts`."""
        if not self.other:
            return self.tree.head(0)
        everyones = self.tree["category"].isin(lineage(self.outline().opening))  # a shop's Shopping tells nothing
        return standouts(self.tree[~everyones], self._visits, self.other._visits, self._busiest)

    def outline(self) -> Outline:
        """Where its visits and the others', taken together, divide."""
        return Outline.of(self._weights.add(self.other._weights, fill_value=0) if self.other else self._weights)

    @property
    def estimated(self) -> bool:
        """Whether its pages are a sample, of which some stand for others."""
        return self.browsing.stands_for is not None and bool((self.browsing.stands_for != 1).any())

    @property
    def visits(self) -> int:
        return round(self._views.sum())

    @property
    def unclassified(self) -> float:
        """The share of visits whose page has no category."""
        return float(self._by_category["visits"].get(UNCLASSIFIED, 0) / max(self._views.sum(), 1))

    @property
    def summary(self) -> str:
        """`1,200 visits to 80 pages, 4% unclassified.`"""
        if not self.visits:
            return "No visits."
        number = round(self.visits, 3 - len(str(self.visits))) if self.estimated else self.visits
        visits, pages = counted(number, "visit"), counted(int(np.count_nonzero(self._views)), "page")
        counts = f"About {visits}, estimated from a sample of {pages}" if self.estimated else f"{visits} to {pages}"
        if self.by_section:
            return (
                f"{counts}, {percent(self.unclassified)} of the visits not shown."
                if self.unclassified
                else f"{counts}."
            )
        return f"{counts}, {percent(self.unclassified)} unclassified."

    @property
    def pruned(self) -> list[str]:
        """The pruned categories that the viewer may know of."""
        pruned = pd.Series(self.lens.pruned, dtype="str")
        return (pruned if self.lens.sensitive else pruned[~is_sensitive(pruned)]).tolist()

    @cached_property
    def span(self) -> tuple[pd.Timestamp, pd.Timestamp] | None:
        """The first and the last visit, if any has a time."""
        times = pd.Series(self.browsing.time).dropna()
        return (times.min(), times.max()) if len(times) else None

    def behind(self, category: str) -> pd.DataFrame:
        """The pages in a category or below it. `UNCLASSIFIED` gives those that have none.

        For a history read in Python, these are only the pages that `listed` allows.
        """
        pages = self._within(category)
        return self.listed(pages)[0] if self.browsing.harmless_only else pages

    def listed(self, pages: pd.DataFrame) -> tuple[pd.DataFrame, int]:
        """Those of some of its pages that may be named beside one person, and the number of the others.

        They are the harmless ones, or all if the lens shows sensitive topics.
        """
        named = pages if self.lens.sensitive else pages[pages["harmless"]]
        return named, len(pages) - len(named)

    def least_sure(self) -> pd.DataFrame:
        """The classified pages that nobody has corrected, by rising vote and then by falling visits."""
        pages = self.behind(ROOT)
        return pages[~pages["corrected"]].sort_values(["score", "visits"], ascending=[True, False])

    def over_time(self, category: str = ROOT) -> pd.DataFrame:
        """Weights: a row for the start of each period, a column for each child of `category` and one for itself.

        The index is named for the length of a period: day, week, month or year.
        """
        pages, tree = self._within(category), self.tree
        if self.span is None or pages.empty:
            return pd.DataFrame()
        children, depth = tree["category"][tree["parent"] == category].tolist(), len(lineage(category))
        branch = on_distinct(pages["category"], lambda paths: paths.map(lambda path: lineage(path)[: depth + 1][-1]))
        names = pd.Index([*children, category])
        column = np.full(len(self.browsing.pages), -1)
        column[pages.index] = names.get_indexer(branch.where(branch.isin(children), category))
        visits = self.browsing.where((column[self.browsing.page] >= 0) & ~np.isnat(self.browsing.time))
        step = next((step for step in STEPS if len(pd.period_range(*self.span, freq=step)) <= MOST_STEPS), "Y")
        keys = [pd.DatetimeIndex(visits.time).to_period(step), column[visits.page]]
        added = self._worth[visits.page] * (1 if visits.stands_for is None else visits.stands_for)
        table = pd.Series(added).groupby(keys).sum().unstack(fill_value=0)
        table.columns = names[table.columns]
        table = table.reindex(pd.period_range(*self.span, freq=step), fill_value=0)
        return table[names[names.isin(table.columns)]].to_timestamp().rename_axis(STEPS[step])

    def _within(self, category: str) -> pd.DataFrame:
        return self.pages[within(self.pages["category"], [category])]

    @cached_property
    def _worth(self) -> np.ndarray:
        """What one visit to each page adds."""
        pages = self.browsing.pages
        worth = pages["score"].to_numpy() if self.lens.weighting == "vote" else 1.0
        return worth * (pages["category"] != UNCLASSIFIED).to_numpy()

    @cached_property
    def _views(self) -> np.ndarray:
        """The visits to each page, with those to the pages that it stands for."""
        return np.bincount(self.browsing.page, self.browsing.stands_for, len(self.browsing.pages))

    @cached_property
    def _by_category(self) -> pd.DataFrame:
        sums = pd.DataFrame({"visits": self._views, "weight": self._views * self._worth}, self.browsing.pages.index)
        return sums.groupby(self.browsing.pages["category"]).sum().loc[lambda each: each["visits"] > 0]

    @property
    def _weights(self) -> pd.Series:
        return self._by_category["weight"].drop(UNCLASSIFIED, errors="ignore")

    @property
    def _visits(self) -> pd.Series:
        """By category, for a test of significance."""
        return self._by_category["visits"].drop(UNCLASSIFIED, errors="ignore") / self._design_effect

    @cached_property
    def _design_effect(self) -> float:
        """What weighted visits are divided by to give Kish's effective sample size."""
        weights = self.browsing.stands_for
        return 1.0 if weights is None or not len(weights) else float((weights**2).sum() / weights.sum())

    def _busiest(self, category: str) -> float:
        """The most `_visits` that one member of a group made within a category. For one person, none."""
        if self.browsing.owner is None:
            return 0
        visits = self.browsing.where(within(self.browsing.pages["category"], [category]).to_numpy()[self.browsing.page])
        assert visits.owner is not None
        return np.bincount(visits.owner, visits.stands_for).max(initial=0) / self._design_effect


def _shown(browsing: Browsing, lens: Lens) -> Browsing:
    pages = browsing.pages
    gone = within(pages["category"], lens.pruned) | (pages["sensitive"] & (not lens.sensitive))
    return browsing.where(~gone.to_numpy()[browsing.page])


def _last_days(browsing: Browsing, lens: Lens) -> Lens:
    """The lens narrowed to the short term that ends with the newest visit. Without a dated visit it is empty."""
    newest = pd.Series(browsing.time).max()
    last = date.max if pd.isna(newest) else newest.date()
    return replace(lens, since=max(last - timedelta(SHORT_TERM_DAYS - 1), lens.since or date.min), until=last)


def _dated(browsing: Browsing, lens: Lens) -> Browsing:
    """The visits within the lens's dates. A visit of unknown time lies in no period."""
    if lens.since:
        browsing = browsing.where(browsing.time >= np.datetime64(lens.since))
    if lens.until:
        browsing = browsing.where(browsing.time < np.datetime64(lens.until) + np.timedelta64(1, "D"))
    return browsing
