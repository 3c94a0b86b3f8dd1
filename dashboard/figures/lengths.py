"""How many events visitors have (the paper's figure 6.1)."""

import numpy as np
import plotly.graph_objects as go

from clickscape.dashboard.figures.theme import ACCENT, DANGER, MUTED, figure

BINS = 26


def length_histogram(lengths: np.ndarray, threshold: int) -> go.Figure:
    """Bins grow with the length, and one starts at the `threshold`."""
    edges = np.union1d(np.geomspace(1, lengths.max() + 1, BINS).round(), [threshold]).astype(int)
    starts, counts = edges[:-1], np.histogram(lengths, edges)[0]
    names = [
        f"{start:,}" + (f"–{stop - 1:,}" if stop - start > 1 else "")
        for start, stop in zip(starts, edges[1:], strict=True)
    ]
    cut = float(np.searchsorted(starts, threshold)) - 0.5
    columns = go.Bar(
        x=names,
        y=counts,
        marker={"color": np.where(starts < threshold, MUTED, ACCENT), "line_width": 0},
        hovertemplate="%{y:,} visitors with %{x} events<extra></extra>",
    )
    ticks = {"tickvals": names[::3], "ticktext": [f"{start:,}" for start in starts[::3]], "tickangle": 0}
    line = {"color": DANGER, "width": 1.5, "dash": "dash"}
    return figure(
        columns,
        xaxis={"title": "Events", "type": "category", **ticks},
        yaxis_title="Visitors",
        bargap=0.12,
        shapes=[{"type": "line", "x0": cut, "x1": cut, "yref": "paper", "y0": 0, "y1": 1, "line": line}],
    )
