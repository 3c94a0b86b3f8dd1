"""Finding a visitor by id, from any page."""

import dash_mantine_components as dmc
from dash import ClientsideFunction, Dash, Input, Output, State

from clickscape.dashboard.components.icon import icon
from clickscape.dashboard.view import Services

FOUND = 8


def box() -> dmc.Select:
    return dmc.Select(
        id="search",
        data=[],
        placeholder="Find a visitor",
        nothingFoundMessage="No such id",
        searchable=True,
        leftSection=icon("search"),
        size="xs",
        comboboxProps={"width": 260, "position": "bottom-start", "shadow": "md"},
        className="search",
        **{"aria-label": "Find a visitor"},
    )


def register(app: Dash, services: Services) -> None:
    @app.callback(Output("search", "data"), Input("search", "searchValue"), State("url", "search"))
    def suggest(typed: str | None, query: str) -> list[str]:
        return services.view(query).analysis.find_visitors((typed or "").strip(), FOUND)

    app.clientside_callback(ClientsideFunction("clickscape", "openVisitor"), Input("search", "value"))
