"""The parts of a group's portrait, for its card, its page and a comparison."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from dash import dcc, html

from clickscape.dashboard.components.bars import Bar, bars
from clickscape.dashboard.components.panel import data, download
from clickscape.dashboard.components.states import empty
from clickscape.dashboard.figures.plots import colour_of
from clickscape.dashboard.figures.theme import swatch
from clickscape.dashboard.view import View
from clickscape.pipeline.analysis import Group, Portrait
from clickscape.pipeline.wording import counted, duration, percent

TELLING_GAP = 0.25  # beside hidden pages, a pattern with a smaller difference in share would mislead
STABLE, SHAKY = 0.75, 0.6  # Hennig's bounds on the mean Jaccard overlap


def tinted(group: Group) -> dict[str, str]:
    return swatch(colour_of(group))


def size_of(group: Group) -> str:
    return f"{counted(group.size, 'visitor')} · {percent(group.share)}" + " of all" * (not group.is_clustered)


def group_remark(group: Group) -> html.P | None:
    return html.P(group.remark, className="banner", role="status") if group.remark else None


def export_button(view: View, group: Group) -> html.A:
    return download("Visitors", view.link("/download/group.csv", group=group.key))


def sample_remark(portrait: Portrait) -> str:
    """Empty where the whole group is in the sample."""
    if portrait.sampled == portrait.group.size:
        return ""
    if not portrait.sampled:
        return "Patterns and journeys come from a sample of the log, which has none of them."
    return f"Patterns and journeys are of the {portrait.sampled:,} in the log’s sample."


def stability_tag(group: Group) -> html.Span | None:
    if np.isnan(overlap := group.stability):
        return None
    word, kind = (
        ("Stable", "") if overlap >= STABLE else ("Shaky", "warning") if overlap >= SHAKY else ("Unstable", "danger")
    )
    meaning = (
        f"When half of the visitors are clustered afresh, the best match overlaps this cluster by {percent(overlap)}."
    )
    return html.Span(f"{word} {percent(overlap)}", title=meaning, className=f"tag {kind}")


def pattern_lines(
    table: pd.DataFrame,
    elsewhere: str = "elsewhere",
    none: str = "Nothing stands out beyond chance.",
    here: str = "here",
) -> list[Any]:
    """A line for each row of text, here and elsewhere, with a bar for the one and a tick for the other."""
    return [
        html.Div(
            line.text,
            className="pattern",
            style={"--here": f"{line.here:.1%}", "--elsewhere": f"{line.elsewhere:.1%}"},
            **data(figure=f"{percent(line.here)} {here}, {percent(line.elsewhere)} {elsewhere}"),
        )
        for line in table.itertuples()
    ] or [empty(none)]


def telling_lines(portrait: Portrait, count: int, elsewhere: str = "elsewhere", **which: bool) -> list[Any]:
    """A group's patterns, under a word on the hidden pages if it is those that set it apart."""
    table = portrait.patterns(count, **which)
    if not portrait.mostly_hidden:
        return pattern_lines(table, elsewhere)
    remark = html.P("Most of what sets them apart is hidden.", className="hidden-remark")
    table = table[(table["here"] - table["elsewhere"]).abs() >= TELLING_GAP]
    return [remark, *(pattern_lines(table, elsewhere) if len(table) else [])]


def drop_off_lines(portrait: Portrait, count: int, words: str = "{}") -> list[Any]:
    """The bar is the share of arrivals at a page that leave, and the tick the same for the group's other pages."""
    table = portrait.drop_offs().head(count)
    table = table.assign(text=table["stop"].map(words.format))
    none = "No page loses them more than the others do." if portrait.sampled else "None of them is in the sample."
    return pattern_lines(table, "on other pages", none, here="leave")


def attribute_lines(view: View, portrait: Portrait, elsewhere: str = "elsewhere") -> list[Any]:
    """Each leads to the group of all who have that value. A presenter's do not, as an address would show it."""
    table = portrait.attributes()
    pairs = list(zip(table["attribute"], table["value"], strict=True))
    texts = [name if value == "true" else f"{name}: {value or 'unknown'}" for name, value in pairs]
    lines = pattern_lines(
        table.assign(text=texts), elsewhere, "There are no attributes to show, such as device or plan."
    )
    if view.presenting or table.empty:
        return lines
    links = (view.link("/cluster", group=f"has:{name}={value}") for name, value in pairs)
    return [dcc.Link(line, href=link, className="pattern-link") for line, link in zip(lines, links, strict=True)]


def figures(view: View, portrait: Portrait, against: str = "") -> html.Div:
    """Length, pace, trouble and the goal. With `against`, the other group's figure stands under each."""
    others = _figures(view, portrait.reverse) if against and portrait.other.size else {}
    return html.Div(
        [
            html.Div(value, **data(label=label, other=f"{others[label]} {against}" if others else ""))
            for label, value in _figures(view, portrait).items()
        ],
        className="figures",
        title="Medians for length and pace; shares of visitors for the rest.",
    )


def card(view: View, portrait: Portrait) -> dcc.Link:
    group = portrait.group
    parts = [
        html.H3(group.name, className="swatched"),
        html.P([size_of(group), stability_tag(group)], className="caption spread"),
        *([html.P(group.note, className="note")] if group.note else []),
        *telling_lines(portrait, 3),
        html.Div(drop_off_lines(portrait, 1, "Drop off at “{}”"), className="drop-off"),
        figures(view, portrait),
    ]
    return dcc.Link(parts, href=view.link("/cluster", group=group.key), className="panel card", style=tinted(group))


def cluster_sizes(view: View) -> html.Div:
    lines = [
        Bar(
            group.name,
            group.size,
            f"{group.size:,}",
            colour_of(group),
            view.link("/cluster", group=group.key),
        )
        for group in view.analysis.groups
    ]
    return bars(lines)


def visitor_links(view: View, ids: pd.Series, lengths: pd.Series, shown: Iterable[str], shade: str) -> html.Div:
    lines = zip(ids, lengths, shown, strict=True)
    return bars([Bar(each, length, words, shade, view.link("/visitor", id=each)) for each, length, words in lines])


def _figures(view: View, portrait: Portrait) -> dict[str, str]:
    habits, goal = portrait.habits, portrait.goal_rate
    found = {
        "Events": f"{habits['events']:,.0f}",
        "Time": duration(habits["seconds"]) if view.analysis.inventory.period else "–",
        "Per event": "–" if np.isnan(habits["pace"]) else duration(habits["pace"]),
    }
    for label, habit, kind in (("Errors", "errors", "error"), ("Rage clicks", "rage", "click")):
        found[label] = percent(habits[habit]) if kind in portrait.recorded_types else "–"
    return found if goal is None else found | {"Goal": percent(goal)}
