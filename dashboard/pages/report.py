"""Report: what will the file hide, and what will it name?"""

from typing import Any

import pandas as pd
from dash import Dash, Input, Output, State, html

from clickscape.dashboard.components.grid import grid, number, records
from clickscape.dashboard.components.panel import download, heading, panel
from clickscape.dashboard.components.states import notify, redraw
from clickscape.dashboard.page import Page
from clickscape.dashboard.report.document import NEEDS, Report, reported
from clickscape.dashboard.view import Services, View
from clickscape.pipeline.wording import counted

HIDE = {
    "field": "hide",
    "headerName": "Hide",
    "width": 72,
    "editable": True,
    "cellDataType": "boolean",
    "filter": False,
}
WRAPPED = {"wrapText": True, "autoHeight": True, "minWidth": 110}
COLUMNS = [
    HIDE,
    {"field": "name", "headerName": "Name", "flex": 3, **WRAPPED},
    {"field": "address", "headerName": "Address", "flex": 3, **WRAPPED},
    {"field": "kind", "headerName": "Kind", "width": 88},
    number("visitors", "Visitors", width=98),
    {"field": "key", "hide": True},
]


def layout(view: View) -> html.Div:
    report = Report(reported(view.analysis), view.dataset)
    review = view.analysis.review()
    named, hidden = review.named_in(report.text), review.hidden()
    apply = html.Button("Apply the ticks", id="apply-hidden", className="button primary", hidden=True)
    save = html.Div(download("Save the report", view.link("/download/report.html"), primary=True), id="save-report")
    inventory = view.analysis.inventory
    sample = f" Visitors are counted in a sample of {inventory.sampled:,}." * (inventory.sampled < inventory.visitors)
    lists = [
        panel(
            f"It will print {counted(len(named), 'name')}",
            f"A sensitive page can go unrecognised. Tick any name to hide it.{sample}",
            _list("named", named.assign(hide=False), "It names no page or event."),
        ),
        panel(
            f"It will hide {counted(len(hidden), 'name')}",
            f"These look sensitive, or you have ticked them. Untick one to have it named.{sample}",
            _list("hidden", hidden.assign(hide=True), "Nothing looks sensitive."),
        ),
    ]
    told = html.Ul([html.Li(remark) for remark in (*report.analysis.conditions, *report.analysis.privacy_remarks)])
    return html.Div(
        [
            heading(
                "Check it before you send it",
                "One HTML file that opens anywhere. Your ticks also hold while presenting."
                + " To give it a title, rename the dataset on the Data page." * (not view.dataset.public_name),
                apply,
                save,
            ),
            panel("What its readers are told", "", told, kind="told"),
            html.Div(lists, className="grid review"),
        ],
        className="stack",
    )


def register(app: Dash, services: Services) -> None:
    # Hiding one name can bring another into the report, so it is saved only as it has been listed.
    app.clientside_callback(
        """(named, hidden, namedRows, hiddenRows) => {
            const changed = namedRows.some((row) => row.hide) || hiddenRows.some((row) => !row.hide);
            return [!changed, changed];
        }""",
        Output("apply-hidden", "hidden"),
        Output("save-report", "hidden"),
        Input("named", "cellValueChanged"),
        Input("hidden", "cellValueChanged"),
        State("named", "rowData"),
        State("hidden", "rowData"),
    )

    @app.callback(
        Input("apply-hidden", "n_clicks"),
        State("named", "rowData"),
        State("hidden", "rowData"),
        State("view", "data"),
        prevent_initial_call=True,
    )
    def apply(clicks: int | None, named: list[dict[str, Any]], hidden: list[dict[str, Any]], search: str) -> None:
        if clicks:
            changed = [row for row in named if row["hide"]] + [row for row in hidden if not row["hide"]]
            services.view(search).analysis.annotations.choose_hidden({row["key"]: row["hide"] for row in changed})
            notify(
                f"Changed {counted(len(changed), 'name')}. Check the list again, as others may have moved up.", "green"
            )
            redraw()


def _list(identifier: str, table: pd.DataFrame, nothing: str) -> html.Div:
    return grid(identifier, COLUMNS, nothing, key="key", rows=records(table, COLUMNS))


PAGE = Page(
    "/report",
    "Report",
    NEEDS,
    layout,
    register,
    icon="download",
    analysis=lambda view: reported(view.analysis),
    question="What will others see of this analysis?",
)
