"""Charts of groups over time, and the table of two periods: for their page, a group's page and the report."""

from typing import Any

import numpy as np
import pandas as pd
from dash import dcc, html

from clickscape.dashboard.components.difference import points
from clickscape.dashboard.components.funnel import goal_percent
from clickscape.dashboard.components.panel import chart, link_button, panel
from clickscape.dashboard.components.states import empty
from clickscape.dashboard.figures.plots import Plots, colours_of
from clickscape.dashboard.figures.theme import swatch
from clickscape.dashboard.figures.trends import FEWEST_VISITORS, GOAL_RATE, SHARE
from clickscape.dashboard.view import View
from clickscape.pipeline.analysis import Group
from clickscape.pipeline.analysis.trends import WEEK, Period
from clickscape.pipeline.wording import counted


def counting_rule(unit: str) -> str:
    when = "in each week (from Monday, UTC)" if unit == WEEK else "on each day (UTC)"
    return f"A visitor counts {when} that has an event of theirs, and as reaching the goal only if they did so then."


def trend_panel(view: View, group: Group) -> html.Section | None:
    """A group's share and goal rate side by side. Nothing unless the log has several days."""
    trends = view.analysis.trends
    if len(trends.days) < 2:
        return None
    unit, titles = trends.usual_unit, _titles(view, [group])
    halves = [html.Div([html.H3(title), _chart(view, [group], each, unit, title)]) for each, title in titles.items()]
    more = link_button("Open", view.link("/trends", by=group.key)) if group.key else None
    content = html.Div(halves, className="grid halves filled")
    return panel("Over time", counting_rule(unit), content, tools=more, kind="over-time")


def trend_panels(view: View, groups: list[Group], unit: str) -> list[html.Section]:
    """One for the groups' shares and, with a goal, one for everyone's rate and one for theirs."""
    reading = f"A hollow mark is an incomplete {unit}. A rate among fewer than {FEWEST_VISITORS} visitors is not drawn."
    reading, funnel = f"{counting_rule(unit)} {reading}", view.analysis.funnel

    def drawn(title: str, caption: str, some: list[Group], measure: str) -> html.Section:
        return panel(f"{title}, by {unit}", caption, _chart(view, some, measure, unit, title))

    shares = _titles(view, groups)[SHARE]
    if not funnel:
        return [drawn(shares, reading, groups, SHARE)]
    return [
        drawn("Everyone’s goal rate", f"The goal: {funnel.goal}. {reading}", [], GOAL_RATE),
        drawn(shares, f"How many of those who came each {unit} are in each group.", groups, SHARE),
        drawn("Each group’s goal rate", "The dotted line is everyone’s.", groups, GOAL_RATE),
    ]


def period_table(view: View, groups: list[Group], periods: tuple[Period, Period], linked: bool = True) -> list[Any]:
    """The table, and what a reader must know of the periods. Raises InputError if they do not fit the log."""
    table = view.analysis.trends.compare(*periods, groups)
    measures = _titles(view, groups)
    names: list[Any] = [html.Strong(table["group"][0])]
    for group, shade in zip(groups, colours_of(groups), strict=True):
        name = html.Span(group.name, className="swatched", style=swatch(shade))
        names.append(dcc.Link(name, href=view.link("/cluster", group=group.key)) if linked else name)
    titles = ["Group", "Visitors", *(each for title in measures.values() for each in (title, "Change in points"))]
    rows = [
        html.Tr(
            [
                html.Td(name),
                html.Td(f"{row['visitors_1']:,} → {row['visitors_2']:,}"),
                *(cell for each in measures for cell in _cells(row, each, blank=each == SHARE and not at)),
            ]
        )
        for at, (name, (_, row)) in enumerate(zip(names, table.iterrows(), strict=True))
    ]
    head = html.Thead(html.Tr([html.Th(title) for title in titles]))
    reading = (
        "A visitor who came in both counts in both. Under each change is its 95% interval, and it is in bold if it is"
        " beyond chance, allowing for the number of groups."
    )
    return [
        html.Table([head, html.Tbody(rows)], className="plain periods"),
        html.P(f"{_about_periods(view, periods)} {reading}", className="caption"),
    ]


def _titles(view: View, groups: list[Group]) -> dict[str, str]:
    share = "Share of clustered visitors" if all(group.is_clustered for group in groups) else "Share of visitors"
    return {SHARE: share} | ({GOAL_RATE: "Goal rate"} if view.analysis.funnel else {})


def _chart(view: View, groups: list[Group], measure: str, unit: str, title: str) -> Any:
    drawn = Plots(view.analysis).trends(measure, unit, groups)
    if all(pd.isna(list(trace.y)).all() for trace in drawn.data if trace.type == "scatter"):
        return empty(f"No {unit} has {FEWEST_VISITORS} visitors to take a rate from.")
    return chart(drawn, name=f"{title} by {unit}", kind="trend" if len(groups) > 1 else "trend single")


def _cells(row: pd.Series, measure: str, blank: bool) -> list[html.Td]:
    if blank:
        return [html.Td(), html.Td()]
    first, second, change = (row[f"{measure}_{end}"] for end in ("1", "2", "change"))
    both = html.Td(f"{goal_percent(first)} → {goal_percent(second)}")
    if np.isnan(change) or first == second == 0:
        return [both, html.Td("–")]
    value, low, high = points(change, row[f"{measure}_low"], row[f"{measure}_high"])
    return [both, html.Td([html.Strong(value) if row[f"{measure}_sure"] else value, html.Small(f"{low} to {high}")])]


def _about_periods(view: View, periods: tuple[Period, Period]) -> str:
    sentences = []
    for which, period in zip(("first", "second"), periods, strict=True):
        days, lacking = view.analysis.trends.coverage(period)
        gaps = f", {lacking:,} of them missing" * bool(lacking)
        sentences.append(f"The {which} period is {period} ({counted(days, 'day')}{gaps}).")
    return " ".join(sentences)
