"""The map of visitors."""

import textwrap
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from clickscape.dashboard.figures.colouring import Series
from clickscape.dashboard.figures.theme import ACCENT, figure, shape_of, text

MOST_DOTS = 8000  # more add little to the picture, and slow a browser without a graphics card
MOST_SVG_DOTS = 2000  # WebGL is slow to start without a graphics card, but beyond this it redraws much faster
NAME_WIDTH = 20  # letters on a line
LETTER = np.array([0.012, 0.038])  # about the share of the map's width and height that one takes


def visitor_map(
    dots: pd.DataFrame,
    legend: Mapping[int, Series],
    labels: pd.DataFrame,
    webgl: bool,
    outline: np.ndarray | None = None,
) -> go.Figure:
    """`dots` has x, y, group, alike, visitor and events; `labels` has x, y and name; `outline` is a lasso's corners."""
    size = float(np.clip(330 / np.sqrt(dots["alike"].sum()), 3.5, 10))
    traces = [_trace(dots[dots["group"] == number], series, size, webgl) for number, series in legend.items()]
    path = "" if outline is None else "M" + "L".join(f"{x},{y}" for x, y in outline) + "Z"
    return figure(
        *traces,
        blank=True,
        xaxis_fixedrange=False,
        yaxis_fixedrange=False,
        showlegend=True,
        legend={
            "orientation": "h",
            "y": 0,
            "yanchor": "top",
            "itemsizing": "constant",
            "font_size": 11.5,
            "uirevision": str(legend),
        },
        hovermode="closest",
        dragmode="lasso",
        selectionrevision=path or "none",
        shapes=[{"type": "path", "path": path, "line": {"color": ACCENT, "width": 1.5, "dash": "dot"}}] if path else [],
        annotations=_names(labels, np.ptp(dots[["x", "y"]].to_numpy(), axis=0)),
    )


def _names(labels: pd.DataFrame, extent: np.ndarray) -> list[dict[str, Any]]:
    """Long names are wrapped. One that would cover an earlier name is left to the legend."""
    found: list[dict[str, Any]] = []
    taken: list[tuple[np.ndarray, np.ndarray]] = []
    for label in labels.itertuples():
        lines = textwrap.wrap(label.name, NAME_WIDTH)
        centre, size = np.array([label.x, label.y]), extent * LETTER * [max(map(len, lines)), len(lines)]
        if not any((np.abs(centre - other) < (size + its_size) / 2).all() for other, its_size in taken):
            taken.append((centre, size))
            words = "<br>".join(map(text, lines))
            found.append(
                {"x": label.x, "y": label.y, "text": words, "showarrow": False, "font": {"size": 12, "weight": 600}}
            )
    return found


def _trace(dots: pd.DataFrame, series: Series, size: float, webgl: bool) -> go.Scatter | go.Scattergl:
    alike = dots["alike"].to_numpy(np.float32)
    hover = [
        text(visitor) + (f" and {count - 1:,} alike" if count > 1 else "") + f"<br>{events:,} events"
        for visitor, count, events in zip(
            *(dots[name].tolist() for name in ("visitor", "alike", "events")), strict=True
        )
    ]
    return (go.Scattergl if webgl else go.Scatter)(
        x=dots["x"].to_numpy(),
        y=dots["y"].to_numpy(),
        mode="markers",
        name=text(series.name),
        marker={
            "color": series.colour,
            "symbol": shape_of(series.colour),
            "size": np.minimum(size * series.scale * alike**0.25, 40),
            "opacity": 0.8,
            "line_width": 0,
        },
        customdata=dots["visitor"].to_numpy(object),
        text=np.array(hover, object),
        hovertemplate="<b>%{fullData.name}</b><br>%{text}<extra></extra>",
    )
