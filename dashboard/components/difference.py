"""The difference between two groups' goal rates, with its uncertainty."""

import math

from dash import html

from clickscape.dashboard.components.bars import Bar, bars
from clickscape.dashboard.components.funnel import goal_percent
from clickscape.dashboard.components.panel import panel
from clickscape.dashboard.figures.plots import colour_of
from clickscape.dashboard.view import View
from clickscape.pipeline.analysis import Portrait
from clickscape.pipeline.wording import counted, shortened

LONGEST_NAME = 90


def points(value: float, low: float, high: float) -> list[str]:
    """A difference in shares and the ends of its interval, in percentage points, with the decimals that it merits."""
    decimals = min(2, max(0, 1 - math.floor(math.log10(max(100 * (high - low), 1e-9)))))
    rounded = (round(100 * each, decimals) for each in (value, low, high))
    return [f"{each:+.{decimals}f}".replace("-", "−") if each else f"{0:.{decimals}f}" for each in rounded]


def difference_panel(view: View, portrait: Portrait) -> html.Section | None:
    """Nothing without a goal."""
    funnel, found = view.analysis.funnel, portrait.goal_difference
    if funnel is None or found is None:
        return None
    sides = portrait.group, portrait.other
    if not any(funnel.outcome(side).reached for side in sides):
        nobody = html.P("Nobody in either group reached it.", className="description")
        return panel("Goal rate", f"The goal: {funnel.goal}.", nobody, kind="difference")
    higher, lower = (f"“{shortened(each.name, LONGEST_NAME)}”" for each in sides[:: 1 if found.value > 0 else -1])
    verdict = f"It is higher for {higher} than for {lower}." if found.is_sure else "The difference could be chance."
    value, low, high = points(*found)
    figures = f" The first differs from the second by {value} percentage points (95% interval {low} to {high})."
    if both := portrait.overlap:
        figures += f" With {counted(both, 'visitor')} in both groups, the interval is only a rough guide."
    lines = [
        Bar(side.name, it.rate, f"{goal_percent(it.rate)} · {it.reached:,} of {it.visitors:,}", colour_of(side))
        for side, it in zip(sides, map(funnel.outcome, sides), strict=True)
    ]
    words = html.P([html.Strong(verdict), figures], className="description")
    return panel("Goal rate", f"The goal: {funnel.goal}.", words, bars(lines), kind="difference")
