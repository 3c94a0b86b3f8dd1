"""Events and visitors by day, with missing days marked."""

from typing import Any

import pandas as pd
import plotly.graph_objects as go

from clickscape.dashboard.figures.theme import ACCENT, DANGER, PALETTE, figure
from clickscape.pipeline.analysis.health import CUT_SHORT, MISSING, NEARLY_EMPTY

DAY_MS = 86_400_000
MOST_BARS = 200  # more would be thinner than the gaps between them, so they become an area
MOST_DAILY_TICKS = 10
GAP = "rgba(224,49,49,0.1)"
HATCHED = {"shape": "/", "fgcolor": DANGER, "fgopacity": 0.5, "bgcolor": GAP, "size": 7, "solidity": 0.15}
DATE = "%{x|%a %-d %b %Y}"
COUNTS = DATE + "<br>%{y:,} events, %{customdata:,} visitors"


def events_by_day(days: pd.DataFrame) -> go.Figure:
    """`days` is `Health.days`. A missing day is a band of full height, so that it cannot pass for a quiet one."""
    days, many = days.assign(day=days["day"].dt.strftime("%Y-%m-%d")), len(days) > MOST_BARS
    missing, partial = days[days["state"] == MISSING], days[days["state"].isin([CUT_SHORT, NEARLY_EMPTY])]
    usual = days if many else days[days["state"] == ""]
    shown = _counts(usual) | {"name": "Events", "hovertemplate": COUNTS + "<extra></extra>"}
    bar = {"width": DAY_MS * 0.85, "marker_line_width": 0}
    traces = [
        go.Scatter(**shown, fill="tozeroy", fillcolor=ACCENT, line={"color": ACCENT, "width": 1, "shape": "hvh"})
        if many
        else go.Bar(**shown, **bar, marker_color=ACCENT),
        go.Bar(
            **_counts(partial),
            **bar,
            name="Cut short or nearly empty",
            marker_color=PALETTE[1],
            hovertemplate=COUNTS + "<br>Incomplete<extra></extra>",
        ),
        missing_band(days),
    ]
    return figure(
        *(trace for trace in traces if len(trace.x)),
        **day_axes(len(days), "Events"),
        showlegend=bool(len(missing) or len(partial)),
        legend={"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "itemclick": False, "itemdoubleclick": False},
    )


def _counts(days: pd.DataFrame) -> dict[str, list[object]]:
    return {"x": days["day"].tolist(), "y": days["events"].tolist(), "customdata": days["visitors"].tolist()}


def arrivals_by_day(days: pd.DataFrame) -> go.Figure:
    """`days` is `Fleet.by_day`: a small chart of a group's new visitors."""
    days = days.assign(day=days["day"].dt.strftime("%Y-%m-%d"))
    counts = {"x": days["day"].tolist(), "y": days["visitors"].tolist()}
    bars = go.Bar(**counts, marker={"color": ACCENT, "line_width": 0}, hovertemplate=DATE + "<br>%{y:,}<extra></extra>")
    return figure(bars, missing_band(days), **day_axes(len(days), None), showlegend=False)


def missing_band(days: pd.DataFrame, length: int = 1) -> go.Bar:
    """`days` has day and state, and a row for each stretch of `length` days. It needs `day_axes`."""
    missing = days[days["state"] == MISSING]
    return go.Bar(
        x=missing["day"].tolist(),
        y=[1] * len(missing),
        yaxis="y2",
        width=DAY_MS * length,
        name="Missing",
        marker={"color": GAP, "line_width": 0, "pattern": HATCHED},
        hovertemplate=DATE + "<br>Missing<extra></extra>",
    )


def day_axes(days: int, title: str | None) -> dict[str, Any]:
    ticks = {"dtick": DAY_MS, "tickformat": "%-d %b"} if days <= MOST_DAILY_TICKS else {}
    return {
        "xaxis": {"type": "date", "showgrid": False, **ticks},
        "yaxis": {"title": title, "rangemode": "tozero"},
        "yaxis2": {"overlaying": "y", "range": [0, 1], "visible": False, "fixedrange": True},
        "barmode": "overlay",
        "hovermode": "x",
    }
