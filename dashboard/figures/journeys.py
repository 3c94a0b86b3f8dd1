"""A Sankey diagram of the first steps of sessions."""

import textwrap

import pandas as pd
import plotly.graph_objects as go
from plotly.colors import hex_to_rgb

from clickscape.dashboard.figures.theme import MUTED, figure, text
from clickscape.pipeline.analysis import LEFT, OTHER
from clickscape.pipeline.wording import shortened

FAINT = "rgba(150,158,173,0.16)"
LEAST_SHARE = 0.01  # of the sessions; a smaller stop would be a hairline under its name
LETTERS = 14  # on each of a name's two lines, so that the last two columns' names do not meet at half a page's width


def sankey(flows: pd.DataFrame, colour: str) -> go.Figure:
    """`flows` has step, source, target and sessions."""
    flows = _pooled(flows)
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
                "label": [_label(name) for _, name in nodes],
                "customdata": [text(shortened(name, 80)) for _, name in nodes],
                "color": [MUTED if name in (LEFT, OTHER) else colour for _, name in nodes],
                "line_width": 0,
                "pad": 20,
                "thickness": 10,
                "hovertemplate": "%{customdata}: %{value}<extra></extra>",
            },
            link={
                "source": [nodes[node] for node in sources],
                "target": [nodes[node] for node in targets],
                "value": flows["sessions"].tolist(),
                "color": [FAINT if name in (LEFT, OTHER) else wash for name in flows["target"]],
                "hovertemplate": "%{source.customdata} → %{target.customdata}: %{value}<extra></extra>",
            },
        ),
        margin={"t": 14, "b": 14},
    )


def _pooled(flows: pd.DataFrame) -> pd.DataFrame:
    """Stops that hardly any session makes join the step's other ones."""
    first = flows[flows["step"] == 0]
    sizes = {(0, name): count for name, count in first.groupby("source")["sessions"].sum().items()}
    sizes |= flows.groupby([flows["step"] + 1, "target"])["sessions"].sum().to_dict()
    least = LEAST_SHARE * first["sessions"].sum()

    def kept(steps: pd.Series, names: pd.Series) -> list[str]:
        stops = zip(steps, names, strict=True)
        return [name if name == LEFT or sizes[step, name] >= least else OTHER for step, name in stops]

    flows = flows.assign(source=kept(flows["step"], flows["source"]), target=kept(flows["step"] + 1, flows["target"]))
    return flows.groupby(["step", "source", "target"], as_index=False, sort=False)["sessions"].sum()


def _label(name: str) -> str:
    return "<br>".join(map(text, textwrap.wrap(shortened(name, 2 * LETTERS), LETTERS, max_lines=2, placeholder="…")))
