"""The map of visitors."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from clickscape.dashboard.figures.theme import figure, text


@dataclass(frozen=True)
class Group:
    name: str
    colour: str


def visitor_map(
    dots: pd.DataFrame, groups: Mapping[int, Group], labels: pd.DataFrame, webgl: bool, revision: str
) -> go.Figure:
    """`dots` has x, y, group, alike, visitor and note; `labels` has x, y and name. Zoom lasts while `revision` does."""
    size = float(np.clip(330 / np.sqrt(len(dots)), 3.5, 11))
    traces = []
    for number, group in groups.items():
        own = dots[dots["group"] == number]
        traces.append(
            (go.Scattergl if webgl else go.Scatter)(
                x=own["x"].to_numpy(),
                y=own["y"].to_numpy(),
                mode="markers",
                name=text(group.name),
                marker={
                    "color": group.colour,
                    "size": np.minimum(size * own["alike"].to_numpy(np.float32) ** 0.25, 44),
                    "opacity": 0.8,
                    "line_width": 0,
                },
                customdata=own["member"].to_numpy(np.int32),
                text=np.array(
                    [_hover(*row) for row in zip(own["visitor"], own["alike"], own["note"], strict=True)], object
                ),
                hovertemplate="<b>%{fullData.name}</b><br>%{text}<extra></extra>",
            )
        )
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
            "uirevision": "|".join(g.name for g in groups.values()),
        },
        hovermode="closest",
        uirevision=revision,
        annotations=[
            {
                "x": label.x,
                "y": label.y,
                "text": text(label.name),
                "showarrow": False,
                "font": {"size": 12, "weight": 600},
            }
            for label in labels.itertuples()
        ],
    )


def _hover(visitor: str, alike: int, note: str) -> str:
    return text(visitor) + (f" and {alike - 1:,} alike" if alike > 1 else "") + f"<br>{text(note)}"
