"""The look of every figure. Text and grid colours suit both themes; the style sheet sharpens them for each."""

import html
from typing import Any

import plotly.graph_objects as go

ACCENT = "#4263eb"
MUTED = "#9aa1ad"
DANGER = "#e03131"
PIN = "#e619c3"  # unlike any cluster’s colour
FADED = "rgba(150,158,173,0.28)"
# Searched for to lie far apart in normal vision and in each dichromacy, the first ten most, and to show on white and
# on near-black. No twenty colours are enough alone, so each has a shape, which its nearest neighbours do not share.
PALETTE = (
    "#255cb6", "#ffbe3d", "#de4f08", "#1ea381", "#a06aec", "#4dd7ed", "#f2758d", "#8c526e", "#bbcb8d", "#bc1e36",
    "#aaaa06", "#aa6868", "#298391", "#897e3f", "#7eabf6", "#456c3d", "#8287bf", "#6f5c91", "#91d4b0", "#bd9260",
)  # fmt: skip
SHAPES = ("circle", "square", "diamond", "triangle-up", "cross", "triangle-down", "x")  # parts.css draws them too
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
        "legend": {"maxheight": 0.6},  # of the figure: on a phone, twenty names in one column need more than half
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


def shape_of(shade: str) -> str:
    return SHAPES[PALETTE.index(shade) % len(SHAPES) if shade in PALETTE else 0]


def swatch(shade: str) -> dict[str, str]:
    """The style that gives a legend's mark, in the page, its colour and its shape."""
    return {"--colour": shade, "--shape": f"var(--{shape_of(shade)})"}


def text(words: object) -> str:
    """Plotly reads tags and entities in any text, so a user's words are escaped."""
    return html.escape(str(words), quote=False)
