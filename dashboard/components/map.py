"""The map of a view's visitors, and the ways to colour it."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from plotly.graph_objects import Figure

from clickscape.dashboard.figures.theme import MUTED, colour
from clickscape.dashboard.figures.visitor_map import Group, visitor_map
from clickscape.dashboard.view import View
from clickscape.pipeline import results, stages
from clickscape.pipeline.clusters.dots import dots, hearts
from clickscape.pipeline.wording import counted

ATTRIBUTE = "by:"


@dataclass(frozen=True, eq=False)
class Colouring:
    groups: np.ndarray  # of each visitor of the audience
    legend: dict[int, Group]  # in drawing order


def colourings(view: View) -> dict[str, str]:
    return {"cluster": "Cluster", **{ATTRIBUTE + name: name for name in view.run.log.attributes}}


def chosen_colouring(view: View) -> Colouring:
    run, attribute = view.run, view["colour"].removeprefix(ATTRIBUTE)
    if view["colour"].startswith(ATTRIBUTE) and attribute in run.log.attributes:
        return by_value(run.log.attributes[attribute].iloc[run[stages.audience].rows])
    names = results.cluster_table(run)["cluster_name"]
    return Colouring(run[stages.clusters], {number: Group(name, colour(number)) for number, name in names.items()})


def by_value(values: pd.Series, blank: str = "Unknown") -> Colouring:
    """A colour for each value, the commonest first. Empty values are grey, and drawn beneath."""
    names = values[values != ""].value_counts().index
    legend = {-1: Group(blank, MUTED)} if (values == "").any() else {}
    legend |= {number: Group(name, colour(number)) for number, name in enumerate(names)}
    return Colouring(names.get_indexer(values), legend)


def map_of(view: View, colouring: Colouring, webgl: bool) -> tuple[Figure, str]:
    """The figure, and its caption."""
    run = view.run
    audience, places, clusters = run[stages.audience], run[stages.places], run[stages.clusters]
    shown = dots(places, colouring.groups, audience.draw, keep=np.argsort(-run[stages.distances])[:100])
    rows = audience.rows[shown["member"]]
    shown = shown.assign(
        visitor=run.log.visitors.iloc[rows].to_numpy(),
        note=[counted(count, "event") for count in run.log.lengths[rows]],
    )
    labels = hearts(places[audience.draw], clusters[audience.draw])
    labels["name"] = results.cluster_table(run)["cluster_name"]
    caption = "Each dot is a visitor, and those who behave alike lie close together."
    if shown["alike"].max() > 1:
        caption += " A larger dot is several who did the same."
    if (drawn := shown["alike"].sum()) < len(places):
        caption += f" A sample of {drawn:,} of {len(places):,} is drawn."
    return visitor_map(shown, colouring.legend, labels, webgl, run.key(stages.places)), caption
