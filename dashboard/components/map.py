"""The map of a view's visitors, and the ways to colour it."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from dash import ClientsideFunction, Dash, Input, html
from plotly.graph_objects import Figure

from clickscape.dashboard.components.panel import chart
from clickscape.dashboard.components.payload import fitting
from clickscape.dashboard.figures.theme import FADED, MUTED, colour
from clickscape.dashboard.figures.visitor_map import Series, visitor_map
from clickscape.dashboard.view import View
from clickscape.pipeline.analysis.cluster_notes import named_clusters
from clickscape.pipeline.analysis.groups import polygon
from clickscape.pipeline.analysis.outliers import ranks
from clickscape.pipeline.behaviour import stages
from clickscape.pipeline.behaviour.clusters.dots import MOST_DOTS, dots, label_positions
from clickscape.pipeline.behaviour.inputs import LogRun

ATTRIBUTE = "by:"
REST = -2
SMALL_MAP_DOTS = 1200
ID_BYTES = 250_000  # a map can have twice its share of dots, and still stays under 2 MB
MOST_SVG_DOTS = 2000  # WebGL is slow to start without a graphics card, but beyond this it redraws much faster


@dataclass(frozen=True, eq=False)
class Colouring:
    groups: np.ndarray  # of each visitor of the cohort
    legend: dict[int, Series]  # in drawing order

    def only(self, members: np.ndarray) -> "Colouring":
        """Everyone else fades."""
        groups = np.full(len(self.groups), REST)
        groups[members] = self.groups[members]
        left = {number: self.legend[number] for number in self.legend if number in groups[members]}
        return Colouring(groups, {REST: Series("Everyone else", FADED), **left})

    def marking(self, members: np.ndarray, series: Series) -> "Colouring":
        """Some visitors are drawn on top, as a series of their own."""
        if not len(members):
            return self
        groups, number = self.groups.copy(), max(0, *self.legend) + 1
        groups[members] = number
        return replace(self, groups=groups, legend=self.legend | {number: series})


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
    return {"cluster": "Cluster", **{ATTRIBUTE + name: name for name in view.run.log.attributes}}


def chosen_colouring(view: View) -> Colouring:
    run, attribute = view.run, view["colour"].removeprefix(ATTRIBUTE)
    if view["colour"].startswith(ATTRIBUTE) and attribute in run.log.attributes:
        return by_value(run.log.attributes[attribute].iloc[run[stages.cohort].rows])
    names = named_clusters(run)["name"]
    return Colouring(run[stages.clusters], {number: Series(name, colour(number)) for number, name in names.items()})


def by_value(values: pd.Series, blank: str = "Unknown") -> Colouring:
    """A colour for each value, the commonest first. Empty values are grey, and drawn beneath."""
    names = values[values != ""].value_counts().index
    legend = {-1: Series(blank, MUTED)} if (values == "").any() else {}
    legend |= {number: Series(name, colour(number)) for number, name in enumerate(names)}
    return Colouring(names.get_indexer(values), legend)


def map_of(view: View, colouring: Colouring, webgl: bool, small: bool = False) -> tuple[Figure, str]:
    """The figure, and what its caption must say of it. A `small` map has fewer dots, and no names or legend."""
    run, most = view.run, SMALL_MAP_DOTS if small else MOST_DOTS
    cohort, places = run[stages.cohort], run[stages.coordinates]
    most = min(most, _room_for_dots(run))
    oddest = np.flatnonzero(ranks(run)[cohort.rows] <= most // 50)
    shown = dots(places, colouring.groups, cohort.order, oddest, most)
    rows = cohort.rows[shown["member"]]
    shown = shown.assign(visitor=run.log.visitors.iloc[rows].to_numpy(), events=run.log.lengths[rows])
    labels = pd.DataFrame() if small else _hearts(run).assign(name=named_clusters(run)["name"])
    outline = polygon(view["lasso"]) if view["lasso"] else None
    drawn = visitor_map(shown, colouring.legend, labels, webgl and len(shown) > MOST_SVG_DOTS, outline)
    drawn.update_layout(
        showlegend=not small, uirevision=run.key(stages.coordinates)
    )  # zoom lasts as long as the places
    caption = " A larger dot is several who did the same." if shown["alike"].max() > 3 else ""
    if (count := shown["alike"].sum()) < len(places):
        caption += f" A sample of {count:,} of {len(places):,} is drawn."
    return drawn, caption


def _room_for_dots(run: LogRun) -> int:
    """Each dot carries its visitor's id twice, so long ids leave room for fewer."""

    def count() -> int:
        return len(fitting(np.resize(run.log.visitors.head(MOST_DOTS), MOST_DOTS).tolist(), ID_BYTES))

    return run.remembered(stages.lengths, "room for dots", count)


def _hearts(run: LogRun) -> pd.DataFrame:
    places, clusters, draw = run[stages.coordinates], run[stages.clusters], run[stages.cohort].order
    name = f"hearts {run.key(stages.clusters)}"
    return run.remembered(stages.coordinates, name, lambda: label_positions(places[draw], clusters[draw]))
