"""Known labels against predicted ones."""

import pandas as pd
import plotly.graph_objects as go

from clickscape.dashboard.figures.theme import figure, text
from clickscape.pipeline.wording import shortened

LONGEST_NAME = 18
SHADES = ["rgba(128,136,150,0.08)", "rgba(66,99,235,0.55)"]  # light enough for the text in either theme


def confusion_matrix(counts: pd.DataFrame) -> go.Figure:
    """Shaded by the share of each row, so that a rare class shows as clearly as a common one."""
    cells = go.Heatmap(
        z=counts.div(counts.sum(axis=1), axis=0).to_numpy(),
        text=counts.to_numpy().tolist(),
        customdata=[[f"Known as {text(row)}<br>Predicted {text(name)}" for name in counts] for row in counts.index],
        texttemplate="%{text:,}",
        hovertemplate="%{customdata}<br><b>%{text:,} (%{z:.0%} of the row)</b><extra></extra>",
        textfont_size=13,
        colorscale=SHADES,
        zmin=0,
        zmax=1,
        showscale=False,
        xgap=3,
        ygap=3,
    )
    return figure(
        cells,
        # Plotly would lean long names to the right, and then hide the last for overflowing.
        xaxis=_axis("Predicted", counts.columns) | {"autotickangles": [0, -45]},
        yaxis=_axis("Known", counts.index) | {"autorange": "reversed"},
    )


def _axis(title: str, names: pd.Index) -> dict[str, object]:
    ticks = [text(shortened(name, LONGEST_NAME)) for name in names]
    return {
        "title": title,
        "tickvals": list(range(len(names))),
        "ticktext": ticks,
        "showgrid": False,
        "ticks": "",
        "ticklabelstandoff": 4,
    }
