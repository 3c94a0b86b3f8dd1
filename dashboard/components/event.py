"""What is known of one event: its neighbours, what leads to it, and who does it."""

import json
from typing import Any

import pandas as pd
from dash import html

from clickscape.dashboard.components.bars import Bar, bars
from clickscape.dashboard.components.panel import data, link_button, panel
from clickscape.dashboard.components.states import empty
from clickscape.dashboard.figures.event_map import TYPES
from clickscape.dashboard.figures.plots import colour_of
from clickscape.dashboard.view import View
from clickscape.pipeline.analysis import EventVectors
from clickscape.pipeline.wording import counted, percent


def event_bars(
    table: pd.DataFrame, keys: pd.Series, lengths: pd.Series, figures: list[str], kind: str = ""
) -> html.Div:
    """Bars out of 1, in the colour of each event's type. A click chooses the event."""
    lines = [
        html.Button(
            event,
            title=event,
            className="bar",
            style={"--share": f"{max(length, 0):.1%}", "--colour": TYPES[of].colour, "--figure": f'"{figure}"'},
            **data(change=json.dumps({"event": keys[event]})),
        )
        for event, of, length, figure in zip(table["event"], table["type"], lengths, figures, strict=True)
    ]
    return html.Div(lines, className=f"bars event-bars {kind}")


def cosine_bars(table: pd.DataFrame, keys: pd.Series) -> html.Div:
    return event_bars(table, keys, table["cosine"], [f"{cosine:.2f}" for cosine in table["cosine"]])


def about_event(view: View, found: EventVectors, event: str) -> list[Any]:
    nearest = found.nearest(event)  # first, as it explains an event that has no vector
    facts, users = found.events.set_index("event").loc[event], found.clusters(event)
    keys = found.keys
    links = [
        link_button("Show its visitors on the map", view.link("/", did=keys[event])),
        link_button("Explain its visitors", view.link("/cluster", group=f"did:{keys[event]}"), primary=True),
    ]
    times, doers = counted(facts["count"], "time"), counted(len(found.visitors(event)), "visitor")
    whole = view.analysis.inventory.sampled == view.analysis.inventory.visitors
    usage = f"{times}, by {doers}." if whole else f"By {doers} in all. {times} in the sample."
    title = html.Div([html.H2(event), html.P(usage, className="caption")])
    near = _lead_up(found.leads_to(event), keys) if facts["type"] == "error" else _nearest(nearest, keys)
    return [
        html.Div([title, html.Div(links if len(users) else [], className="row")], className="spread inline"),
        html.Div([near, _users(view, users)], className="grid events"),
    ]


def _nearest(table: pd.DataFrame, keys: pd.Series) -> html.Section:
    return panel("Nearest events", "Used in like places and ways. A cosine of 1 is the same.", cosine_bars(table, keys))


def _lead_up(table: pd.DataFrame, keys: pd.Series) -> html.Section:
    figures = [
        (f"before {percent(share)} · fails {percent(rate)}" if share else "only near") + f" · cosine {cosine:.2f}"
        for share, rate, cosine in zip(table["share"], table["rate"], table["cosine"], strict=True)
    ]
    caption = "Nearest events, with the share of these errors that each came just before, and how often it fails so."
    return panel("What leads to this", caption, event_bars(table, keys, table["share"], figures, "lead-up"))


def _users(view: View, users: pd.DataFrame) -> html.Section:
    groups = map(view.analysis.groups.__getitem__, users["cluster"])
    lines = [
        Bar(
            group.name, share, f"{percent(share)} · {count:,}", colour_of(group), view.link("/cluster", group=group.key)
        )
        for group, count, share in zip(groups, users["visitors"], users["share"], strict=True)
    ]
    content = bars(lines, 1) if lines else empty("All who did this were set aside from clustering.")
    return panel("Clusters that use it", "How many in each cluster did it.", content)
