"""Events: which go together? A - B + C = ? What leads to this error?"""

from contextlib import suppress
from typing import Any

import pandas as pd
from dash import ClientsideFunction, Dash, Input, Output, State, html, no_update
from plotly.graph_objects import Figure

from clickscape.dashboard.components.controls import choice, event_choice
from clickscape.dashboard.components.equation import (
    Equation,
    builder,
    chosen_equation,
    example_buttons,
    examples_of,
    term_lists,
)
from clickscape.dashboard.components.event import about_event, cosine_bars
from clickscape.dashboard.components.map import map_chart
from clickscape.dashboard.components.panel import change_button, heading, panel
from clickscape.dashboard.components.payload import fitting
from clickscape.dashboard.components.states import empty
from clickscape.dashboard.figures.colouring import by_value
from clickscape.dashboard.figures.event_map import TYPES, event_map
from clickscape.dashboard.figures.theme import figure
from clickscape.dashboard.page import CLUSTERING, DATA, MODEL, Page
from clickscape.dashboard.view import Services, View
from clickscape.pipeline.analysis import Analysis, EventVectors, Need
from clickscape.pipeline.analysis.events import DEFAULT_MAP
from clickscape.pipeline.errors import InputError
from clickscape.pipeline.settings import PROJECTIONS

LAYOUTS = {name: PROJECTIONS[name] for name in (DEFAULT_MAP, "tsne", "umap")}
COLOURINGS = {"type": "Type", "section": "Site section"}
COLOURED_SECTIONS = 11  # more colours than this cannot be told apart on small dots
SHOWN_ANSWERS = 6
MAP_BYTES = 1_100_000  # of events' texts and keys; past this, the rarest are not drawn


def with_layout(view: View) -> Analysis:
    return view.analysis.having(projection=view["layout"] if view["layout"] in LAYOUTS else DEFAULT_MAP)


def layout(view: View) -> html.Div:
    tools = [
        event_choice("event", "Find", view),
        choice("shade", "Colour", COLOURINGS, view["shade"]),
        choice("layout", "Layout", LAYOUTS, view["layout"]),
    ]
    caption = "Each dot is an event; alike ones lie close. Click one to read about it below, or drag to zoom."
    drawn = panel("Map", caption, map_chart("event-map", lasso=False, of="events"), tools=tools, kind="event-map")
    body = [
        html.Div(id="examples", className="row"),
        html.Div([drawn, builder()], className="grid events"),
        html.Div(id="event", className="stack"),
    ]
    return html.Div(
        [html.Div(id="events-heading"), html.Div(body, id="events-body", className="stack")],
        className="stack",
    )


def register(app: Dash, services: Services) -> None:
    app.clientside_callback(ClientsideFunction("events", "pick"), Input("event-map", "clickData"))
    app.clientside_callback(ClientsideFunction("events", "watchLabels"), Input("event-map", "figure"))
    app.clientside_callback(
        ClientsideFunction("events", "edit"),
        Input("add", "value"),
        Input("subtract", "value"),
        State("equation", "data"),
    )

    @app.callback(
        Output("events-heading", "children"),
        Output("events-body", "hidden"),
        Output("examples", "children"),
        Output("terms", "children"),
        Output("answers", "children"),
        Output("equation", "data"),
        Input("view", "data"),
        State("equation", "data"),
    )
    def answer(search: str, before: dict[str, Any] | None) -> tuple[Any, ...]:
        view = services.view(search)
        found = with_layout(view).events
        examples = examples_of(found)
        equation, answers, answered = _solved(view, found, examples)
        keys = found.keys
        now = {"space": found.version, "terms": list(equation.keyed(keys)), "answers": answers}
        lists = no_update if now == before else term_lists(equation, keys)
        buttons = example_buttons(examples, equation, found.events, keys)
        return _heading(view, found), found.events.empty, buttons, lists, answered, now

    # It waits for the answers, so that the browser paints those first.
    @app.callback(
        Output("event-map", "figure"), Output("event", "children"), Input("equation", "data"), State("view", "data")
    )
    def draw(solved: dict[str, Any], search: str) -> tuple[Figure, Any]:
        view = services.view(search)
        found, answers = with_layout(view).events, solved["answers"]
        return _map(view, found, Equation(*solved["terms"]).worded(found), answers), _chosen(view, found, answers)


def _solved(view: View, found: EventVectors, examples: list[Equation]) -> tuple[Equation, list[str], Any]:
    """The equation, its answers, and how they are shown."""
    try:
        equation = chosen_equation(view, examples).worded(found)
        if not equation.add:
            return equation, [], empty("Add an event to see what is nearest. Then subtract and add others.")
        table = found.solve(*equation, count=SHOWN_ANSWERS)
    except InputError as error:
        return Equation([], []), [], empty(str(error))
    if table.empty:
        return equation, [], empty("Every event is in the equation, so none is left to answer it.")
    return equation, table["event"].tolist(), [html.H3("Answers, by cosine"), cosine_bars(table, found.keys)]


def _chosen(view: View, found: EventVectors, answers: list[str]) -> Any:
    """Until an event is chosen, the best answer stands in."""
    event = view["event"] or next(iter(answers), "")
    try:
        return about_event(view, found, found.text_of(event)) if event else None
    except InputError as error:
        return html.Div([html.Span(str(error)), change_button("Clear", event="")], className="banner spread")


def _map(view: View, found: EventVectors, equation: Equation, answers: list[str]) -> Figure:
    events = found.map().set_index("event").assign(key=found.keys)
    if events.empty:
        return figure(blank=True)
    if view["shade"] == "section":
        main = events.groupby("section")["count"].sum().nlargest(COLOURED_SECTIONS).index
        colouring = by_value(events["section"].where(events["section"].isin(main), ""), "Elsewhere")
        events["group"], legend = colouring.groups, colouring.legend
    else:
        events["group"], legend = pd.Index(list(TYPES)).get_indexer(events["type"]), dict(enumerate(TYPES.values()))
    marked = [*answers[:1], *equation.add, *equation.subtract]
    with suppress(InputError):  # the panel below the map says what is wrong with the chosen event
        marked.insert(0, found.text_of(view["event"]))
    marked = [event for event in marked if event in events.index]
    fitted = fitting(list(events["key"].items()), MAP_BYTES)
    events = events[events.index.isin([*dict(fitted), *marked])]
    drawn = event_map(events, legend, marked, equation.arrows(answers[0]) if answers else [])
    return drawn.update_layout(uirevision=found.version)  # zoom lasts until the dots move


def _heading(view: View, found: EventVectors) -> html.Div:
    if found.events.empty:
        content = [
            html.H1("Too few events to compare"),
            html.P([*found.remarks, " Try a longer log, or looser filters."]),
        ]
        return html.Div(content, className="state")
    about, inventory = ["Placed by what happens before and after each."], view.analysis.inventory
    if inventory.sampled < inventory.visitors:
        about.append(
            f"Events and their times are counted in a sample: {inventory.sampled:,} of {inventory.visitors:,} visitors."
        )
    return heading(f"{len(found.events):,} distinct events", " ".join([*about, *found.remarks]))


PAGE = Page(
    "/events",
    "Events",
    (Need.EVENT_MAP,),
    layout,
    register,
    "events",
    with_layout,
    live=True,
    presentable=True,
    question="Which clicks and pages go together, and what leads to an error?",
    toolbar=(DATA, MODEL, CLUSTERING),
)
