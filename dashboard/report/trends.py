"""A report's panels on segments, and on the clusters over time."""

from dash import html

from clickscape.dashboard.components.panel import panel
from clickscape.dashboard.components.segment_list import segment_figures
from clickscape.dashboard.components.trends import period_table, trend_panels
from clickscape.dashboard.report.view import ReportView


def segments_panel(view: ReportView) -> html.Section | None:
    """Nothing without a segment."""
    lines = [
        html.Div(
            [html.Div([html.H3(group.name), html.P(group.note, className="caption")]), segment_figures(view, group)],
            className="segment",
        )
        for group in view.analysis.named_segments
    ]
    return panel("Segments", "Groups that were defined by hand.", *lines, kind="long") if lines else None


def trends_panels(view: ReportView) -> list[html.Section]:
    """Nothing unless the log has events on several days."""
    trends, groups = view.analysis.trends, view.analysis.groups
    if (trends.days["events"] > 0).sum() < 2:
        return []
    table = period_table(view, groups, trends.halves, linked=False)
    halves = panel("Earlier and later", "The two halves of the log, under the same clusters.", *table, kind="long")
    return [*trend_panels(view, groups, trends.usual_unit), halves]
