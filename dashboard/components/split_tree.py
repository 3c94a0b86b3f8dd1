"""A cluster and the parts that it has been split into, as a tree. The URL lists the groups that are split."""

from typing import Any

from dash import dcc, html

from clickscape.dashboard.components.kinds import UNSPLIT
from clickscape.dashboard.components.panel import change_button
from clickscape.dashboard.components.portrait import description, telling_lines
from clickscape.dashboard.components.states import empty
from clickscape.dashboard.view import View
from clickscape.pipeline.analysis import Group
from clickscape.pipeline.wording import counted, percent


def split_tree(view: View, group: Group) -> html.Div | html.P:
    """Its first level is always open."""
    return _branches(view, set(view["split"].split(",")) - {""}, group)


def leaf(view: View, whole: Group, part: Group, name: Any, action: Any = None) -> html.Div:
    """A part's size, and what sets it apart from the other parts."""
    share = html.P(f"{counted(part.size, 'visitor')} · {percent(part.size / whole.size)}", className="caption")
    portrait = view.analysis.portrait(part, whole.without(part))
    lines = telling_lines(portrait, 2, "in the other parts") or [description(portrait)]
    return html.Div([html.Div([name, share]), html.Div(lines, className="grid halves"), action], className="leaf")


def _split_button(opened: set[str], group: Group) -> html.Button:
    return change_button("Split", split=",".join(sorted(opened | {group.key})))


def _branches(view: View, opened: set[str], group: Group) -> html.Div | html.P:
    if not (parts := group.parts()):
        return empty(UNSPLIT)
    pruned, example = group.pruned_patterns()
    leaves = []
    for part in parts:
        name, is_open = dcc.Link(part.name, href=view.link("/cluster", group=part.key)), part.key in opened
        line = leaf(view, group, part, name, None if is_open else _split_button(opened, part))
        leaves.append(html.Li([line, _branches(view, opened, part) if is_open else None]))
    such_as = f", such as: {example}" if example else ""
    removed = f"With {counted(pruned, 'shared pattern')} taken away{such_as}." if pruned else ""
    return html.Div([html.P(removed, className="caption"), html.Ul(leaves)], className="tree")
