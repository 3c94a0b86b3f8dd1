"""Finding a visitor by id or by address, from any page. See assets/search.js."""

from typing import Any

import dash_mantine_components as dmc
from dash import ClientsideFunction, Dash, Input, Output, State, dcc, html, set_props

from clickscape.dashboard.components.icon import icon
from clickscape.dashboard.components.states import notify
from clickscape.dashboard.view import Services
from clickscape.pipeline.analysis import Analysis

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
    def suggest(typed: str | None, query: str) -> list[str | dict[str, str]]:
        analysis = services.view(query).analysis
        found = _addresses(analysis, analysis.find_visitors((typed or "").strip(), FOUND))
        return [{"value": each, "label": f"{address} · {each}"} if address else each for each, address in found.items()]

    @app.callback(Input("search-entered", "data"), State("url", "search"), prevent_initial_call=True)
    def enter(entered: dict[str, Any], query: str) -> None:
        """Only a whole id or address opens a visitor: a part may be somebody else's, who is not in this dataset."""
        typed = entered["text"].strip()
        analysis = services.view(query).analysis
        found = analysis.find_visitors(typed, FOUND)
        there = [each for each, address in _addresses(analysis, found).items() if address and address == typed]
        whole = [typed] if typed in found else [each for each in found if len(each.strip()) == len(typed)]
        if len(there) > 1:
            notify("Several visitors have that address. Choose one from the list.")
        elif len(meant := there or whole) == 1:
            set_props("search-found", {"data": meant[0]})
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


def _addresses(analysis: Analysis, visitors: list[str]) -> dict[str, str]:
    """Each visitor's address, or "" if none is known or may be shown."""
    clients = {each: analysis.visitor(each).client for each in visitors}
    return {each: "" if client is None else client["address"] for each, client in clients.items()}
