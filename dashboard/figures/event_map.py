"""The map of events."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from clickscape.dashboard.figures.colouring import Series
from clickscape.dashboard.figures.theme import ACCENT, colour, figure, shape_of, text
from clickscape.pipeline.wording import shortened

NAMED = 400  # labels sent; assets/events.js shows those that fit, so zooming in brings out more
LABEL_LENGTH = 28
TYPES = {
    "url": Series("Page view", colour(5)),
    "click": Series("Click", colour(1)),
    "text": Series("Typing", colour(3)),
    "custom": Series("Custom event", colour(4)),
    "error": Series("Error", colour(9)),
}


def event_map(
    events: pd.DataFrame, legend: Mapping[int, Series], marked: Sequence[str], arrows: Sequence[tuple[str, str]]
) -> go.Figure:
    """`events` is indexed by text, the commonest first, and has key, x, y, group, subject and count."""
    largest = float(np.clip(300 / np.sqrt(len(events)), 9, 18))
    events = events.assign(size=largest * (0.3 + 0.7 * (events["count"] / events["count"].max()) ** 0.3))
    ringed = events.loc[list(dict.fromkeys(marked))]
    others = events[~events["subject"].isin(ringed["subject"])]  # a link and its page share a name
    return figure(
        *(_dots(events[events["group"] == number], series) for number, series in legend.items()),
        _overlay(
            ringed,
            mode="markers",
            marker={"symbol": "circle-open", "size": ringed["size"] + 6, "color": ACCENT, "line_width": 2},
        ),
        _labels(ringed, size=12.5, weight=700),
        _labels(others.drop_duplicates("subject").head(NAMED), size=11),
        blank=True,
        xaxis={"fixedrange": False, "range": _padded(events["x"])},
        yaxis={"fixedrange": False, "range": _padded(events["y"])},
        showlegend=True,
        legend={"orientation": "h", "y": 0, "yanchor": "top", "itemsizing": "constant", "font_size": 11.5},
        hovermode="closest",
        annotations=[_arrow(events.loc[tail], events.loc[head]) for tail, head in arrows],
    )


def _padded(places: pd.Series) -> list[float]:
    margin = 0.07 * (places.max() - places.min()) or 1
    return [places.min() - margin, places.max() + margin]


def _dots(events: pd.DataFrame, series: Series) -> go.Scatter:
    return go.Scatter(
        x=events["x"],
        y=events["y"],
        mode="markers",
        name=text(series.name),
        marker={
            "color": series.colour,
            "symbol": shape_of(series.colour),
            "size": events["size"],
            "opacity": 0.7,
            "line_width": 0,
        },
        customdata=events["key"].tolist(),
        hovertext=[f"<b>{text(event)}</b><br>{count:,} times" for event, count in events["count"].items()],
        hoverinfo="text",
    )


def _overlay(events: pd.DataFrame, **look: object) -> go.Scatter:
    return go.Scatter(x=events["x"], y=events["y"], hoverinfo="skip", showlegend=False, **look)


def _labels(events: pd.DataFrame, **font: float) -> go.Scatter:
    names = [text(shortened(subject, LABEL_LENGTH)) for subject in events["subject"]]
    return _overlay(events, mode="text", text=names, textfont=font)


def _arrow(tail: pd.Series, head: pd.Series) -> dict[str, object]:
    ends = {"ax": tail["x"], "ay": tail["y"], "x": head["x"], "y": head["y"], "axref": "x", "ayref": "y"}
    return ends | {"text": "", "arrowcolor": ACCENT, "arrowwidth": 2, "arrowhead": 2, "standoff": 8, "startstandoff": 8}
