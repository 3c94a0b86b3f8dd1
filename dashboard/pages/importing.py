"""Import: what does each column of these files mean?"""

import re
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

import dash_mantine_components as dmc
import pandas as pd
from dash import Dash, Input, Output, State, html, no_update

from clickscape.dashboard.components.controls import choice, param
from clickscape.dashboard.components.panel import heading, panel
from clickscape.dashboard.components.states import failure, leave_for, loading
from clickscape.dashboard.page import Page
from clickscape.dashboard.view import Services, View
from clickscape.pipeline.analysis import Choices
from clickscape.pipeline.analysis.sources import preview
from clickscape.pipeline.errors import InputError
from clickscape.pipeline.wording import counted
from clickscape.pipeline.workspace.additions import inherited_choices
from clickscape.pipeline.workspace.datasets import Dataset
from clickscape.pipeline.workspace.jobs import Job
from clickscape.pipeline.workspace.worker import Import

UNUSED, ATTRIBUTE, NEW, GUESS = "unused", "attribute", "new", "guess"
AGAIN = "again-"  # before a dataset's id in the parameter `into`: the files replace its events
MEANINGS = {
    UNUSED: "Not used",
    ATTRIBUTE: "Attribute",
    "visitor": "Visitor",
    "time": "Time",
    "order": "Order",
    "session": "Session",
    "event": "Event",
    "name": "Event’s name",
    "url": "URL",
    "title": "Page title",
    "selector": "CSS selector",
    "value": "Caption or message",
}
OF_REQUESTS = {"method": "Method", "status": "Status", "referrer": "Referrer"}  # which only a server's log has
DATES = {GUESS: "As the file shows", "day-first": "Day first (31/12)", "month-first": "Month first (12/31)"}
ADVICE = {  # a reader's error ends with the option that would mend it, and this page has a control for each
    r"Say which comes first with --dates .*": "Choose which comes first under Dates, and import again.",
    r"Name it with --column .*": "Give a column that meaning below, and import again.",
    r"name other columns with --column .*": "change the meanings below.",
}

previewed = lru_cache(8)(preview)  # an uploaded file never changes


def importing(view: View, start: bool) -> Job | None:
    files = view.services.uploads.files(view["upload"])
    into, again = view["into"].removeprefix(AGAIN), view["into"].startswith(AGAIN)
    task = Import(tuple(files), _choices(view, files[0]), into, again) if files and start else None
    return view.services.jobs.named(view["upload"], task)


def layout(view: View) -> html.Div:
    job, files = importing(view, start=False), view.services.uploads.files(view["upload"])
    if job and job.state == "done":
        view.services.uploads.discard(view["upload"])
        leave_for(f"/data?data={job.result}")
        return loading()
    if not files:
        raise InputError("These files are no longer here. Drop them again on the Data page.")
    datasets = [dataset for dataset in view.services.workspace.datasets.all() if not dataset.simulated]
    targets = {dataset.id: f"Add to {dataset.name}" for dataset in datasets}
    targets |= {AGAIN + dataset.id: _read_again(dataset) for dataset in datasets}
    options = [
        choice("into", "Dataset", {NEW: "A new one", **targets}, view["into"]),
        choice("dates", "Dates", DATES, view["dates"]),
    ]
    about = files[0].name + (f" and {counted(len(files) - 1, 'more file')}" if len(files) > 1 else "")
    return html.Div(
        [
            heading(
                "Check the columns",
                f"{about}. It takes a visitor or a session, a time or an order, and an event or a URL.",
                dmc.Button("Discard", id="discard-upload", variant="default", size="xs"),
                dmc.Button("Import", id={"retry": "import"}, size="xs", loading=bool(job and job.state == "working")),
            ),
            failure(job and replace(job, error=_advised(job.error))),
            panel(
                "Columns",
                "Each meaning is a guess, which you can change. An attribute, such as device, colours the map.",
                html.Div([_inherited_remark(view, files[0]), _columns(view, files[0])], id="import-columns"),
                tools=options,
                kind="columns",
            ),
        ],
        className="stack",
    )


def register(app: Dash, services: Services) -> None:
    @app.callback(Input("discard-upload", "n_clicks"), State("url", "search"), prevent_initial_call=True)
    def discard(clicks: int | None, search: str) -> None:
        if clicks:
            view = services.view(search)
            services.uploads.discard(view["upload"])
            leave_for(view.link("/data"))

    @app.callback(
        Output("import-columns", "children"),
        Input(param("into", NEW), "value"),
        State("url", "search"),
        prevent_initial_call=True,
    )
    def follow_dataset(into: str, search: str) -> Any:
        view = View(services, {**services.view(search).params, "into": "" if into == NEW else into})
        files = services.uploads.files(view["upload"])
        return [_inherited_remark(view, files[0]), _columns(view, files[0])] if files else no_update


def _read_again(dataset: Dataset) -> str:
    later = len(dataset.imports) - 1
    added = f" and {counted(later, 'later import')}" if later else ""
    return f"Read again into {dataset.name}: replaces its events{added}, keeps its notes"


def _advised(error: str) -> str:
    for option, control in ADVICE.items():
        error = re.sub(option, control, error)
    return error


def _inherited(view: View, file: Path) -> Choices:
    """The choices that the file takes over from the dataset that it is to be added to."""
    datasets = view.services.workspace.datasets
    if view["into"] not in datasets:
        return Choices()
    return inherited_choices(datasets[view["into"]], previewed(file)["column"])


def _inherited_remark(view: View, file: Path) -> html.P | None:
    if (inherited := _inherited(view, file)) == Choices():
        return None
    dates = f" Dates: {DATES[inherited.dates].lower()}." if inherited.dates else ""
    return html.P(f"This starts from the choices that the dataset was read with.{dates}", className="caption")


def _meanings(view: View, file: Path) -> pd.DataFrame:
    """The preview, with each column's `guess` (or what it inherits) and the meaning `chosen` in the URL."""
    table, inherited = previewed(file), _inherited(view, file)
    given = table["column"].map({name: role for role, name in inherited.columns.items() if name}).astype("str")
    role = given.fillna(table["role"].mask(table["role"].isin(list(inherited.columns)), ""))
    attribute = table["attribute"] if inherited.attributes is None else table["column"].isin(inherited.attributes)
    guess = role.where(role != "", attribute.map({True: ATTRIBUTE, False: UNUSED}))
    return table.assign(guess=guess, chosen=[view[f"c{number}"] or each for number, each in guess.items()])


def _choices(view: View, file: Path) -> Choices:
    """Only what the user changed, so that each of several files keeps its own guesses for the rest."""
    table = _meanings(view, file)
    changed = table[table["chosen"] != table["guess"]]
    dropped, given = (changed[~changed[side].isin([UNUSED, ATTRIBUTE])] for side in ("guess", "chosen"))
    columns = dict.fromkeys(dropped["guess"], "") | dict(zip(given["chosen"], given["column"], strict=True))
    picked = (changed[["guess", "chosen"]] == ATTRIBUTE).any(axis=None)
    attributes = tuple(table.loc[table["chosen"] == ATTRIBUTE, "column"]) if picked else None
    return Choices(columns, attributes, view["dates"] or None)


def _columns(view: View, file: Path) -> html.Table:
    table = _meanings(view, file).sort_values(
        "guess", key=lambda guess: (guess == UNUSED) * 2 + (guess == ATTRIBUTE), kind="stable"
    )
    rows = []
    for column in table.itertuples():
        meaning: Any = (MEANINGS | OF_REQUESTS)[column.guess]
        if column.column:
            named = {"aria-label": f"Meaning of {column.column}"}
            meaning = choice(f"c{column.Index}", "", MEANINGS, column.chosen, default=column.guess, **named)
        cells = column.column or html.Em("Inside a nested field"), column.examples, meaning
        rows.append(html.Tr([html.Td(cell) for cell in cells], className="unused" if column.guess == UNUSED else ""))
    head = html.Tr([html.Th(title) for title in ("Column", "Examples", "Meaning")])
    return html.Table([html.Thead(head), html.Tbody(rows)], className="plain")


PAGE = Page(
    "/import",
    "Import",
    (),
    layout,
    register,
    job=importing,
    live=True,
    question="Which column of your file means what?",
    toolbar=(),
)
