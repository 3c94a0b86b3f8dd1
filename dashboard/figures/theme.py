"""The look of every figure. Text and grid colours suit both themes; the style sheet sharpens them for each."""

import html
from typing import Any

import plotly.graph_objects as go

ACCENT = "#4263eb"
MUTED = "#9aa1ad"
DANGER = "#e03131"
FADED = "rgba(150,158,173,0.28)"
# Neighbours in this order differ in lightness as well as hue, and each shows on white and on near-black.
PALETTE = (
    "#4269d0", "#efb118", "#ff725c", "#3ca951", "#a463f2", "#56c7d8", "#ff8ab7", "#9c6b4e", "#97bbf5", "#c2255c",
    "#b5c92f", "#0b7285", "#e8590c", "#6741d9", "#7fd6a8", "#6b7a2a", "#d9a6e8", "#66707f", "#f2c194", "#a61e9b",
)  # fmt: skip
AXIS = {
    "gridcolor": "rgba(128,136,150,0.16)",
    "zeroline": False,
    "automargin": True,
    "fixedrange": True,
    "title": {"standoff": 8},
}
TEMPLATE = go.layout.Template(
    layout={
        "font": {"family": "Inter, system-ui, sans-serif", "size": 12, "color": "#6b7280"},
        "paper_bgcolor": "rgba(0,0,0,0)",
        "plot_bgcolor": "rgba(0,0,0,0)",
        "margin": {"l": 4, "r": 8, "t": 8, "b": 4},
        "xaxis": AXIS,
        "yaxis": AXIS,
        "hoverlabel": {"bgcolor": "#1f2430", "bordercolor": "#1f2430", "font": {"color": "#fff"}, "align": "left"},
        "modebar": {"bgcolor": "rgba(0,0,0,0)", "color": MUTED, "activecolor": ACCENT},
        "showlegend": False,
    }
).to_plotly_json()


class Themed(go.Figure):
    """The template joins it on its way out. Plotly would otherwise check and copy that for each figure, at 15 ms."""

    def to_dict(self) -> dict[str, Any]:
        drawn = super().to_dict()
        drawn["layout"]["template"] = TEMPLATE
        return drawn


def figure(*traces: Any, blank: bool = False, **layout: Any) -> go.Figure:
    """A `blank` figure has no axes."""
    hidden = {"xaxis_visible": False, "yaxis_visible": False} if blank else {}
    return Themed(traces, {"template": {}, **hidden, **layout})


def colour(number: int) -> str:
    return PALETTE[number % len(PALETTE)] if number >= 0 else MUTED


def text(words: object) -> str:
    """Plotly reads tags and entities in any text, so a user's words are escaped."""
    return html.escape(str(words), quote=False)
