"""Figures that compare models."""

import pandas as pd
import plotly.graph_objects as go

from clickscape.dashboard.figures.theme import colour, figure, shape_of, text


def accuracy_curves(points: pd.DataFrame, along: str, title: str, methods: list[str], ticks: str = "d") -> go.Figure:
    """A line for each method. Its place in `methods` gives its colour, so that figures agree."""
    lines = [
        go.Scatter(
            x=own[along].tolist(),
            y=own["accuracy"].tolist(),
            name=text(method),
            mode="lines+markers",
            line={"color": colour(methods.index(method)), "width": 2},
            marker={"symbol": shape_of(colour(methods.index(method))), "size": 8},
            hovertemplate="%{fullData.name}: %{y:.3f}<extra></extra>",
        )
        for method, own in points.groupby("method", sort=False)
    ]
    return figure(
        *lines,
        xaxis={"title": title, "type": "log", "tickvals": points[along].unique().tolist(), "tickformat": ticks},
        yaxis_title="Accuracy",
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
