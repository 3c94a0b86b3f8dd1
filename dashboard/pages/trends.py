"""Trends: how do the groups change over time?"""

import dash_mantine_components as dmc
from dash import html

from clickscape.dashboard.components.controls import choice, param
from clickscape.dashboard.components.group_choice import value_names
from clickscape.dashboard.components.panel import heading, panel
from clickscape.dashboard.components.states import empty
from clickscape.dashboard.components.trends import period_table, trend_panels
from clickscape.dashboard.page import CLUSTERING, DATA, MODEL, Page
from clickscape.dashboard.view import View
from clickscape.pipeline.analysis import Group, Need
from clickscape.pipeline.analysis.trends import DAY, WEEK, Period
from clickscape.pipeline.errors import InputError

CLUSTERS, SEGMENTS, ATTRIBUTE = "clusters", "segments", "attribute:"
MOST_VALUES = 8  # of an attribute; more lines cannot be told apart
DATES = {"from1": "First period, from", "to1": "to", "from2": "Second period, from", "to2": "to"}
ABOUT = "Each group’s share and goal rate over time. The clusters are the same throughout."


def layout(view: View) -> html.Div:
    trends = view.analysis.trends
    if len(trends.days) < 2:
        why = "These events are all of one day" if len(trends.days) else "This log has no dates"
        return html.Div([heading("Trends", ABOUT), empty(f"{why}, so there are no trends.")])
    options = _options(view)
    groups, unit = _groups(view, view["by"] or CLUSTERS), view["unit"] or trends.usual_unit
    if (by := view.params.get("by", CLUSTERS)) not in options:
        options[by] = options.get(view["by"]) or groups[0].name
    controls = [
        choice("by", "Groups", options, by),
        choice("unit", "By", {DAY: "Day", WEEK: "Week"}, unit, default=trends.usual_unit),
    ]
    return html.Div(
        [
            heading("Trends", ABOUT, html.Div(controls, className="inline row trend-choices")),
            *trend_panels(view, groups, unit),
            _periods(view, groups),
        ],
        className="stack",
    )


def _options(view: View) -> dict[str, str]:
    attributes = view.analysis.segments.values(1)["attribute"]
    segments = {SEGMENTS: "Saved segments"} if view.analysis.named_segments else {}
    return {CLUSTERS: "Clusters", **segments, **{ATTRIBUTE + name: name for name in attributes}}


def _groups(view: View, by: str) -> list[Group]:
    """`by` is one of the options, or the key of one group."""
    analysis = view.analysis
    if by == CLUSTERS:
        return analysis.groups
    if by == SEGMENTS:
        found = analysis.named_segments
    elif by.startswith(ATTRIBUTE):
        found = [analysis.group(key) for key in value_names(view, MOST_VALUES, by.removeprefix(ATTRIBUTE))]
    else:
        found = [analysis.group(by)]
    if not found:
        raise InputError("This dataset has no such groups to follow.")
    return found


def _periods(view: View, groups: list[Group]) -> html.Section:
    """A mistake in the dates leaves the fields that mend it."""
    fields = []
    try:
        usual = [day for half in view.analysis.trends.halves for day in half]
        days = [view[name] or day for name, day in zip(DATES, usual, strict=True)]
        fields = list(map(_date_field, DATES, usual, days))
        content = period_table(view, groups, (Period(*days[:2]), Period(*days[2:])))
    except InputError as error:
        content = [html.P(str(error), className="banner refusal", role="alert")]
    caption = "The same groups in both, so that a change is in the visitors and not in the clustering."
    return panel("Two periods", caption, html.Div(fields, className="row wrap period-dates"), *content)


def _date_field(name: str, usual: str, day: str) -> dmc.DateInput:
    return dmc.DateInput(
        id=param(name, usual), label=DATES[name], value=day, valueFormat="YYYY-MM-DD", debounce=True, size="xs"
    )


PAGE = Page(
    "/trends",
    "Trends",
    (Need.CLUSTERS, Need.FINDINGS),
    layout,
    icon="trends",
    presentable=True,
    question="What has changed, and for whom?",
    toolbar=(DATA, MODEL, CLUSTERING),
)
