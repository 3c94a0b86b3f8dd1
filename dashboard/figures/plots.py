"""`analysis.plot`: the charts of an analysis as Plotly figures. The dashboard draws many of its own through this."""

from dataclasses import dataclass

import pandas as pd
from plotly.graph_objects import Figure

from clickscape.dashboard.figures.choice_of_k import curve, silhouette_plot
from clickscape.dashboard.figures.colouring import by_cluster, by_value
from clickscape.dashboard.figures.days import events_by_day
from clickscape.dashboard.figures.event_map import TYPES, event_map
from clickscape.dashboard.figures.interests import tree_chart
from clickscape.dashboard.figures.journeys import sankey
from clickscape.dashboard.figures.lengths import length_histogram
from clickscape.dashboard.figures.scores import score_histogram
from clickscape.dashboard.figures.theme import ACCENT, MUTED, colour
from clickscape.dashboard.figures.trends import GOAL_RATE, SHARE, Line, trend_chart
from clickscape.dashboard.figures.visitor_map import MOST_DOTS, MOST_SVG_DOTS, visitor_map
from clickscape.pipeline.analysis import Analysis, Group
from clickscape.pipeline.analysis.events import DEFAULT_MAP
from clickscape.pipeline.analysis.interests import EVERYONE
from clickscape.pipeline.errors import InputError


@dataclass(frozen=True)
class Plots:
    analysis: Analysis

    def map(self, attribute: str | None = None) -> Figure:
        """The map of visitors, coloured by cluster or by an attribute."""
        analysis, where = self.analysis, self.analysis.map
        if analysis.settings.projection == "none":
            raise InputError("This analysis has no map. Choose a projection.")
        colouring = by_cluster(analysis) if attribute is None else by_value(where.attribute(attribute))
        dots = where.dots(colouring.groups, MOST_DOTS)
        return visitor_map(dots, colouring.legend, where.labels(), len(dots) > MOST_SVG_DOTS)

    def elbow(self) -> Figure:
        """The squared error for each number of clusters."""
        about = self.analysis.summary
        marks = {"recommended": about["recommended_k"], "elbow": about["elbow_k"]}
        return curve(self.analysis.curves, "sse", "Squared error", about["k"], marks)

    def silhouette(self) -> Figure:
        """The mean silhouette for each number of clusters."""
        about = self.analysis.summary
        marks = {"recommended": about["recommended_k"]}
        return curve(self.analysis.curves, "silhouette", "Mean silhouette", about["k"], marks)

    def silhouettes(self) -> Figure:
        """How well each cluster's visitors fit it."""
        return silhouette_plot(self.analysis.silhouettes, by_cluster(self.analysis).legend)

    def journeys(self, group: Group | str | int, steps: int = 4) -> Figure:
        """The first steps of a group's sessions, as a Sankey diagram."""
        portrait = self.analysis.portrait(group)
        return sankey(portrait.journeys(steps).flows, colour_of(portrait.group))

    def outlier_scores(self, marked: list[str] | None = None, *, automated: bool = False) -> Figure:
        """People by outlier score, or with `automated` everyone, with a line for each `marked` visitor."""
        outliers = self.analysis.outliers
        return score_histogram(
            outliers.scores if automated else outliers.scores.query("not robot"), outliers.scores_of(marked or [])
        )

    def lengths(self) -> Figure:
        """Visitors by their number of events."""
        return length_histogram(self.analysis.inventory.lengths, self.analysis.inventory.min_events)

    def days(self) -> Figure:
        """Events by day in the whole log, with missing and incomplete days marked."""
        if self.analysis.health.days.empty:
            raise InputError("This log has no dates.")
        return events_by_day(self.analysis.health.days)

    def trends(self, measure: str = SHARE, unit: str | None = None, groups: list[Group] | None = None) -> Figure:
        """The `share` or the `goal_rate` of each cluster, or of other groups, by `day` or `week`.

        Goal rates stand beside everyone's, which is alone with an empty list of groups.
        """
        if measure not in ((SHARE, GOAL_RATE) if self.analysis.funnel else (SHARE,)):
            raise InputError(f"A trend is of the {SHARE} or, with a goal, of the {GOAL_RATE}.")
        groups, unit = self.analysis.groups if groups is None else groups, unit or self.analysis.trends.usual_unit
        lines = [
            Line(group.name, shade, self.analysis.trends.series(group, unit))
            for group, shade in zip(groups, colours_of(groups), strict=True)
        ]
        if measure == GOAL_RATE:
            everyone = self.analysis.trends.series(None, unit)
            lines.append(Line("Everyone", MUTED if groups else ACCENT, everyone, reference=bool(groups)))
        if not lines:
            raise InputError("A trend of shares needs a group.")
        return trend_chart(lines, measure, unit)

    def events(self, projection: str = DEFAULT_MAP) -> Figure:
        """The map of events, coloured by type."""
        events = self.analysis.events.map(projection).set_index("event").assign(key=self.analysis.events.keys)
        if events.empty:
            raise InputError(self.analysis.events.remarks[0])
        events["group"] = pd.Index(list(TYPES)).get_indexer(events["type"])
        return event_map(events, dict(enumerate(TYPES.values())), [], [])

    def interests(self, whose: str | int = EVERYONE, shape: str = "sunburst", sections: bool = False) -> Figure:
        """The tree of interests of everyone, or of a cluster, by topic or by the site's `sections`.

        It needs a workspace.
        """
        subject = self.analysis.with_interests().interests(str(whose))
        subject = subject.by_section() if sections else subject
        return tree_chart(subject.profile.tree, shape, subject.outline.opening, subject.outline)


def colours_of(groups: list[Group]) -> list[str]:
    """A cluster keeps its own colour. Several other groups take the palette's in turn."""
    return [colour_of(each) if each.cluster >= 0 or len(groups) == 1 else colour(at) for at, each in enumerate(groups)]


def colour_of(group: Group) -> str:
    return colour(group.colour) if group.cluster >= 0 else ACCENT
