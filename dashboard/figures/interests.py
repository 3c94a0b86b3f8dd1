"""A profile as a sunburst or a treemap, and over time."""

import textwrap
import zlib

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from plotly.colors import hex_to_rgb

from clickscape.dashboard.figures.theme import MUTED, colour, figure, text
from clickscape.pipeline.analysis.interests import ROOT, Outline, Subject, lineage, name_of, parent_of, trail_of
from clickscape.pipeline.wording import percent

SHAPES = {"sunburst": go.Sunburst, "treemap": go.Treemap}
# In the palette's order, so that a topic has the same colour in every profile.
TOPICS = (
    "Computers", "Business", "Arts", "Recreation", "Science", "Sports", "Shopping", "Home", "Reference", "Games",
    "Health", "News", "Society", "Regional", "Kids_and_Teens", "World", "Tools",
)  # fmt: skip
LEVELS = 3  # drawn at once; deeper ones come into view on a click
PALER = 0.2  # with each level, so that the rings can be told apart
SMALLEST_LABEL = 10  # pixels; a label that would have to be smaller is left to the hover
LABEL_LETTERS = 14  # about what fits across a ring
TILE_MARGINS = {"t": 24, "l": 3, "r": 3, "b": 3}
MOST_SERIES = 7  # with Other, two lines of legend at half the page's width
TICKS = {"day": "%e %b", "week": "%e %b", "month": "%b %Y", "year": "%Y"}
BY_TOPIC = Outline()  # colours go by the top-level topic


def colouring(subject: Subject, chosen: str) -> Outline:
    """The outline whose branches get a colour each. Within one topic, the topic's colour would tell nothing apart."""
    opening = subject.outline.opening
    own = opening in lineage(chosen) and (subject.profile.by_section or opening != ROOT)
    return subject.outline if own else BY_TOPIC


def category_colour(category: str, outline: Outline = BY_TOPIC) -> str:
    if outline.branches:
        branch = next((path for path in lineage(category) if path in outline.branches), None)
        return colour(outline.branches.index(branch)) if branch else MUTED
    if category == ROOT:
        return MUTED
    topic = category.split("/")[1]
    return colour(TOPICS.index(topic) if topic in TOPICS else zlib.crc32(topic.encode()))


def lift_text(lift: float) -> str:
    if np.isnan(lift):
        return ""
    if np.isinf(lift):
        return "unique"
    return "<0.1×" if lift < 0.05 else f"{lift:,.{0 if lift >= 9.95 else 1}f}×"


def tree_chart(tree: pd.DataFrame, shape: str, chosen: str, outline: Outline = BY_TOPIC) -> go.Figure:
    """Centred on the chosen category, or on the nearest above it with children. `customdata` is where a click leads."""
    paths, parents = tree["category"].tolist(), set(tree["parent"])
    centre = next((path for path in reversed(lineage(chosen)) if path in parents), ROOT)
    trace = SHAPES[shape](
        ids=paths,
        parents=tree["parent"].tolist(),
        values=tree["weight"].tolist(),
        branchvalues="total",
        labels=list(map(_label, paths)),
        customdata=[parent_of(path) or ROOT if path == centre else path for path in paths],
        hovertext=list(map(_hover, paths, tree["share"], tree["lift"])),
        hoverinfo="text",
        level=centre,
        maxdepth=LEVELS,
        marker={"colors": [_fill(path, outline) for path in paths], "line": {"width": 1.5, "color": MUTED}},
    )
    if shape == "treemap":
        trace.update(pathbar_visible=False, marker_cornerradius=5, tiling_pad=2, marker_pad=TILE_MARGINS)
    else:
        trace.update(leaf_opacity=1, insidetextorientation="auto")
    return figure(trace, uniformtext={"minsize": SMALLEST_LABEL, "mode": "hide"})


def time_chart(weights: pd.DataFrame, category: str, outline: Outline = BY_TOPIC) -> go.Figure:
    """Stacked bars of `Profile.over_time`. The lighter children join what lies in `category` itself."""
    named = weights.drop(columns=category, errors="ignore").iloc[:, :MOST_SERIES]
    series = [
        (name_of(path), category_colour(path, outline) if category == outline.opening else colour(place), named[path])
        for place, path in enumerate(named)
    ]
    if len(named.columns) < len(weights.columns):
        rest = weights.drop(columns=named.columns).sum(axis=1)
        series.append(
            ("Other", MUTED, rest) if series else (name_of(category), category_colour(category, outline), rest)
        )
    hover = "%{x|%e %b %Y}<br>%{fullData.name}: %{y:,.1~f}<extra></extra>"
    days = weights.index.strftime("%Y-%m-%d")
    return figure(
        *(go.Bar(x=days, y=y, name=text(name), marker_color=fill, hovertemplate=hover) for name, fill, y in series),
        barmode="stack",
        bargap=0.15,
        showlegend=True,
        legend={"orientation": "h", "traceorder": "normal", "y": 1.02, "yanchor": "bottom"},
        xaxis={"type": "date", "tickformat": TICKS[weights.index.name], "tickvals": days[:: len(days) // 7 + 1]},
    ).update_traces(marker_line_width=0)


def _label(category: str) -> str:
    lines = textwrap.wrap(name_of(category), LABEL_LETTERS, break_long_words=False)
    return "All" if category == ROOT else "<br>".join(map(text, lines))


def _hover(category: str, share: float, lift: float) -> str:
    lifted = "" if np.isnan(lift) or category == ROOT else f"<br>Lift: {lift_text(lift)}"
    return f"<b>{text(trail_of(category)) or 'All'}</b><br>{percent(share)} of the profile{lifted}"


def _fill(category: str, outline: Outline) -> str:
    if category in lineage(outline.opening):
        return "rgba(0,0,0,0)" if category == ROOT else MUTED
    white = PALER * min(max(category.count("/") - outline.opening.count("/") - 1, 0), LEVELS)
    channels = hex_to_rgb(category_colour(category, outline))
    return "rgb({:.0f},{:.0f},{:.0f})".format(*(value + (255 - value) * white for value in channels))
