"""What is known of one event: its neighbours, what leads to it, and who does it."""

import json
from collections.abc import Iterable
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
from clickscape.pipeline.analysis.events import Failures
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
    if found.is_error(event):
        failures = found.failures(event)
        count, whole, left = failures.times, True, [_lead_up(found, event, failures), *_addresses(failures)]
    else:
        left = [_nearest(found.nearest(event), found.keys)]  # first, as it explains an event that has no vector
        count = found.events.set_index("event")["count"][event]
        whole = view.analysis.inventory.sampled == view.analysis.inventory.visitors
    users, key = found.clusters(event), found.key_of(pd.Series([event], dtype="str"))[event]
    links = [
        link_button("Show its visitors on the map", view.link("/", did=key)),
        link_button("Explain its visitors", view.link("/cluster", group=f"did:{key}"), primary=True),
    ]
    times, doers = counted(count, "time"), counted(len(found.visitors(event)), "visitor")
    usage = f"{times}, by {doers}." if whole else f"By {doers} in all. {times} in the sample."
    title = html.Div([html.H2(event), html.P(usage, className="caption")])
    return [
        html.Div([title, html.Div(links if len(users) else [], className="row")], className="spread inline"),
        html.Div([html.Div(left, className="stack"), _users(view, users)], className="grid events"),
    ]


def _nearest(table: pd.DataFrame, keys: pd.Series) -> html.Section:
    return panel("Nearest events", "Used in like places and ways. A cosine of 1 is the same.", cosine_bars(table, keys))


def _lead_up(found: EventVectors, error: str, failures: Failures) -> html.Section:
    table = found.leads_to(error)
    table = table[table["times"] > 0]
    figures = [
        f"{_part(times, failures)} · fails {percent(rate)}"
        for times, rate in zip(table["times"], table["rate"], strict=True)
    ]
    listed = event_bars(table, found.key_of(table["event"]), table["share"], figures, "lead-up")
    others = failures.times - failures.opening - int(table["times"].sum())
    rest = {"Nothing: it opened the session": failures.opening, "Other events": others}
    caption = "What came just before each of these errors, and how often that event is followed by one."
    return panel("What leads to this", caption, html.Div([listed, _shares(rest.items(), failures)], className="causes"))


def _addresses(failures: Failures) -> list[html.Section]:
    if not failures.located:
        return []
    table, distinct = failures.addresses, failures.distinct_addresses
    rest = {
        f"{distinct - len(table):,} not listed": failures.located - int(table["times"].sum()),
        "No address": failures.times - failures.located,
    }
    lines = [*zip(table["address"], table["times"], strict=True), *rest.items()]
    caption = "At one address." if distinct == 1 else f"At {distinct:,} addresses, the commonest first."
    return [panel("Where it fails", caption, _shares(lines, failures))]


def _shares(lines: Iterable[tuple[str, int]], failures: Failures) -> html.Div:
    colour = TYPES["error"].colour
    return bars([Bar(label, times, _part(times, failures), colour) for label, times in lines if times], failures.times)


def _part(times: int, failures: Failures) -> str:
    return f"{times:,} · {percent(times / max(failures.times, 1))}"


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
