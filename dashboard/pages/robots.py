"""Robots: who is not a person, and who acts together?"""

from typing import Any

from dash import html

from clickscape.dashboard.components.grid import VISITOR_COLUMN, grid, number, records, stretchy
from clickscape.dashboard.components.panel import download, heading, link_button, panel
from clickscape.dashboard.components.robots import automated_switch, deny_menu, fleet_panel
from clickscape.dashboard.components.states import empty
from clickscape.dashboard.page import DATA, Page
from clickscape.dashboard.view import View
from clickscape.pipeline.analysis import Need
from clickscape.pipeline.analysis.groups import AUTOMATED
from clickscape.pipeline.wording import counted, percent

MOST_ROWS, MOST_FLEETS = 2000, 6
COLUMNS = [
    VISITOR_COLUMN | stretchy(126, 200) | {"flex": 2},
    {"field": "address", "headerName": "Address", **stretchy(110, 150)},
    number("automated", "Score", ".2f", 80),
    {"field": "automated_reason", "headerName": "Why", **stretchy(220, 2000), "flex": 5},
    number("events", "Events", width=92),
    {"field": "fleet", "headerName": "Fleet", **stretchy(110, 260), "flex": 2},
    {"field": "agent", "headerName": "User agent", "flex": 1, "minWidth": 120, "tooltipField": "agent"},
]


def layout(view: View) -> html.Div:
    fleets = view.analysis.robots.fleets
    cards: list[Any] = [fleet_panel(view, fleet) for fleet in fleets[:MOST_FLEETS]]
    if smaller := [fleet.group for fleet in fleets[MOST_FLEETS:]]:
        links = [link_button(f"{each.name} · {each.size:,}", view.link("/cluster", group=each.key)) for each in smaller]
        cards.append(panel("Smaller fleets", "Each with its number of ids.", html.Div(links, className="row wrap")))
    none = panel("No fleet", "", empty("No visit is replayed by more ids than this site’s own traffic would explain."))
    title = html.H2(f"{counted(len(fleets), 'fleet')}: many ids that act as one") if fleets else none
    return html.Div([_heading(view), title, *cards, _ranking(view)], className="stack")


def _heading(view: View) -> html.Div:
    analysis = view.analysis
    if not (count := analysis.robots.count):
        return heading("No automated visitors", "Nobody in this log is surely a robot.")
    actions = [link_button("What they do", view.link("/cluster", group=AUTOMATED)), automated_switch(view)]
    where = "left out of" if analysis.robots.are_left_out else "kept in"
    about = f"{percent(count / analysis.inventory.visitors)} of all visitors. They are {where} the clusters and rates."
    menu = deny_menu(view, analysis.group(AUTOMATED))
    return heading(counted(count, "automated visitor"), about, menu, *actions)


def _ranking(view: View) -> html.Section:
    table = view.analysis.robots.ranking(MOST_ROWS + 1)
    columns = [column for column in COLUMNS if column["field"] in table and (table[column["field"]] != "").any()]
    rows = records(table.head(MOST_ROWS), columns)
    more = f" These are the first {len(rows):,}; the export has all." * (len(table) > len(rows))
    return panel(
        "Who is not a person",
        f"From a score of 0.9 a visitor counts as automated. Those below it are only suspected, and stay in.{more}",
        grid("robots", columns, "", rows=rows) if rows else empty("Nobody is even suspected."),
        tools=download("Export", view.link("/download/robots.csv")) if rows else None,
    )


PAGE = Page(
    "/robots",
    "Robots",
    (Need.ROBOTS,),
    layout,
    icon="robots",
    presentable=True,
    question="Who is not a person, and who acts together?",
    toolbar=(DATA,),
)
