"""A Sankey diagram of the first steps of sessions."""

import textwrap

import pandas as pd
import plotly.graph_objects as go
from plotly.colors import hex_to_rgb

from clickscape.dashboard.figures.theme import MUTED, figure, text
from clickscape.pipeline.analysis import UNNAMED
from clickscape.pipeline.wording import shortened

FAINT, CLEAR = "rgba(150,158,173,0.16)", "rgba(0,0,0,0)"
LETTERS, NARROW_LETTERS = 20, 14  # on each of a name's two lines, so that it ends before the next column
GAP, MARGIN = 34, 18  # pixels between stops and around them, which leave room for two lines beside a hairline


def sankey(flows: pd.DataFrame, colour: str, narrow: bool = False) -> go.Figure:
    """`flows` has step, source, target and sessions. A `narrow` diagram is for half a page's width.

    Plotly writes the last column's names on its left, where they would meet those of the column before. An unseen
    stop after the last column keeps every name on the right.
    """
    sources = list(zip(flows["step"], flows["source"], strict=True))
    targets = list(zip(flows["step"] + 1, flows["target"], strict=True))
    sizes = pd.Series([*flows["sessions"]] * 2, sources + targets).groupby(level=0).sum()
    ranked = sorted(sizes.index, key=lambda node: (UNNAMED.index(node[1]) if node[1] in UNNAMED else -1, -sizes[node]))
    nodes = {node: number for number, node in enumerate(ranked)}
    last = [nodes[max(nodes)]] if nodes else []
    wash = "rgba({},{},{},0.26)".format(*hex_to_rgb(colour))
    return figure(
        go.Sankey(
            valueformat=",d",
            valuesuffix=" sessions",
            node={
                "align": "left",
                "sort": "input",
                "label": [*(_label(name, NARROW_LETTERS if narrow else LETTERS) for _, name in nodes), ""],
                "customdata": [*(text(shortened(name, 80)) for _, name in nodes), "Later steps are not drawn"],
                "color": [*(MUTED if name in UNNAMED else colour for _, name in nodes), CLEAR],
                "line_width": 0,
                "pad": GAP,
                "thickness": 10,
                "hovertemplate": "%{customdata}: %{value}<extra></extra>",
            },
            link={
                "source": [*(nodes[node] for node in sources), *last],
                "target": [*(nodes[node] for node in targets), len(nodes)],
                "value": [*flows["sessions"].tolist(), 1e-6],
                "color": [*(FAINT if name in UNNAMED else wash for name in flows["target"]), CLEAR],
                "hovertemplate": "%{source.customdata} → %{target.customdata}: %{value}<extra></extra>",
            },
        ),
        margin={"t": MARGIN, "b": MARGIN, "r": 0},
    )


def least_height(flows: pd.DataFrame) -> int:
    """In pixels. Plotly narrows the gaps between a column's stops once they take two thirds of the height."""
    stops = max(flows.groupby("step")[side].nunique().max() for side in ("source", "target"))
    return round(1.6 * GAP * (stops - 1)) + 2 * MARGIN


def _label(name: str, letters: int) -> str:
    return "<br>".join(map(text, textwrap.wrap(shortened(name, 2 * letters), letters, max_lines=2, placeholder="…")))
