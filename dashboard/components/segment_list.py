"""A segment's figures and links, and the list of those that are saved."""

from typing import Any

from dash import dcc, html

from clickscape.dashboard.components.funnel import goal_percent
from clickscape.dashboard.components.panel import aria, data, link_button
from clickscape.dashboard.components.portrait import export_button
from clickscape.dashboard.components.states import empty
from clickscape.dashboard.view import View
from clickscape.pipeline.analysis import Group, Segment


def segment_figures(view: View, group: Group) -> html.Div:
    shown = [
        html.Div(f"{group.size:,}", **data(label="Visitors", other=f"{goal_percent(group.share)} of all")),
    ]
    if (funnel := view.analysis.funnel) and group.size:
        rate, rest = (funnel.outcome(each).rate for each in (group, group.everyone_else()))
        shown.append(html.Div(goal_percent(rate), **data(label="Goal rate", other=f"{goal_percent(rest)} elsewhere")))
    return html.Div(shown, className="figures")


def segment_links(view: View, group: Group) -> list[Any]:
    """None lead anywhere for a group of nobody."""
    if not group.size:
        return []
    analysis = view.analysis
    return [
        link_button("Explain", view.link("/cluster", group=group.key)),
        link_button("Compare", view.link("/compare", a=group.key, b="rest")),
        link_button("Funnel", view.link("/funnel", group=group.key)) if analysis.funnel else None,
        link_button("Trend", view.link("/trends", by=group.key)) if len(analysis.trends.days) > 1 else None,
        None if view.presenting else export_button(view, group),
    ]


def saved_segments(view: View) -> list[Any]:
    return [_line(view, each) for each in view.analysis.segments.saved] or [empty("No segment is saved yet.")]


def _line(view: View, segment: Segment) -> html.Div:
    group = segment.group
    actions = segment_links(view, group) if group else []
    if not view.presenting:
        address = view.link("/segments", segment=segment.id, where=view.analysis.segments.definition(segment.id))
        named = aria(label=f"Delete {segment.name}")
        actions += [
            dcc.Link("Edit", href=address, className="button quiet"),
            html.Button("Delete", id={"delete_segment": segment.id}, className="button quiet", **named),
        ]
    words = html.P(group.note, className="caption") if group else html.P(segment.problem, className="caption problem")
    about = html.Div([html.H3(segment.name), words, html.Div(actions, className="row wrap")])
    return html.Div([about, segment_figures(view, group) if group else None], className="segment")
