"""Data: what was read, what was skipped, and why?"""

from collections.abc import Sized
from datetime import date
from typing import Any

import dash_mantine_components as dmc
import pandas as pd
from dash import Dash, Input, Output, State, html

from clickscape.dashboard.components.bars import Bar, bars
from clickscape.dashboard.components.controls import param
from clickscape.dashboard.components.dataset_menu import dataset_menu, register_menu
from clickscape.dashboard.components.grid import grid, number, records
from clickscape.dashboard.components.health import health_panel
from clickscape.dashboard.components.panel import chart, data, download, heading, link_button, panel
from clickscape.dashboard.components.states import empty, go_to, redraw
from clickscape.dashboard.components.undo import offer_undo
from clickscape.dashboard.components.upload import streamed_upload
from clickscape.dashboard.components.url_filters import url_filters
from clickscape.dashboard.components.url_templates import register_templates, templates_panel
from clickscape.dashboard.figures.plots import Plots
from clickscape.dashboard.figures.theme import MUTED
from clickscape.dashboard.page import DATA, Page
from clickscape.dashboard.uploads import MOST_BYTES
from clickscape.dashboard.view import Services, View
from clickscape.pipeline.analysis import Need
from clickscape.pipeline.analysis.inventory import Inventory
from clickscape.pipeline.errors import InputError
from clickscape.pipeline.wording import counted

MOST_ROWS = 3000
OUTDATED = "An older Clickscape read this dataset. Drop its files here and choose “Read again” to renew it."
TYPES = {"url": "Page views", "click": "Clicks", "text": "Typing", "error": "Errors", "custom": "Other events"}
EVENT_COLUMNS = [
    {"field": "text", "headerName": "Event", "flex": 3},
    number("events", "Times", width=95),
    {"field": "name", "headerName": "Your name", "flex": 2, "editable": True},
    {
        "field": "ignored",
        "headerName": "Ignore",
        "width": 80,
        "editable": True,
        "cellDataType": "boolean",
        "filter": False,
    },
]


def layout(view: View) -> html.Div:
    inventory = view.lenient_analysis.inventory
    events = inventory.event_table()
    event_rows = _event_rows(events)
    edits = grid("event-edits", EVENT_COLUMNS, "No events.", key="key", rows=event_rows)
    listed_events = _listed(event_rows, events, "event")
    by_default = " A tracker’s own events start out ignored." * bool(events["tracker"].any())
    by_type = events.groupby("type")["events"].sum().sort_values(ascending=False)
    types = bars([Bar(TYPES[kind], count, f"{count:,}") for kind, count in by_type.items()])
    return html.Div(
        [
            _heading(view, inventory),
            html.P(OUTDATED, className="banner") if view.dataset.outdated else None,
            _drop(),
            health_panel(view.lenient_analysis),
            html.Div(
                [html.Div(id="data-lengths", className="cell"), _filters(view, inventory)], className="grid wide-narrow"
            ),
            html.Div(
                [panel("Events by type", "In the whole dataset.", types), _skipped(view, inventory)],
                className="grid halves",
            ),
            html.Div(
                [
                    panel(
                        "Events",
                        f"{listed_events} Double-click to rename; ignoring leaves one out of the analysis.{by_default}",
                        edits,
                    ),
                    templates_panel(inventory.template_table()),
                ],
                className="grid tables",
            ),
        ],
        className="stack",
    )


def register(app: Dash, services: Services) -> None:
    @app.callback(Input("uploaded-log", "data"), State("url", "search"), prevent_initial_call=True)
    def preview(token: str, search: str) -> None:
        go_to(services.view(search).link("/import", upload=token))

    @app.callback(Output("data-lengths", "children"), Output("filter-problem", "children"), Input("view", "data"))
    def describe(search: str) -> tuple[html.Section, str | None]:
        try:
            return _lengths(services.view(search)), None
        except InputError as error:
            return panel("Events per visitor", "", empty("Nobody can be analysed as things stand.")), str(error)

    @app.callback(Input("event-edits", "cellValueChanged"), State("view", "data"), prevent_initial_call=True)
    def edit(changes: list[dict[str, Any]] | None, search: str) -> None:
        for change in changes or []:
            _edit(services.view(search), change["data"], change["colId"])
            redraw()

    @app.callback(
        Output("event-edits", "rowData"), Input("written", "data"), Input("view", "data"), prevent_initial_call=True
    )
    def refresh(_: float, search: str) -> list[dict[str, Any]]:
        return _event_rows(services.view(search).lenient_analysis.inventory.event_table())

    register_templates(app, services)
    register_menu(app, services)


def _event_rows(events: pd.DataFrame) -> list[dict[str, Any]]:
    return records(events.head(MOST_ROWS), [{"field": "key"}, *EVENT_COLUMNS])


def _edit(view: View, row: dict[str, Any], field: str) -> None:
    """Only the edited field is written, as another tab may have changed the other."""
    annotations = view.lenient_analysis.annotations
    if field == "name":
        name = (row["name"] or "").strip()
        change = annotations.edit_event(row["key"], name=name)
        done = f"renamed to “{name}”" if name else "no longer renamed"
    else:
        change = annotations.edit_event(row["key"], ignored=bool(row["ignored"]))
        done = "ignored" if row["ignored"] else "no longer ignored"
    offer_undo(view, change, f"{row['text']}: {counted(row['events'], 'event')} {done}.")


def _drop() -> html.Button:
    words = [
        html.Strong("Drop event logs here, or choose them"),
        html.Span(
            "Exports from GA4, PostHog, Mixpanel, Amplitude, Segment, Snowplow or Smartlook, server logs, or any "
            f"table of events. Up to {MOST_BYTES // 10**9} GB a file. They stay on this machine."
        ),
    ]
    return streamed_upload("uploaded-log", words, MOST_BYTES // 10**6, id="drop-log", className="drop")


def _heading(view: View, inventory: Inventory) -> html.Div:
    facts: list[Any] = [html.Span("Simulated data", className="tag warning") if view.dataset.simulated else None]
    facts.append(f"{counted(inventory.events, 'event')} of {counted(inventory.visitors, 'visitor')}")
    period = inventory.period and ", from {:%d %b %Y} to {:%d %b %Y} (UTC).".format(*inventory.period)
    if period and view.lenient_analysis.health.days.empty:
        period = ", with times but no dates."
    facts.append(period or ", in order but without times.")
    onward = link_button("See the clusters", view.link("/"), primary=True)
    return heading(view.dataset.name, facts, onward, *dataset_menu(view))


def _lengths(view: View) -> html.Section:
    inventory = view.analysis.inventory
    counts = {
        "Events kept": inventory.lengths.sum(),
        "Events left out": inventory.events - inventory.lengths.sum(),
        "Visitors clustered": inventory.clustered,
        "Visitors set aside": inventory.set_aside,
    } | ({"With no event left": inventory.without_events} if inventory.without_events else {})
    figures = html.Div(
        [html.Div(f"{count:,}", **data(label=label)) for label, count in counts.items()], className="figures"
    )
    caption = f"Those left of the line have fewer than {counted(inventory.min_events, 'event')}, and are set aside."
    return panel(
        "Events per visitor",
        caption if inventory.min_events > 1 else "One event is enough to be clustered.",
        figures,
        chart(Plots(view.analysis).lengths(), name="Visitors by their number of events"),
        kind="glance",
    )


def _filters(view: View, inventory: Inventory) -> html.Section:
    period = inventory.period
    first, last = period or (date.min, date.max)
    dates = [
        dmc.DateInput(
            id=param(name),
            label=label,
            value=view[name] or None,
            placeholder=f"{day:%Y-%m-%d}" if period else "No times",
            minDate=f"{first:%Y-%m-%d}",
            maxDate=f"{last:%Y-%m-%d}",
            valueFormat="YYYY-MM-DD",
            clearable=True,
            debounce=True,
            disabled=not period,
            size="xs",
        )
        for name, label, day in (("since", "From", first), ("until", "To, inclusive", last))
    ]
    problem = html.P(id="filter-problem", className="banner refusal", role="alert")
    return panel(
        "Filters",
        "They apply on every page.",
        html.Div([problem, *dates, url_filters(view.params, "data")], className="fields"),
    )


def _skipped(view: View, inventory: Inventory) -> html.Section:
    lines = [
        Bar(f"{skip.reason.capitalize()} (as in {skip.example})", skip.rows, f"{skip.rows:,}", MUTED)
        for skip in inventory.skipped.itertuples()
    ]
    export = download("Rows", view.link("/download/skipped.csv")) if len(inventory.skipped_rows) else None
    whole_files = view.lenient_analysis.health.skipped_files
    nothing = "A file or sheet was skipped: see Health of the data." if whole_files else "None: every row was read."
    return panel(
        "Skipped rows",
        "Rows that are no events, and why.",
        bars(lines) if lines else empty(nothing),
        tools=export,
    )


def _listed(rows: Sized, table: Sized, noun: str) -> str:
    shown, count = len(rows), len(table)
    return f"The {shown:,} commonest of {count:,}." if count > shown else f"{counted(count, noun)}."


PAGE = Page(
    "/data",
    "Data",
    (Need.INVENTORY,),
    layout,
    register,
    icon="data",
    analysis=lambda view: view.lenient_analysis,
    live=True,
    question="What is in this log, and what is left out?",
    toolbar=(DATA,),
)
