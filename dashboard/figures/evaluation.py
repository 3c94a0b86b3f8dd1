"""Figures that compare models."""

import pandas as pd
import plotly.graph_objects as go

from clickscape.dashboard.figures.theme import MUTED, colour, figure, shape_of, text

MEASURES = {"average_precision": "Average precision", "accuracy": "Accuracy"}


def score_curves(
    points: pd.DataFrame, along: str, title: str, methods: list[str], ticks: str, measure: str, baseline: float
) -> go.Figure:
    """A line for each method, and one for the baseline. A method's place in `methods` gives its colour."""
    lines = [
        go.Scatter(
            x=own[along].tolist(),
            y=own[measure].tolist(),
            name=text(method),
            mode="lines+markers",
            line={"color": colour(methods.index(method)), "width": 2},
            marker={"symbol": shape_of(colour(methods.index(method))), "size": 8},
            hovertemplate="%{fullData.name}: %{y:.3f}<extra></extra>",
        )
        for method, own in points.groupby("method", sort=False)
    ]
    level = go.Scatter(
        x=[points[along].min(), points[along].max()],
        y=[baseline] * 2,
        name="Baseline",
        mode="lines",
        line={"color": MUTED, "width": 2, "dash": "dash"},
        hovertemplate="Baseline: %{y:.3f}<extra></extra>",
    )
    return figure(
        *lines,
        level,
        xaxis={"title": title, "type": "log", "tickvals": points[along].unique().tolist(), "tickformat": ticks},
        yaxis_title=MEASURES[measure],
        showlegend=True,
        legend={"orientation": "h", "y": 1.02, "yanchor": "bottom", "font_size": 11},
    )


def agreement_matrix(agreement: pd.DataFrame) -> go.Figure:
    names = agreement.index.tolist()
    cells = go.Heatmap(
        z=agreement.to_numpy().tolist(),
        x=names,
        y=names,
        zmin=0,
        zmax=1,
        xgap=3,
        ygap=3,
        colorscale=[[0, "#edf1ff"], [1, "#91a7ff"]],
        showscale=False,
        texttemplate="%{z:.2f}",
        hovertemplate="%{x} and %{y}: %{z:.2f}<extra></extra>",
    )
    return figure(
        cells, xaxis_showgrid=False, xaxis_ticks="", yaxis={"ticks": "", "autorange": "reversed", "showgrid": False}
    )
