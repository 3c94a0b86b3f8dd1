"""Finding a visitor by id, from any page. See assets/search.js."""

from typing import Any

import dash_mantine_components as dmc
from dash import ClientsideFunction, Dash, Input, Output, State, dcc, html, set_props

from clickscape.dashboard.components.icon import icon
from clickscape.dashboard.components.states import notify
from clickscape.dashboard.view import Services

FOUND = 8


def box() -> html.Div:
    field = dmc.Select(
        id="search",
        data=[],
        placeholder="Find a visitor",
        nothingFoundMessage="No such id",
        searchable=True,
        leftSection=icon("search"),
        size="xs",
        comboboxProps={"width": 260, "position": "bottom-start", "shadow": "md"},
        classNames={"dropdown": "search-list"},
        **{"aria-label": "Find a visitor"},
    )
    return html.Div([field, dcc.Store(id="search-entered"), dcc.Store(id="search-found")], className="search")


def register(app: Dash, services: Services) -> None:
    @app.callback(Output("search", "data"), Input("search", "searchValue"), State("url", "search"))
    def suggest(typed: str | None, query: str) -> list[str]:
        return services.view(query).analysis.find_visitors((typed or "").strip(), FOUND)

    @app.callback(Input("search-entered", "data"), State("url", "search"), prevent_initial_call=True)
    def enter(entered: dict[str, Any], query: str) -> None:
        """Only a whole id opens a visitor: a part of one may be somebody else's, who is not in this dataset."""
        typed = entered["text"].strip()
        found = services.view(query).analysis.find_visitors(typed, FOUND)
        whole = [typed] if typed in found else [each for each in found if len(each.strip()) == len(typed)]
        if len(whole) == 1:
            set_props("search-found", {"data": whole[0]})
        else:
            notify("No visitor has exactly that id. Choose one from the list." if found else "No visitor has that id.")

    app.clientside_callback(
        ClientsideFunction("search", "open"),
        Output("search", "value"),
        Output("search", "searchValue"),
        Output("search-found", "data"),
        Input("search", "value"),
        Input("search-found", "data"),
    )
