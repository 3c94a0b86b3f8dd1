"""A cluster and the parts that it has been split into, as a tree. The URL lists the groups that are split."""

from typing import Any

from dash import dcc, html

from clickscape.dashboard.components.panel import change_button
from clickscape.dashboard.components.portrait import telling_lines
from clickscape.dashboard.components.states import empty
from clickscape.dashboard.view import View
from clickscape.pipeline.analysis import Group
from clickscape.pipeline.wording import counted, percent


def split_tree(view: View, group: Group) -> Any:
    opened = set(view["split"].split(",")) - {""}
    if group.key not in opened:
        return _split_button(opened, group, "Split this cluster")
    return _branches(view, opened, group)


def _split_button(opened: set[str], group: Group, label: str) -> html.Button:
    return change_button(label, split=",".join(sorted(opened | {group.key})))


def _branches(view: View, opened: set[str], group: Group) -> html.Div | html.P:
    if not (parts := group.parts()):
        return empty("These visitors are too few, or too alike, to split.")
    pruned, example = group.pruned_patterns()
    leaves = []
    for part in parts:
        share = f"{counted(part.size, 'visitor')} · {percent(part.size / group.size)}"
        name = html.Div(
            [dcc.Link(part.name, href=view.link("/cluster", group=part.key)), html.P(share, className="caption")]
        )
        lines = telling_lines(view.analysis.portrait(part, group.without(part)), 2, "in the other parts")
        is_open = part.key in opened
        leaf = html.Div(
            [
                name,
                html.Div(lines, className="grid halves"),
                None if is_open else _split_button(opened, part, "Split"),
            ],
            className="leaf",
        )
        leaves.append(html.Li([leaf, _branches(view, opened, part) if is_open else None]))
    such_as = f", such as: {example}" if example else ""
    removed = f"With {counted(pruned, 'shared pattern')} taken away{such_as}." if pruned else ""
    return html.Div([html.P(removed, className="caption"), html.Ul(leaves)], className="tree")
