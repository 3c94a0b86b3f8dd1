"""The known labels, and the ways to add to them or remove them."""

from typing import Any

import dash_mantine_components as dmc
import numpy as np
from dash import ALL, Dash, Input, Output, State, ctx, dcc, html, set_props

from clickscape.dashboard.components.icon import icon
from clickscape.dashboard.components.label_source import chosen_source, from_a_column
from clickscape.dashboard.components.panel import change_button, data, panel
from clickscape.dashboard.components.states import empty, redraw
from clickscape.dashboard.components.undo import offer_undo, tally
from clickscape.dashboard.components.upload import encoding_choice, pointing_to_encoding, streamed_upload
from clickscape.dashboard.figures.theme import MUTED, colour, swatch
from clickscape.dashboard.view import Services, View
from clickscape.pipeline.analysis import Change
from clickscape.pipeline.analysis.labelling import NEGATIVE, OWN, VERDICTS, Prediction
from clickscape.pipeline.errors import InputError
from clickscape.pipeline.wording import counted

MOST_MEGABYTES = 100
MARKS = ("suspicious", "fine")


def class_colour(found: Prediction, number: int) -> str:
    return MUTED if found.positives_only and number == NEGATIVE else colour(number)


def label_field(identifier: str, classes: list[str], **props: Any) -> dmc.Autocomplete:
    return dmc.Autocomplete(id=identifier, data=classes, placeholder="Such as bot", size="xs", **props)


def typed_label(text: str | None) -> str:
    if not (text and text.strip()):
        raise InputError("Type a label first.")
    return text


def export_link(view: View, only: str = "") -> str:
    chosen = {name: view[name] for name in ("known", "method", "find", "cut")}
    return view.link("/download/labels.csv", **chosen, only=only)


def editable(view: View) -> bool:
    """Whether the view learns from the user's own labels."""
    return not from_a_column(view) and chosen_source(view) != VERDICTS


def give(view: View, visitors: list[str], label: str) -> None:
    """From inside a callback: label some visitors, or mark them if the label stands for a mark, and offer to undo."""
    notes, source = view.analysis.annotations, chosen_source(view)
    if source == VERDICTS or (source == OWN and label in MARKS and label not in notes.values("label")):
        _report(view, notes.mark("verdict", visitors, label), "mark")
    else:
        _report(view, notes.mark("label", visitors, label))


def editor(*controls: Any) -> html.Section:
    words = html.Span(["Drop or choose a CSV of ", html.Code("visitor,label"), f", up to {MOST_MEGABYTES} MB"])
    upload = streamed_upload("uploaded-labels", words, MOST_MEGABYTES, id="label-file", className="drop")
    selection = [label_field("lasso-label", [], label="Label as"), html.Div(id="lasso-actions", className="row wrap")]
    file = [upload, encoding_choice("label-encoding"), html.Div(id="label-file-remarks")]
    adding = [html.Div(selection, id="lasso-fields", className="fields"), *file]
    return panel(
        "Known labels",
        "What the method learns from.",
        html.Div(list(controls), className="fields"),
        html.Div(id="label-classes"),
        dcc.Store(id="uploaded-labels"),
        html.Div(adding, id="label-adding", className="fields", hidden=True),
        kind="label-editor",
    )


def class_lines(view: View, found: Prediction) -> list[Any]:
    own = editable(view)
    removable = view.analysis.annotations.values("label") if own else []
    lines: list[Any] = []
    for number, name in enumerate(found.classes):
        known, everyone = (np.count_nonzero(values == number) for values in (found.known, found.labels))
        words = html.Div(name, className="swatched", **data(figure=f"{known:,} known, {everyone - known:,} more"))
        remove = html.Button("Remove", id={"unlabel": name}, className="button", title=f"Remove every “{name}” label")
        style = swatch(class_colour(found, number))
        title = f"Download the visitors labelled “{name}”"
        save = html.A(icon("download"), href=export_link(view, name), download="", className="button", title=title)
        buttons = html.Div([remove if name in removable else None, save], className="row")
        lines.append(html.Div([words, buttons], className="label-class spread", style=style))
    return [*(lines or [empty("None yet.")]), *([] if own else [change_button("Edit your own labels", labels="")])]


def answer_button(view: View, visitor: str, label: str, **props: Any) -> html.Button:
    """Labels one visitor. A column's labels cannot be added to."""
    fixed = from_a_column(view)
    return html.Button(label, id={"answer": label, "visitor": visitor}, className="button", disabled=fixed, **props)


def register_editor(app: Dash, services: Services) -> None:
    _register_lasso(app, services)

    @app.callback(
        Output("label-file-remarks", "children"),
        Input("uploaded-labels", "data"),
        State("label-encoding", "value"),
        State("view", "data"),
        prevent_initial_call=True,
    )
    def upload(token: str | None, encoding: str | None, search: str) -> list[html.P]:
        if not token:
            return []
        try:
            remarks = _add_file(services.view(search), token, encoding)
        except InputError as error:
            return [html.P(pointing_to_encoding(str(error)), className="remark refused", role="alert")]
        return [html.P(remark, className="remark") for remark in remarks]

    @app.callback(Input({"unlabel": ALL}, "n_clicks"), State("view", "data"), prevent_initial_call=True)
    def remove(clicks: list[int | None], search: str) -> None:
        if any(clicks):
            view = services.view(search)
            _report(view, view.analysis.annotations.remove_label(ctx.triggered_id["unlabel"]))
            set_props("label-file-remarks", {"children": []})

    @app.callback(Input({"answer": ALL, "visitor": ALL}, "n_clicks"), State("view", "data"), prevent_initial_call=True)
    def answer(clicks: list[int | None], search: str) -> None:
        if any(clicks):
            give(services.view(search), [ctx.triggered_id["visitor"]], ctx.triggered_id["answer"])


def _register_lasso(app: Dash, services: Services) -> None:
    @app.callback(
        Output("label-adding", "hidden"),
        Output("lasso-label", "data"),
        Output("lasso-actions", "children"),
        Input("view", "data"),
    )
    def offer(search: str) -> tuple[bool, list[str], list[Any]]:
        view = services.view(search)
        count = len(lassoed(view))
        actions = [
            html.Button(f"Label {counted(count, 'visitor')}", id={"lasso": "label"}, className="button primary"),
            html.Button("Unlabel", id={"lasso": "unlabel"}, className="button"),
            change_button("Deselect", lasso=""),
        ]
        hint = html.P("Drag around dots on the map to label them.", className="caption")
        own = editable(view)
        return not own, view.analysis.annotations.values("label") if own else [], actions if count else [hint]

    @app.callback(
        Input({"lasso": ALL}, "n_clicks"),
        State("lasso-label", "value"),
        State("view", "data"),
        prevent_initial_call=True,
    )
    def label(clicks: list[int | None], name: str | None, search: str) -> None:
        if not any(clicks):
            return
        view, removing = services.view(search), ctx.triggered_id["lasso"] == "unlabel"
        _report(view, view.analysis.annotations.mark("label", lassoed(view), "" if removing else typed_label(name)))


def _report(view: View, change: Change, noun: str = "label") -> None:
    offer_undo(view, change, tally(change, noun))
    redraw()


def lassoed(view: View) -> list[str]:
    try:
        return view.analysis.group(f"lasso:{view['lasso']}").ids
    except InputError:  # no lasso, or nobody in it
        return []


def _add_file(view: View, token: str, encoding: str | None) -> list[str]:
    """It is gone afterwards, read or refused."""
    remarks: list[str] = []
    try:
        if len(files := view.services.uploads.files(token)) != 1:
            raise InputError("Drop one file of labels at a time.")
        _report(view, view.analysis.annotations.add_labels(files[0], remarks.append, encoding))
    finally:
        view.services.uploads.discard(token)
    return remarks
