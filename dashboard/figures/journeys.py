"""A Sankey diagram of the first steps of sessions."""

import pandas as pd
import plotly.graph_objects as go
from plotly.colors import hex_to_rgb

from clickscape.dashboard.figures.theme import MUTED, figure, text
from clickscape.pipeline.explanations.journeys import LEFT, OTHER
from clickscape.pipeline.wording import shortened

FAINT = "rgba(150,158,173,0.16)"


def sankey(flows: pd.DataFrame, colour: str) -> go.Figure:
    """`flows` has step, source, target and sessions."""
    sources = list(zip(flows["step"], flows["source"], strict=True))
    targets = list(zip(flows["step"] + 1, flows["target"], strict=True))
    sizes = pd.Series([*flows["sessions"]] * 2, sources + targets).groupby(level=0).sum()
    ranked = sorted(sizes.index, key=lambda node: (node[1] == LEFT, node[1] == OTHER, -sizes[node]))
    nodes = {node: number for number, node in enumerate(ranked)}
    wash = "rgba({},{},{},0.26)".format(*hex_to_rgb(colour))
    return figure(
        go.Sankey(
            valueformat=",d",
            valuesuffix=" sessions",
            node={
                "align": "left",
                "sort": "input",
                "label": [text(shortened(name, 22)) for _, name in nodes],
                "color": [MUTED if name in (LEFT, OTHER) else colour for _, name in nodes],
                "line_width": 0,
                "pad": 14,
                "thickness": 10,
                "hovertemplate": "%{label}: %{value}<extra></extra>",
            },
            link={
                "source": [nodes[node] for node in sources],
                "target": [nodes[node] for node in targets],
                "value": flows["sessions"].tolist(),
                "color": [FAINT if name in (LEFT, OTHER) else wash for name in flows["target"]],
                "hovertemplate": "%{source.label} → %{target.label}: %{value}<extra></extra>",
            },
        )
    )
