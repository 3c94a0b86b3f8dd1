"""Groups' shares or goal rates over time. A line breaks where the log has a gap."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from clickscape.dashboard.figures.days import DATE, DAY_MS, day_axes, missing_band
from clickscape.dashboard.figures.theme import figure, shape_of, text
from clickscape.pipeline.analysis.trends import INCOMPLETE, WEEK
from clickscape.pipeline.wording import shortened

SHARE, GOAL_RATE = "share", "goal_rate"
FRACTIONS = {SHARE: ("visitors", "among"), GOAL_RATE: ("reached", "visitors")}
FEWEST_VISITORS = 10  # a rate among fewer leaps about, and would set the scale for all the others
LONGEST_NAME, MOST_TICKS = 44, 6


class Line(NamedTuple):
    name: str
    colour: str
    series: pd.DataFrame  # `Trends.series`
    reference: bool = False  # what the others are measured against


def trend_chart(lines: Sequence[Line], measure: str, unit: str) -> go.Figure:
    """A single group's goal rate has its interval as a band."""
    calendar, length = lines[0].series, 7 if unit == WEEK else 1
    days = calendar["start"].dt.strftime("%Y-%m-%d")
    alone = sum(not line.reference for line in lines) == 1
    missing = missing_band(pd.DataFrame({"day": days, "state": calendar["state"]}), length)
    traces = [
        *([_interval(lines[0], days)] if alone and measure == GOAL_RATE else []),
        *(_line(line, days, measure, unit) for line in lines),
        *([missing] if len(missing.x) else []),
    ]
    axes = day_axes(len(days) * length, None)
    axes["hovermode"] = "closest"
    if unit == WEEK:  # Plotly's own ticks fall on Sundays
        axes["xaxis"] |= {"tick0": days[0], "dtick": DAY_MS * length * -(-len(days) // MOST_TICKS)}
    axes["yaxis"] |= {"tickformat": ".1~%"}
    legend = {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"}
    return figure(*traces, **axes, showlegend=True, legend=legend)


def is_drawn(series: pd.DataFrame, measure: str) -> pd.Series:
    return series[FRACTIONS[measure][1]] >= FEWEST_VISITORS


def _line(line: Line, days: pd.Series, measure: str, unit: str) -> go.Scatter:
    series, (count, size) = line.series, FRACTIONS[measure]
    partial = series["state"] == INCOMPLETE
    words = series[count].map("{:,.0f} of ".format) + series[size].map("{:,.0f} visitors".format)
    if measure == GOAL_RATE:
        words += series["goal_low"].map("<br>95% interval {:.1%}".format) + series["goal_high"].map(" to {:.1%}".format)
    words += np.where(partial, f"<br>An incomplete {unit}", "")
    when = f"Week from {DATE}" if unit == WEEK else DATE
    name, shape = text(shortened(line.name, LONGEST_NAME)), shape_of(line.colour)
    return go.Scatter(
        x=days.tolist(),
        y=series[measure].where(is_drawn(series, measure)).round(5).tolist(),
        customdata=words.where(is_drawn(series, measure), "").tolist(),
        name=name,
        cliponaxis=False,
        meta=[name],
        mode="lines+markers",
        line={"color": line.colour, "width": 1.8, "dash": "dot" if line.reference else "solid"},
        marker={"size": 3 if line.reference else 6, "symbol": np.where(partial, f"{shape}-open", shape).tolist()},
        hovertemplate="%{meta[0]}<br>" + when + "<br>%{y:.1%}: %{customdata}<extra></extra>",
    )


def _interval(line: Line, days: pd.Series) -> go.Scatter:
    """An outline for each unbroken stretch, as a fill between two lines would bridge the gaps."""
    drawn, x, y = is_drawn(line.series, GOAL_RATE), [], []
    for _, part in line.series.assign(day=days)[drawn].groupby((~drawn).cumsum()):
        x += [*part["day"], *part["day"][::-1], None]
        y += [*part["goal_high"].round(5), *part["goal_low"][::-1].round(5), None]
    look = {"fill": "toself", "fillcolor": line.colour, "opacity": 0.16, "line_width": 0, "hoverinfo": "skip"}
    return go.Scatter(x=x, y=y, mode="lines", name="95% interval", **look)
