"""Import: what does each column of these files mean?"""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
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
from clickscape.dashboard.components.upload import ENCODINGS, pointing_to_encoding
from clickscape.dashboard.page import Page
from clickscape.dashboard.view import Services, View
from clickscape.pipeline.analysis import Choices
from clickscape.pipeline.analysis.sources import preview
from clickscape.pipeline.errors import InputError
from clickscape.pipeline.wording import counted
from clickscape.pipeline.workspace.additions import inherited_choices, inherited_log_format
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
    "item": "Item",
    "amount": "Amount",
}
OF_REQUESTS = {"method": "Method", "status": "Status", "referrer": "Referrer"}  # which only a server's log has
DATES = {GUESS: "As the file shows", "day-first": "Day first (31/12)", "month-first": "Month first (12/31)"}
ADVICE = {  # a reader's error ends with the option that would mend it, and this page has a control for each
    r"Say which comes first with --dates .*": "Choose which comes first under Dates, and import again.",
    r"Name it with --column .*": "Give a column that meaning below, and import again.",
    r"name other columns with --column .*": "change the meanings below.",
    r"(with|into) --log-format": "under Log format",
    r"Copy --log-format": "Copy it",
}

Files = tuple[Path, ...]


def importing(view: View, start: bool) -> Job | None:
    files = _files(view)
    into, again = view["into"].removeprefix(AGAIN), view["into"].startswith(AGAIN)
    task = None
    with suppress(InputError):  # the page already says what stops the preview
        task = Import(files, _choices(view, files), into, again) if files and start else None
    return view.services.jobs.named(view["upload"], task)


def layout(view: View) -> html.Div:
    job, files = importing(view, start=False), _files(view)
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
        choice("encoding", "Encoding", ENCODINGS, view["encoding"]),
        dmc.TextInput(
            id=param("log_format"),
            label="Log format",
            placeholder="For an unrecognised server log",
            value=view["log_format"],
            debounce=True,
            size="xs",
            w=220,
        ),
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
                html.Div(_preview(view, files), id="import-columns"),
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

    @app.callback(Output("import-columns", "children"), Input("view", "data"), prevent_initial_call=True)
    def follow_choices(search: str) -> Any:
        view = services.view(search)
        return _preview(view, files) if view["upload"] and (files := _files(view)) else no_update


def _files(view: View) -> Files:
    return tuple(view.services.uploads.files(view["upload"]))


@lru_cache(16)  # an uploaded file never changes
def _previewed(files: Files, encoding: str, log_format: str, columns: tuple[tuple[str, str], ...] = ()) -> pd.DataFrame:
    return preview(files, Choices(dict(columns), encoding=encoding or None, log_format=log_format or None))


def _log_format(view: View, files: Files) -> str:
    """The one that was typed, or else that of the dataset that the files are to be added to."""
    datasets = view.services.workspace.datasets
    if view["log_format"] or view["into"] not in datasets:
        return view["log_format"]
    return inherited_log_format(datasets[view["into"]], files, view["encoding"] or None) or ""


def _preview(view: View, files: Files) -> list[Any]:
    try:
        return [_inherited_remark(view, files), _columns(view, files)]
    except InputError as error:
        return [html.Div(_advised(str(error)), className="banner refusal", role="alert")]


def _read_again(dataset: Dataset) -> str:
    later = len(dataset.imports) - 1
    added = f" and {counted(later, 'later import')}" if later else ""
    return f"Read again into {dataset.name}: replaces its events{added}, keeps its notes"


def _advised(error: str) -> str:
    for option, control in ADVICE.items():
        error = re.sub(option, control, error)
    return pointing_to_encoding(error)


def _inherited(view: View, files: Files) -> Choices:
    """The choices that the file takes over from the dataset that it is to be added to."""
    datasets = view.services.workspace.datasets
    if view["into"] not in datasets:
        return Choices()
    return inherited_choices(
        datasets[view["into"]], _previewed(files, view["encoding"], _log_format(view, files))["column"]
    )


def _inherited_remark(view: View, files: Files) -> html.P | None:
    if (inherited := _inherited(view, files)) == Choices():
        return None
    dates = f" Dates: {DATES[inherited.dates].lower()}." if inherited.dates else ""
    return html.P(f"This starts from the choices that the dataset was read with.{dates}", className="caption")


def _meanings(view: View, files: Files) -> pd.DataFrame:
    """The preview, with each column's `guess` (or what it inherits) and the meaning `chosen` in the URL.

    Its `default` is what it comes to unless one is chosen: giving a role to one column takes it from another.
    """
    table, inherited = _previewed(files, view["encoding"], _log_format(view, files)), _inherited(view, files)
    guess = _under(view, files, inherited.columns, inherited.attributes)
    chosen = pd.Series([view[f"c{number}"] for number in table.index], dtype="str").replace("", None)
    columns = _roles_changed(table.assign(guess=guess, chosen=chosen.fillna(guess)))
    kept = {role: name for role, name in inherited.columns.items() if not name or name not in columns.values()}
    default = _under(view, files, kept | columns, inherited.attributes).mask(chosen.notna(), guess)
    return table.assign(guess=guess, default=default, chosen=chosen.fillna(default), is_set=chosen.notna())


def _under(view: View, files: Files, columns: Mapping[str, str], attributes: Sequence[str] | None) -> pd.Series:
    """What each row of the preview means to the reader, given these choices."""
    table = _previewed(files, view["encoding"], _log_format(view, files))
    used = _previewed(files, view["encoding"], _log_format(view, files), tuple(sorted(columns.items())))
    named, nested = used[used["column"] != ""].set_index("column"), used.loc[used["column"] == "", "role"]
    role = table["column"].map(named["role"]).fillna(table["role"].where(table["role"].isin(nested), ""))
    attribute = table["column"].isin(named.index[named["attribute"]] if attributes is None else attributes)
    return role.where(role != "", attribute.map({True: ATTRIBUTE, False: UNUSED})).astype("str")


def _roles_changed(table: pd.DataFrame) -> dict[str, str]:
    changed = table[table["chosen"] != table["guess"]]
    dropped, given = (changed[~changed[side].isin([UNUSED, ATTRIBUTE])] for side in ("guess", "chosen"))
    return dict.fromkeys(dropped["guess"], "") | dict(zip(given["chosen"], given["column"], strict=True))


def _choices(view: View, files: Files) -> Choices:
    """Only what the user changed, so that each of several files keeps its own guesses for the rest."""
    table = _meanings(view, files)
    changed = table[table["is_set"] & (table["chosen"] != table["guess"])]
    picked = (changed[["guess", "chosen"]] == ATTRIBUTE).any(axis=None)
    attributes = tuple(table.loc[table["chosen"] == ATTRIBUTE, "column"]) if picked else None
    named = {name: view[name] or None for name in ("dates", "encoding", "log_format")}
    return Choices(_roles_changed(changed), attributes, **named)


def _columns(view: View, files: Files) -> html.Table:
    table = _meanings(view, files).sort_values(
        "guess", key=lambda guess: (guess == UNUSED) * 2 + (guess == ATTRIBUTE), kind="stable"
    )
    rows = []
    for column in table.itertuples():
        meaning: Any = (MEANINGS | OF_REQUESTS)[column.chosen]
        if column.column:
            named = {"aria-label": f"Meaning of {column.column}"}
            meaning = choice(f"c{column.Index}", "", MEANINGS, column.chosen, default=column.default, **named)
        cells = column.column or html.Em("Inside a nested field"), column.examples, meaning
        rows.append(html.Tr([html.Td(cell) for cell in cells], className="unused" if column.chosen == UNUSED else ""))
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
