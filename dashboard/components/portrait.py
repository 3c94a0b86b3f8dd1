"""The parts of a group's portrait, for its card, its page and a comparison."""

import re
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import pandas as pd
from dash import dcc, html

from clickscape.dashboard.components.bars import Bar, bars
from clickscape.dashboard.components.funnel import amount_of, goal_percent
from clickscape.dashboard.components.panel import data, download, panel
from clickscape.dashboard.figures.plots import colour_of
from clickscape.dashboard.figures.theme import swatch
from clickscape.dashboard.view import View
from clickscape.pipeline.analysis import Group, Portrait
from clickscape.pipeline.wording import counted, duration, percent

TELLING_GAP = 0.25  # beside hidden pages, a pattern with a smaller difference in share would mislead
RARE = 0.005  # up to this share, both sides of a line would read as 0% or <1%
NOBODY = "No visitor of this log is in this cluster."
STABLE, SHAKY = 0.75, 0.6  # Hennig's bounds on the mean Jaccard overlap
FIGURES: dict[str, tuple[str, Callable[[float], str]]] = {
    "events": ("Events", "{:,.0f}".format),
    "seconds": ("Time", duration),
    "pace": ("Per event", duration),
    "errors": ("Errors", percent),
    "rage": ("Rage clicks", percent),
}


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


def pattern_lines(table: pd.DataFrame, elsewhere: str = "elsewhere", here: str = "here") -> list[Any]:
    """A line for each row of text, here and elsewhere, with a bar for the one and a tick for the other."""
    return [
        html.Div(
            line.text,
            className="pattern",
            style={"--here": f"{line.here:.1%}", "--elsewhere": f"{line.elsewhere:.1%}"},
            **data(figure=f"{percent(line.here)} {here}, {percent(line.elsewhere)} {elsewhere}"),
        )
        for line in table.itertuples()
    ]


def description(portrait: Portrait) -> html.P:
    return html.P(portrait.description if portrait.group.size else NOBODY, className="description")


def telling_lines(portrait: Portrait, count: int, elsewhere: str = "elsewhere", **which: bool) -> list[Any]:
    """A group's highlights, or else the patterns of one sort, under a word on any hidden pages that set it apart."""
    table = portrait.patterns(count, **which) if which else portrait.highlights(count)
    if not portrait.mostly_hidden:
        return pattern_lines(table, elsewhere)
    remark = html.P("Most of what sets them apart is hidden.", className="hidden-remark")
    return [remark, *pattern_lines(table[(table["here"] - table["elsewhere"]).abs() >= TELLING_GAP], elsewhere)]


def filled(title: str, caption: str, lines: list[Any]) -> html.Section | None:
    """A panel, unless it would be empty."""
    return panel(title, caption, *lines) if lines else None


def drop_off_lines(portrait: Portrait, count: int, words: Callable[[str], str] = str) -> list[Any]:
    """The bar is the share of arrivals at a page that leave, and the tick the same for the group's other pages."""
    table = portrait.drop_offs().head(count)
    return pattern_lines(table.assign(text=table["stop"].map(words)), "on other pages", here="leave")


def attribute_lines(view: View, portrait: Portrait, elsewhere: str = "elsewhere") -> list[Any]:
    """Each leads to the group of all who have that value. A presenter's do not, as an address would show it."""
    table = portrait.attributes()
    table = table[(table["here"] > RARE) | (table["elsewhere"] > RARE)]
    pairs = list(zip(table["attribute"], table["value"], strict=True))
    texts = [name if value == "true" else f"{name}: {value or 'unknown'}" for name, value in pairs]
    lines = pattern_lines(table.assign(text=texts), elsewhere)
    if view.presenting:
        return lines
    links = (view.link("/cluster", group=f"has:{name}={value}") for name, value in pairs)
    return [dcc.Link(line, href=link, className="pattern-link") for line, link in zip(lines, links, strict=True)]


def figures(portrait: Portrait, against: str = "", with_goal: bool = True) -> html.Div:
    """Length, pace, trouble and the goal. With `against`, the other group's figure stands under each."""
    others = _figures(portrait.reverse) if against and portrait.other.size else {}
    return html.Div(
        [
            html.Div(value, **data(label=label, other=f"{others[label]} {against}" if label in others else ""))
            for label, value in _figures(portrait).items()
            if with_goal or label != "Goal"
        ],
        className="figures",
        title="Medians for length and pace; shares of visitors for the rest.",
    )


def card(view: View, portrait: Portrait) -> dcc.Link:
    group, drop_off = portrait.group, drop_off_lines(portrait, 1, _drop_off_words)
    parts = [
        html.H3(group.name, className="swatched"),
        html.P([size_of(group), stability_tag(group)], className="caption spread"),
        *([html.P(group.note, className="note")] if group.note else []),
        _outcome(portrait),
        description(portrait),
        html.Div(telling_lines(portrait, 3), className="highlights"),
        html.Div(drop_off, className="drop-off") if drop_off else None,
        figures(portrait, with_goal=False),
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


def _outcome(portrait: Portrait) -> html.P | None:
    if (outcome := portrait.outcome) is None or not outcome.visitors:
        return None
    if not outcome.reached:
        return html.P("Nobody reached the goal", className="outcome none")
    worth = f" · worth {amount_of(outcome)}" * any(outcome.amounts.values())
    return html.P(f"{outcome.reached:,} reached the goal · {goal_percent(outcome.rate)}{worth}", className="outcome")


def _drop_off_words(stop: str) -> str:
    """In a log without pages, a stop is a deed, such as `Did “pay”`."""
    is_deed = re.match(r"(Did|Clicked|Typed in|Hit the error) “", stop)
    return f"Drop off after they {stop[0].lower()}{stop[1:]}" if is_deed else f"Drop off at “{stop}”"


def _figures(portrait: Portrait) -> dict[str, str]:
    """Those that the log can measure."""
    habits, goal = portrait.habits, portrait.outcome
    found = {label: words(habits[habit]) for habit, (label, words) in FIGURES.items() if not np.isnan(habits[habit])}
    return found if goal is None or not goal.visitors else found | {"Goal": goal_percent(goal.rate)}
