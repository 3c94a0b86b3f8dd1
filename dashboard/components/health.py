"""The panel that says what in the data would mislead."""

from dash import html

from clickscape.dashboard.components.panel import chart, panel
from clickscape.dashboard.figures.plots import Plots
from clickscape.pipeline.analysis import Analysis


def health_panel(analysis: Analysis) -> html.Section:
    health = analysis.health
    if len(health.days) > 1:
        caption, sound = "Days are in UTC.", "No day is missing, and no event or visitor stands out."
        drawn = chart(Plots(analysis).days(), name="Events by day", kind="days")
    else:
        why = "It covers one day" if len(health.days) else "It has no dates"
        caption, sound, drawn = f"{why}, so days are not compared.", "No visitor outweighs the rest.", None
    lines = [html.Li(notice.text) for notice in health.notices]
    said = html.Ul(lines, className="notices") if lines else html.P(sound, className="notices")
    return panel("Health of the data", f"What could mislead, in the whole dataset. {caption}", said, drawn)
