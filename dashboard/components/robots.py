"""What the pages say of automated visitors: the switch that keeps them, a fleet's card, and a group's deny list."""

from typing import Any

import dash_mantine_components as dmc
import pandas as pd
from dash import dcc, html

from clickscape.dashboard.components.panel import change_button, chart, download, panel, popover
from clickscape.dashboard.figures.days import arrivals_by_day
from clickscape.dashboard.view import KEEP_AUTOMATED, ON, View
from clickscape.pipeline.analysis import Fleet, Group
from clickscape.pipeline.analysis.robots import SHOWN_STEPS
from clickscape.pipeline.wording import counted, percent

MOST_STEPS = 8  # of a script, on a card


def automated_switch(view: View) -> html.Button | None:
    """There is none where they stay in because hardly anyone else is there."""
    if view.analysis.settings.keep_automated:
        return change_button("Leave them out", **{KEEP_AUTOMATED: ""})
    return change_button("Keep them in", **{KEEP_AUTOMATED: ON}) if view.analysis.robots.are_left_out else None


def automated_line(view: View) -> list[Any]:
    """Their count, a link to them and the switch, as parts of a paragraph."""
    if not (remark := view.analysis.automated_remark):
        return []
    actions: list[Any] = [dcc.Link("See who they are", href=view.link("/robots"))]
    if (switch := automated_switch(view)) is not None:
        actions += [" · ", switch]
    return [f" {remark} ", html.Span(actions, className="together")]


def fleet_panel(view: View, fleet: Fleet, *, linked: bool = True) -> html.Section:
    """Its script, its effect on the figures, and its size over time."""
    group, days, steps = fleet.group, fleet.by_day(), fleet.scripts()
    first = steps[steps["script"] == steps["script"].min()]
    effects = [html.Li(_effect(row)) for row in fleet.effects().itertuples()]
    is_counted = view.analysis.inventory.lengths[group.rows].any()
    slight = "Slight: others do the same." if is_counted else "None: it has no event within these filters."
    parts: list[Any] = [
        html.Div(
            [
                html.H3("How its commonest script begins" if len(first) >= SHOWN_STEPS else "Its commonest script"),
                _script(first["event"] + (" on " + first["page"]).where(first["page"] != "", "")),
            ]
        ),
        html.Div([html.H3("Its effect on the figures"), html.Ul(effects or [html.Li(slight)])]),
    ]
    if len(days) > 1:
        arrivals = chart(arrivals_by_day(days), name="The fleet’s new ids by day", kind="strip")
        parts.append(html.Div([html.H3("New ids by day"), arrivals]))
    title = dcc.Link(group.name, href=view.link("/cluster", group=group.key)) if linked else f"Fleet: {group.name}"
    following = "all" if first["visitors"].max() == group.size else f"{first['visitors'].max():,}"
    caption = f"{counted(group.size, 'id')}, of which {following} follow the script shown."
    return panel(title, caption, html.Div(parts, className="fleet"))


def deny_menu(view: View, group: Group) -> dmc.Popover | None:
    """Only a server's log has addresses, and a presenter is not given them."""
    if view.presenting or not view.analysis.inventory.has_addresses:
        return None
    found = view.analysis.deny_list(group)
    formats = {"Addresses": "txt", "For nginx": "conf"}
    files = [download(name, view.link(f"/download/deny.{suffix}", group=group.key)) for name, suffix in formats.items()]
    remarks = (html.P(remark, className="caption") for remark in found.remarks)
    return popover("Deny list", html.P(found.summary), *remarks, html.Div(files, className="row"))


def _script(events: pd.Series) -> html.Ol:
    """A long one loses its middle."""
    steps, skipped = [html.Li(text, value=str(at)) for at, text in enumerate(events, 1)], len(events) - MOST_STEPS + 1
    if skipped > 1:
        steps[2 : 2 + skipped] = [html.Li(f"{skipped} more steps", className="skipped")]
    return html.Ol(steps)


def _effect(row: Any) -> list[Any]:
    words: list[Any] = [f"{row.event}: the fleet is ", html.Strong(percent(row.share)), " of all who did."]
    if row.sequel:
        also = f"Of those, {percent(row.with_fleet)} also {row.sequel[0].lower()}{row.sequel[1:]}."
        words.append(html.Small(f"{also} Without the fleet it is {percent(row.without)}."))
    return words
