"""A sortable, filterable table. Its cells are text."""

from typing import Any

import dash_ag_grid as dag
import pandas as pd
from dash import ClientsideFunction, Dash, Input, Output, State, html

from clickscape.dashboard.components.payload import fitting

VISITOR_COLUMN = {
    "field": "visitor",
    "headerName": "Visitor",
    "cellRenderer": "VisitorLink",
    "width": 178,
    "cellDataType": "text",
}


def number(field: str, title: str, pattern: str = ",d", width: int = 105) -> dict[str, Any]:
    formatter = {"function": f"params.value == null ? '' : d3.format('{pattern}')(params.value)"}
    return {
        "field": field,
        "headerName": title,
        "width": width,
        "valueFormatter": formatter,
        "filter": "agNumberColumnFilter",
    }


def stretchy(least: int, most: int) -> dict[str, Any]:
    """A column that gives way in a narrow window, and wraps its text. Widths are in pixels."""
    return {"flex": 1, "minWidth": least, "maxWidth": most, "wrapText": True, "autoHeight": True}


def records(table: pd.DataFrame, columns: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """The first rows of a table, as many as fit in a callback."""
    fields = [column["field"] for column in columns]
    return fitting(
        [dict(zip(fields, row, strict=True)) for row in zip(*(table[name].tolist() for name in fields), strict=True)]
    )


def grid(
    identifier: str,
    columns: list[dict[str, Any]],
    nothing: str,
    selectable: bool = False,
    key: str = "visitor",
    rows: list[dict[str, Any]] | None = None,
) -> html.Div:
    """Rows are known by their `key`. Without `rows`, a callback fills them in."""
    options: dict[str, Any] = {
        "localeText": {"noRowsToShow": nothing},
        "stopEditingWhenCellsLoseFocus": True,
        "animateRows": False,
        "selectionColumnDef": {"width": 38},
        "enableCellTextSelection": True,
        # The arrows move among the cells, so that Tab need not pass through them all to leave.
        "tabToNextCell": {"function": "false"},
        "tabToNextHeader": {"function": "false"},
    }
    if selectable:
        options["rowSelection"] = {"mode": "multiRow", "selectAll": "filtered", "enableClickSelection": True}
        options["rowSelection"]["enableSelectionWithoutKeys"] = True  # or a click beside a box clears every tick
    table = dag.AgGrid(
        id=identifier,
        columnDefs=columns,
        defaultColDef={"filter": True, "cellDataType": False},
        getRowId=f"params.data.{key}",
        rowData=rows,
        dashGridOptions=options,
        style={"height": "100%"},
    )
    return html.Div(table, className="table")


def register_ticks(app: Dash, identifier: str, counter: str) -> None:
    """A visitor whom a filter hides loses their tick. The element `counter` counts the ticks, in view or not."""
    app.clientside_callback(
        ClientsideFunction("clickscape", "untickHidden"),
        Input(identifier, "virtualRowData"),
        State(identifier, "selectedRows"),
        State(identifier, "id"),
    )
    app.clientside_callback(
        ClientsideFunction("clickscape", "countTicks"), Output(counter, "children"), Input(identifier, "selectedRows")
    )
