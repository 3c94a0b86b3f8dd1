"""The distribution of the outlier score."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from clickscape.dashboard.figures.theme import ACCENT, DANGER, MUTED, figure

BINS = 40
MOST_MARKS = 50


def score_histogram(scores: pd.DataFrame, marked: pd.Series) -> go.Figure:
    """`scores` has score and odd. A line stands at each `marked` score. A bar's custom data is its lower edge."""
    scores = scores.dropna(subset="score")
    edges = np.histogram_bin_edges(scores["score"], BINS)
    total, odd = (np.histogram(values, edges)[0] for values in (scores["score"], scores["score"][scores["odd"]]))
    return figure(
        go.Bar(
            x=(edges[:-1] + edges[1:]) / 2,
            y=total,
            marker={"color": np.where(2 * odd > total, DANGER, MUTED), "line_width": 0},
            customdata=(np.floor(edges[:-1] * 1000) / 1000).tolist(),
            hovertemplate="%{y:,} visitors from %{customdata:.2f}<extra></extra>",
        ),
        xaxis_title="Score",
        yaxis={
            "title": "Visitors",
            "type": "log",
            "dtick": 1,
            "tickformat": ",d",
            "range": [-0.3, np.log10(total.max()) + 0.1],
        },
        bargap=0.12,
        hovermode="x",
        shapes=[
            {
                "type": "line",
                "x0": score,
                "x1": score,
                "yref": "paper",
                "y0": 0,
                "y1": 1,
                "line": {"color": ACCENT, "width": 1.5},
            }
            for score in marked.dropna().head(MOST_MARKS)
        ],
    )
