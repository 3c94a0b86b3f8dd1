"""Compare: what sets this group apart from that one?"""

import dash_mantine_components as dmc
from dash import html

from clickscape.dashboard.components.controls import choice
from clickscape.dashboard.components.difference import difference_panel
from clickscape.dashboard.components.funnel import funnel_panel
from clickscape.dashboard.components.group_choice import Listed, listed_groups, under_headings
from clickscape.dashboard.components.journeys import journey_panels
from clickscape.dashboard.components.panel import heading, link_button, panel
from clickscape.dashboard.components.portrait import (
    attribute_lines,
    description,
    export_button,
    figures,
    filled,
    group_remark,
    sample_remark,
    size_of,
    telling_lines,
    tinted,
)
from clickscape.dashboard.page import CLUSTERING, DATA, MODEL, Page
from clickscape.dashboard.view import View
from clickscape.pipeline.analysis import Group, Need, Portrait
from clickscape.pipeline.errors import InputError

REST = "rest"
LINES, STEPS = 7, 3


def layout(view: View) -> html.Div:
    analysis = view.analysis
    first = analysis.group(view["a"])
    second = first.everyone_else() if view["b"] == REST else analysis.group(view["b"])
    if not second.size:
        raise InputError("This group holds everyone, so there is nobody to compare it with. Select part of the map.")
    listed = listed_groups(view)
    portrait = analysis.portrait(first, second)
    pickers = [
        _picker(view, "a", "Compare", listed, first),
        _picker(view, "b", "with", {"The rest": {REST: "Everyone else"}} | listed, second),
    ]
    sides = _side(view, portrait), _side(view, portrait.reverse)
    heads, *rows = [row for row in zip(*sides, strict=True) if any(cell.children is not None for cell in row)]
    return html.Div(
        [
            heading("Compare", "Two groups of visitors, side by side."),
            html.Div(pickers, className="row wrap inline pickers"),
            html.Div(list(heads), className="grid halves"),
            difference_panel(view, portrait),
            html.Div([cell for row in rows for cell in row], className="grid halves"),
        ],
        className="stack",
    )


def default_groups(view: View) -> dict[str, str]:
    """The two largest clusters, or the largest one that the other side does not have."""
    keys = [group.key for group in view.analysis.groups if group.size]
    chosen = {view.analysis.lasting_key(view[side]) for side in "ab"}
    free = (key for key in keys if key not in chosen)
    return {side: next(free, REST if side == "b" else keys[0]) for side in "ab" if not view[side]}


def _picker(view: View, side: str, label: str, listed: Listed, group: Group) -> dmc.Select:
    """It has no default, so that a choice is always in the address and does not depend on the other side."""
    key = view.params[side]
    picker = choice(side, label, {key: group.name}, key, default="", maxDropdownHeight=420)
    picker.data = under_headings(listed | {"Chosen": {key: group.name}})
    return picker


def _side(view: View, portrait: Portrait) -> list[html.Div]:
    """A group's head, and then its panels. Each of those names the group, as the head scrolls out of sight."""
    group, remark = portrait.group, sample_remark(portrait)
    tools: list[object] = [link_button("Open", view.link("/cluster", group=group.key))] if group.key else []
    tools += [export_button(view, group)] if group.key and not view.presenting else []
    head = panel(
        html.Span(group.name, className="swatched"),
        size_of(group),
        group_remark(group),
        description(portrait),
        figures(portrait),
        html.P(f"Events and times are medians, and the rest are shares of visitors. {remark}", className="caption"),
        tools=tools,
        kind="side-head",
    )
    panels = [
        funnel_panel(view, group, portrait.other),
        filled(
            "What sets them apart",
            "The bar is their share, and the tick the other group’s.",
            telling_lines(portrait, LINES, "there"),
        ),
        *(journey_panels(portrait, STEPS) if portrait.journeys(STEPS).sessions else (None, None, None)),
        filled(
            "Attributes",
            "Facts from the log that played no part in the clustering.",
            attribute_lines(view, portrait, "there"),
        ),
    ]
    for part in (part for part in panels if part is not None):
        part.children.insert(0, html.P(group.name, className="whose swatched"))
    return [html.Div(part, className="cell", style=tinted(group)) for part in (head, *panels)]


PAGE = Page(
    "/compare",
    "Compare",
    (Need.CLUSTERS, Need.FINDINGS),
    layout,
    icon="compare",
    default_groups=default_groups,
    presentable=True,
    question="How do two groups of visitors differ?",
    toolbar=(DATA, MODEL, CLUSTERING),
)
