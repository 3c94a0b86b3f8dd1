"""Compare: what sets this group apart from that one?"""

from dash import html

from clickscape.dashboard.components.controls import choice, event_choice
from clickscape.dashboard.components.journeys import journey_panels
from clickscape.dashboard.components.panel import heading, link_button, panel
from clickscape.dashboard.components.portrait import (
    attribute_lines,
    figures,
    sample_remark,
    size_of,
    telling_lines,
    tinted,
)
from clickscape.dashboard.page import CLUSTERING, DATA, MODEL, Page
from clickscape.dashboard.view import View
from clickscape.pipeline.analysis import Need, Portrait
from clickscape.pipeline.errors import InputError

REST = "rest"
LINES = 7


def layout(view: View) -> html.Div:
    analysis, clusters = view.analysis, view.analysis.groups
    if len(clusters) < 2 and not view["a"]:
        raise InputError("There is only one cluster. Select part of the map to compare it with the rest.")
    first = analysis.group(view["a"] or "0")
    second_key = view["b"] or next((group.key for group in clusters if group.key != first.key), REST)
    second = first.everyone_else() if second_key == REST else analysis.group(second_key)
    if not second.size:
        raise InputError("This group holds everyone, so there is nobody to compare it with.")
    options = {group.key: group.name for group in (*clusters, first, second) if group.key}
    portrait = analysis.portrait(first, second)
    sides = (
        _side(view, portrait, choice("a", "This group", options, default=first.key)),
        _side(view, portrait.reverse, choice("b", "That group", options | {REST: "Everyone else"}, default=second_key)),
    )
    return html.Div(
        [
            heading(
                "Compare",
                "Two clusters or selections, side by side.",
                html.Div(event_choice("goal", "Goal", view), className="inline"),
            ),
            html.Div([part for pair in zip(*sides, strict=True) for part in pair], className="grid halves"),
        ],
        className="stack",
    )


def _side(view: View, portrait: Portrait, picker: object) -> list[html.Div]:
    group = portrait.group
    more = link_button("Open", view.link("/cluster", group=group.key)) if group.key else None
    panels = [
        panel(
            html.Span(group.name, className="swatched"),
            size_of(group),
            figures(view, portrait),
            tools=[picker, more],
            kind="side-head",
        ),
        panel(
            "What they do more",
            f"The bar is their share, and the tick the other group’s. {sample_remark(portrait)}",
            *telling_lines(portrait, LINES, "there"),
        ),
        *journey_panels(portrait, steps=3),
        panel(
            "Attributes",
            "Facts from the log that played no part in the clustering.",
            *attribute_lines(portrait, "there"),
        ),
    ]
    return [html.Div(part, className="cell", style=tinted(group)) for part in panels]


PAGE = Page(
    "/compare",
    "Compare",
    (Need.CLUSTERS,),
    layout,
    icon="compare",
    presentable=True,
    question="How do two groups of visitors differ?",
    toolbar=(DATA, MODEL, CLUSTERING),
)
