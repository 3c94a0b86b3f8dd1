"""How the likeness to a label falls along its ranking."""

import pandas as pd
import plotly.graph_objects as go

from clickscape.dashboard.figures.theme import MUTED, figure

TICKS = [step * 10**power for power in range(5) for step in (1, 2, 5)]


def ranking_curve(ranking: pd.DataFrame, cut: int, shade: str) -> go.Figure:
    """A dot for each rank, in `shade` above the cut. The axis is logarithmic, as the first ranks matter most."""
    dots = go.Scatter(
        x=ranking["rank"].tolist(),
        y=ranking["likeness"].round(3).tolist(),
        mode="markers",
        marker={"color": [shade if rank <= cut else MUTED for rank in ranking["rank"]], "size": 7},
        hovertemplate="Cut after rank %{x:,}<extra></extra>",
    )
    drawn = figure(
        dots,
        xaxis={"title": "Rank", "type": "log", "tickvals": TICKS, "tickformat": ",d"},
        yaxis_title="Likeness",
        hovermode="x",
    )
    if 0 < cut < len(ranking):
        drawn.add_vline(cut + 0.5, line={"color": shade, "width": 1, "dash": "dash"})
    return drawn
