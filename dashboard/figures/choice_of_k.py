"""The elbow curve, the silhouette curve and the per-cluster silhouette plot."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from clickscape.dashboard.figures.colouring import Series
from clickscape.dashboard.figures.theme import ACCENT, MUTED, figure, text

GAP = 0.015  # between clusters in the silhouette plot, as a share of the visitors


def curve(curves: pd.DataFrame, measure: str, title: str, shown: int, marks: dict[str, int | None]) -> go.Figure:
    """One measure against k, with a large dot at the k that is `shown` and a line at each named k."""
    current = (curves["k"] == shown).to_numpy()
    line = go.Scatter(
        x=curves["k"].tolist(),
        y=curves[measure],
        mode="lines+markers",
        line={"color": MUTED, "width": 1.5},
        marker={
            "size": np.where(current, 13, 6),
            "color": np.where(current, ACCENT, MUTED),
            "opacity": 1,
            "line_width": 0,
        },
        hovertemplate="k = %{x}: %{y:,.3~r}<extra></extra>",
    )
    names: dict[int, list[str]] = {}
    for name, k in marks.items():
        if k and k > 1:
            names.setdefault(k, []).append(name)
    rule = {"yref": "paper", "y0": 0, "layer": "below", "line": {"color": ACCENT, "width": 1, "dash": "dot"}}
    heights = dict(zip(names, (1.0, 0.9), strict=False))
    return figure(
        line,
        xaxis={"title": "Clusters (k)", "dtick": 2, "showgrid": False},
        yaxis_title=title,
        hovermode="x",
        hoverdistance=-1,
        margin_t=20,
        shapes=[{"type": "line", "x0": k, "x1": k, "y1": heights[k], **rule} for k in names],
        annotations=[
            {
                "x": k,
                "y": heights[k],
                "yref": "paper",
                "yanchor": "bottom",
                "text": ", ".join(words),
                "showarrow": False,
            }
            for k, words in names.items()
        ],
    )


def silhouette_plot(silhouettes: pd.DataFrame, legend: Mapping[int, Series]) -> go.Figure:
    bands, top = [], 0.0
    for cluster, values in silhouettes.groupby("cluster")["silhouette"]:
        height = len(values) / len(silhouettes)
        outline = np.quantile(values, np.linspace(1, 0, 40))
        bands.append(
            go.Scatter(
                x=np.r_[0, outline, 0],
                y=np.r_[top, np.linspace(top, top + height, 40), top + height],
                mode="none",
                fill="toself",
                fillcolor=legend[cluster].colour,
                hoveron="fills",
                hoverinfo="text",
                text=f"{text(legend[cluster].name)}: {values.mean():.2f} on average",
            )
        )
        top += height + GAP
    mean = silhouettes["silhouette"].mean()
    return figure(
        *bands,
        xaxis_title="Silhouette",
        yaxis={"visible": False, "autorange": "reversed"},
        margin_t=20,
        shapes=[
            {
                "type": "line",
                "x0": mean,
                "x1": mean,
                "yref": "paper",
                "y0": 0,
                "y1": 1,
                "line": {"color": MUTED, "width": 1, "dash": "dot"},
            }
        ],
        annotations=[
            {"x": mean, "y": 1, "yref": "paper", "yanchor": "bottom", "text": f"mean {mean:.2f}", "showarrow": False}
        ],
    )
