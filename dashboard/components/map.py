"""The map of a view's visitors."""

import numpy as np
import pandas as pd
from dash import ClientsideFunction, Dash, Input, html
from plotly.graph_objects import Figure

from clickscape.dashboard.components.panel import chart
from clickscape.dashboard.components.payload import fitting
from clickscape.dashboard.figures.colouring import Colouring, by_cluster, by_value
from clickscape.dashboard.figures.visitor_map import MOST_DOTS, MOST_SVG_DOTS, visitor_map
from clickscape.dashboard.view import View
from clickscape.pipeline.analysis import Group
from clickscape.pipeline.analysis.labelling import ATTRIBUTE

SMALL_MAP_DOTS = 1200
TOOLS_HEIGHT = 30  # pixels above the dots, for the buttons
ID_BYTES = 250_000  # a map can have twice its share of dots, and still stays under 2 MB


def map_chart(identifier: str, kind: str = "large", lasso: bool = True, of: str = "visitors") -> html.Div:
    return chart(
        name=f"Map of {of}",
        id=identifier,
        chooses=True,
        kind=kind,
        tools=("lasso2d",) * lasso + ("zoom2d", "pan2d", "resetScale2d"),
    )


def register_map(app: Dash, identifier: str) -> None:
    """A click opens the visitor, and a lasso goes into the URL."""
    app.clientside_callback(ClientsideFunction("clickscape", "pickDot"), Input(identifier, "clickData"))
    app.clientside_callback(ClientsideFunction("clickscape", "lasso"), Input(identifier, "selectedData"))


def colourings(view: View) -> dict[str, str]:
    return {"cluster": "Cluster", **{ATTRIBUTE + name: name for name in view.analysis.inventory.attribute_names}}


def chosen_colouring(view: View) -> Colouring:
    if view["colour"].startswith(ATTRIBUTE) and view["colour"] in colourings(view):
        return by_value(view.analysis.map.attribute(view["colour"].removeprefix(ATTRIBUTE)))
    return by_cluster(view.analysis)


def map_of(
    view: View, colouring: Colouring, webgl: bool, small: bool = False, named: list[Group] | None = None
) -> tuple[Figure, str]:
    """The figure, and what its caption must say of it. It names the clusters, or else the `named` groups.

    A `small` map has fewer dots, and no names or legend.
    """
    where, most = view.analysis.map, SMALL_MAP_DOTS if small else MOST_DOTS
    # Each dot carries its visitor's id twice, so long ids leave room for fewer.
    dots = where.dots(colouring.groups, len(fitting(np.resize(view.analysis.ids.head(most), most).tolist(), ID_BYTES)))
    labels = pd.DataFrame() if small else where.labels(named)
    outline = where.outline(view["lasso"]) if view["lasso"] else None
    drawn = visitor_map(dots, colouring.legend, labels, webgl and len(dots) > MOST_SVG_DOTS, outline)
    # Zoom lasts until the dots move. assets/url.js reads the version here too.
    drawn.update_layout(showlegend=not small, uirevision=where.version, margin_t=TOOLS_HEIGHT)
    caption = " A larger dot is several who did the same." if dots["alike"].max() > 3 else ""
    if (count := dots["alike"].sum()) < len(where.rows):
        caption += f" A sample of {count:,} of {len(where.rows):,} is drawn."
    return drawn, caption
