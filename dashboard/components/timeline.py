"""A visitor's timeline, a screenful at a time."""

from collections.abc import Iterator
from typing import Any

import pandas as pd
from dash import html

from clickscape.dashboard.components.panel import data, link_button
from clickscape.dashboard.view import View
from clickscape.pipeline.wording import counted, duration, shortened

LINES = 100
LEAD_IN = 8  # lines shown before the odd stretch
SHORTEST_PAUSE = 10  # seconds


def timeline_list(view: View, lines: pd.DataFrame, stretch: tuple[int, int]) -> html.Div:
    """It opens just before the odd `stretch` of events, if there is one."""
    lines = lines.assign(odd=(lines["first"] < stretch[1]) & (lines["stop"] > stretch[0]))
    start = view.number("line")
    if start is None:
        start = int(lines["odd"].argmax()) - LEAD_IN if lines["odd"].argmax() > 2 * LEAD_IN else 0
    start = max(0, min(start, len(lines) - 1))

    def jump(label: str, line: int) -> html.Div:
        return html.Div(link_button(label, view.link("/visitor", id=view["id"], line=line)), className="jump")

    later = len(lines) - start - LINES
    return html.Div(
        [
            jump(f"{start:,} earlier lines", max(0, start - LINES)) if start else None,
            *_entries(view, lines.iloc[start : start + LINES], lines["session"].max()),
            jump(f"{later:,} later lines", start + LINES) if later > 0 else None,
        ],
        className="timeline",
    )


def _entries(view: View, lines: pd.DataFrame, sessions: int) -> Iterator[Any]:
    timed, session = view.analysis.inventory.period is not None, 0
    for line in lines.itertuples():
        if opens := line.session != session:
            session = line.session
            yield html.H3(f"Session {session:,} of {sessions:,}" + f" · {line.time:%a %d %b %Y}" * timed)
        if line.pause >= SHORTEST_PAUSE:
            yield html.Div(f"{duration(line.pause)} later", className="pause")
        time = data(time=f"{line.time:%H:%M:%S}" * timed)
        if line.hidden_pages:
            words = f"{counted(line.hidden_pages, 'page')} not shown"
            yield html.Div(words, className="line not-shown" + " odd" * line.odd, **time)
            continue
        url = shortened(line.url, 110)
        if (line.arrives or opens) and line.page and line.type not in ("url", "tracker"):
            yield html.Div(f"On {line.page}", className="line url", title=url)
        tags: list[Any] = []
        if line.repeats > 1:
            tags.append(
                html.Span(
                    f"×{line.repeats:,}" + (f" in {duration(line.seconds)}" if line.seconds else ""), className="tag"
                )
            )
        if line.rage:
            tags.append(html.Span("Rage click", className="tag danger"))
        if line.type == "url" and not line.deed.endswith(f" {url}"):
            tags.append(html.Small(url))
        if line.detail:
            tags.append(html.Small(shortened(line.detail, 110)))
        classes = f"line {line.type}" + " odd" * line.odd
        yield html.Div([line.deed, *tags], className=classes, **time)
