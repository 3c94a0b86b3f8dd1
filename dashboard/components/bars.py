"""A ranked list with a bar under each line."""

from collections.abc import Sequence
from dataclasses import dataclass

from dash import dcc, html

from clickscape.dashboard.figures.theme import ACCENT


@dataclass(frozen=True)
class Bar:
    label: str
    length: float
    figure: str  # the number as it is shown
    colour: str = ACCENT
    href: str | None = None


def bars(lines: Sequence[Bar], longest: float | None = None) -> html.Div:
    longest = longest or max((line.length for line in lines), default=0) or 1
    room = {"--letters": max((len(line.figure) for line in lines), default=0)}
    return html.Div([_line(line, longest) for line in lines], className="bars", style=room)


def _line(line: Bar, longest: float) -> html.Div | dcc.Link:
    # One element a line, drawn by the style sheet: Dash spends a millisecond or more on each component.
    style = {"--share": f"{line.length / longest:.1%}", "--colour": line.colour, "--figure": f'"{line.figure}"'}
    if line.href:
        return dcc.Link(line.label, href=line.href, title=line.label, className="bar", style=style)
    return html.Div(line.label, title=line.label, className="bar", style=style)
