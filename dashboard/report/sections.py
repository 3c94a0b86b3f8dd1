"""The report's sections, for a reader who has never seen the dashboard."""

from datetime import date

from dash import html

from clickscape.dashboard.components.findings import findings_panel
from clickscape.dashboard.components.funnel import funnel_panel
from clickscape.dashboard.components.journeys import drop_off_panel, journey_panels
from clickscape.dashboard.components.map import chosen_colouring, map_of
from clickscape.dashboard.components.panel import chart, data, heading, panel
from clickscape.dashboard.components.portrait import card, cluster_sizes, sample_remark, tinted
from clickscape.dashboard.components.robots import fleet_panel
from clickscape.dashboard.components.split_tree import leaf
from clickscape.dashboard.components.states import empty
from clickscape.dashboard.report.interests import interests_panel
from clickscape.dashboard.report.trends import segments_panel, trends_panels
from clickscape.dashboard.report.view import ReportView
from clickscape.pipeline.analysis import Group, Portrait
from clickscape.pipeline.analysis.interests import EVERYONE
from clickscape.pipeline.settings import ALGORITHMS
from clickscape.pipeline.wording import counted, percent, shortened

OUTLIERS, FLEETS = 20, 3  # listed
LONGEST = 600  # characters of a reason, a remark or a filter
GUIDE = {
    "Kinds of visitor": "Visitors who use the site in much the same way form a cluster. The clusters were found from "
    "what people did. Each has a page below, with its finer kinds.",
    "What sets them apart": "A bar is the share of the cluster who did something, and its tick the share of everyone "
    "else. Events and times are medians. A rage click is three quick clicks on one thing, other than paging.",
    "Journeys": "Read them from left to right. “Left” is where a session ends. People drop off at a page if "
    "more of those who reach it leave than at other pages.",
    "Stable or shaky": "How much of a cluster is found again in half of the visitors. Lean less on a shaky one.",
}


def opening(view: ReportView) -> html.Section:
    analysis, about = view.analysis, view.analysis.summary
    numbers = {"Visitors": "visitors", "Events": "events_read", "Kinds of visitor": "k", "Outliers": "outliers"}
    figures = [html.Div(f"{about[key]:,}", **data(label=label)) for label, key in numbers.items()]
    remarks = [
        html.Li(shortened(each, LONGEST))
        for each in (*analysis.remarks, *analysis.conditions, *analysis.privacy_remarks)
    ]
    simulated = html.Span("Simulated data", className="tag warning") if view.dataset.simulated else None
    guide = [html.P([html.Strong(f"{term}. "), meaning]) for term, meaning in GUIDE.items()]
    return html.Section(
        [
            heading(shortened(view.title, LONGEST), [simulated, _period(view)]),
            findings_panel(view),
            panel("Summary", _lead(view), html.Div(figures, className="figures"), html.Ul(remarks), kind="glance"),
            None if analysis.settings.projection == "none" else _map(view),
            panel("Sizes", "Visitors in each cluster, in the map’s colours.", cluster_sizes(view), kind="contents"),
            funnel_panel(view, None),
            panel("How to read this report", "", html.Div(guide, className="guide")),
        ],
        className="stack",
    )


def cluster_section(view: ReportView, portrait: Portrait) -> html.Section:
    group = portrait.group
    flow, *_ = journey_panels(portrait, steps=4)
    title = [html.H2(f"Cluster {group.cluster + 1} of {view.analysis.summary['k']}"), html.P(sample_remark(portrait))]
    return html.Section(
        [
            html.Div(title, className="spread chapter"),
            html.Div([card(view, portrait), drop_off_panel(portrait)], className="grid halves filled lead"),
            _finer_kinds(view, group),
            funnel_panel(view, group) if portrait.outcome and portrait.outcome.reached else None,
            flow if portrait.journeys(4).sessions else None,
            None if portrait.mostly_hidden else interests_panel(view, group.key, "Their interests"),
        ],
        id=f"cluster-{group.key}",
        className="stack sheet",
        style=tinted(group),
        **data(subject=group.name),
    )


def closing(view: ReportView) -> html.Section:
    nothing = panel("Everyone’s interests", "", empty("No page of this log could be given a topic."))
    ontology, settings = view.analysis.ontology, view.analysis.settings
    method = (
        f"Written by Clickscape on {_day(date.today())}, with the {settings.model} model and "
        f"{ALGORITHMS[settings.algorithm]} clustering. Topics: {ontology.name}. {ontology.credit}"
    )
    return html.Section(
        [
            html.Div(html.H2("Across the site"), className="chapter"),
            segments_panel(view),
            *trends_panels(view),
            interests_panel(view, EVERYONE, "Everyone’s interests") or nothing,
            *(fleet_panel(view, fleet, linked=False) for fleet in view.analysis.robots.fleets[:FLEETS]),
            _outliers(view),
            html.P(method, className="caption"),
        ],
        className="stack sheet",
    )


def _day(day: date) -> str:
    return f"{day.day} {day:%B %Y}"


def _period(view: ReportView) -> str:
    days = dict.fromkeys(map(_day, view.analysis.inventory.period or ()))
    return f"A log of {' to '.join(days)} (UTC)." if days else "A log without times."


def _lead(view: ReportView) -> str:
    groups = sorted((group for group in view.analysis.groups if group.size), key=lambda group: -group.size)
    named = [f"{shortened(group.name, LONGEST)} ({percent(group.share)})" for group in groups[:3]]
    return f"The largest kinds of visitor: {'; '.join(named)}." if len(groups) > 1 else "The visitors form one group."


def _map(view: ReportView) -> html.Section:
    drawn, remark = map_of(view, chosen_colouring(view), webgl=False)
    drawn.update_layout(showlegend=False, dragmode=False).update_traces(customdata=None)
    caption = f"Each dot is a visitor, and those who behave alike lie close.{remark}"
    return panel("Map", caption, chart(drawn, name="Map of visitors", kind="large"))


def _finer_kinds(view: ReportView, group: Group) -> html.Section | None:
    lines = [leaf(view, group, part, html.Strong(shortened(part.name, LONGEST))) for part in group.parts()]
    caption = "The groups within this cluster, each with its share of it and what sets it apart from the others."
    return panel("Finer kinds", caption, *lines, kind="finer") if lines else None


def _outliers(view: ReportView) -> html.Section:
    odd = view.analysis.outliers.ranking(automated=False).query("odd")
    titles = html.Tr([html.Th(name) for name in ("#", "Visitor", "Why they stand out")])
    rows = [
        html.Tr(
            [
                html.Td(row.rank),
                html.Td([shortened(row.visitor, LONGEST), html.Small(shortened(row.cluster_name, LONGEST))]),
                html.Td(
                    [
                        html.Span(f"Marked {row.verdict}", className="tag") if row.verdict else None,
                        html.Strong(f"{row.signal}. "),
                        shortened(row.outlier_reason, LONGEST),
                    ]
                ),
            ]
        )
        for row in odd.head(OUTLIERS).itertuples()
    ]
    listed = f" These are the oddest {OUTLIERS} of {len(odd):,}." if len(odd) > OUTLIERS else ""
    table = html.Table([html.Thead(titles), html.Tbody(rows)], className="plain reasons")
    caption = f"Visitors unlike the rest, such as people who got stuck.{listed}"
    return panel(counted(len(odd), "outlier"), caption, table if rows else empty("Nobody stands out."), kind="long")
