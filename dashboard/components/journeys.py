"""Panels on where a group's sessions start, go and end."""

import pandas as pd
from dash import html

from clickscape.dashboard.components.bars import Bar, bars
from clickscape.dashboard.components.panel import chart, panel
from clickscape.dashboard.components.portrait import drop_off_lines
from clickscape.dashboard.components.states import empty
from clickscape.dashboard.figures.journeys import least_height, sankey
from clickscape.dashboard.figures.plots import colour_of
from clickscape.pipeline.analysis import Portrait
from clickscape.pipeline.wording import counted, percent

PAGES_LISTED, DROP_OFFS = 6, 4
WIDE_STEPS = 4  # a diagram with fewer stands beside another


def drop_off_panel(portrait: Portrait) -> html.Section | None:
    if not (lines := drop_off_lines(portrait, DROP_OFFS)):
        return None
    caption = "Pages that lose more than their share of sessions. The bar is the rate there, and the tick on the rest."
    return panel("Where they drop off", caption, html.Div(lines, className="drop-offs"))


def journey_panels(portrait: Portrait, steps: int) -> tuple[html.Section, html.Section, html.Section]:
    """Typical journeys, entry pages and exit pages."""
    found, shade = portrait.journeys(steps), colour_of(portrait.group)

    def ranked(stops: pd.DataFrame) -> html.Div:
        return bars(
            [Bar(name, share, percent(share), shade) for _, name, share in stops.head(PAGES_LISTED).itertuples()], 1
        )

    whose = "their" if portrait.sampled == portrait.group.size else "a sample of"
    nothing = "These visitors saw no page." if portrait.sampled else "None of these visitors is in the sample."
    flow = _diagram(found.flows, shade, steps < WIDE_STEPS) if found.sessions else empty(nothing)
    return (
        panel(
            "Typical journeys",
            f"The first steps of {whose} {counted(found.sessions, 'session')}, left to right. Wider is commoner.",
            flow,
        ),
        panel("Entry pages", "Where their sessions begin.", ranked(found.entries)),
        panel("Exit pages", "Where their sessions end.", ranked(found.exits)),
    )


def _diagram(flows: pd.DataFrame, shade: str, narrow: bool) -> html.Div:
    drawn = chart(sankey(flows, shade, narrow), name="Journeys, step by step", kind="medium")
    drawn.style = {"--least-height": f"{least_height(flows)}px"}  # type: ignore[attr-defined]
    return drawn
