"""A cluster and the parts that it has been split into, as a tree. The URL lists the groups that are split."""

from typing import Any

from dash import dcc, html

from clickscape.dashboard.components.panel import change_button
from clickscape.dashboard.components.portrait import pattern_lines
from clickscape.dashboard.components.states import empty
from clickscape.dashboard.view import View
from clickscape.pipeline.analysis.groups import Group, parts_of, rest_of, split_of
from clickscape.pipeline.analysis.portrait import Portrait
from clickscape.pipeline.behaviour.explanations.stages import patterns
from clickscape.pipeline.wording import counted, percent


def split_tree(view: View, group: Group) -> Any:
    opened = set(view["split"].split(",")) - {""}
    if group.key not in opened:
        return _split_button(opened, group, "Split this cluster")
    return _branches(view, opened, group)


def _split_button(opened: set[str], group: Group, label: str) -> html.Button:
    return change_button(label, split=",".join(sorted(opened | {group.key})))


def _branches(view: View, opened: set[str], group: Group) -> html.Div | html.P:
    run = view.run
    if not (parts := parts_of(run, group)):
        return empty("These visitors are too few, or too alike, to split.")
    pruned = run[patterns].table["text"].iloc[split_of(run, group).pruned]
    leaves = []
    for part in parts:
        share = f"{counted(len(part.members), 'visitor')} · {percent(len(part.members) / len(group.members))}"
        name = html.Div(
            [dcc.Link(part.name, href=view.link("/cluster", group=part.key)), html.P(share, className="caption")]
        )
        lines = pattern_lines(Portrait(run, part, rest_of(group, part)).patterns(2), "in the other parts")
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
    removed = (
        f"With {counted(len(pruned), 'shared pattern')} taken away, such as: {pruned.iloc[0]}." if len(pruned) else ""
    )
    return html.Div([html.P(removed, className="caption"), html.Ul(leaves)], className="tree")
