"""Saving, uploading, applying and deleting models, and the line that says that one is in force."""

from datetime import date
from typing import Any

import dash_mantine_components as dmc
from dash import MATCH, Dash, Input, Output, State, ctx, html
from flask import Response, send_file

from clickscape.dashboard.components.panel import change_button, download, link_button, panel, popover
from clickscape.dashboard.components.states import empty, go_to, notify, redraw
from clickscape.dashboard.components.upload import streamed_upload
from clickscape.dashboard.view import SAVED, Services, View
from clickscape.pipeline.analysis import Need
from clickscape.pipeline.analysis.saved_models import agreement_remark, checked_model, model_of
from clickscape.pipeline.errors import InputError
from clickscape.pipeline.settings import MODEL_MEGABYTES
from clickscape.pipeline.wording import counted, shortened
from clickscape.pipeline.workspace.models import SUFFIX, KeptModel

LONGEST_NAME = 80
CAPTION = "Keep these clusters and their names for another dataset, or other dates. A model holds no visitor’s id."
NONE_YET = "None yet. Save these clusters, or upload a model that was saved elsewhere."


def saved_models(view: View) -> html.Section:
    upload = streamed_upload("uploaded-model", "Upload a model", MODEL_MEGABYTES, className="button")
    rows: list[Any] = [_row(view, kept) for kept in view.services.workspace.models.all()]
    return panel(
        "Saved models", CAPTION, *rows or [empty(NONE_YET)], tools=[upload, _saving(view)], kind="saved-models"
    )


def model_line() -> html.Div:
    """It stands above every page. assets/saved-models.css hides the controls that a model in force overrules."""
    return html.Div(id="model-line", role="status")


def register_model_line(app: Dash, services: Services) -> None:
    @app.callback(Output("model-line", "children"), Input("url", "search"))
    def in_force(search: str) -> html.Div | None:
        try:
            if not (model := services.view(search).saved_model):
                return None
            name = html.Strong(f"Saved model “{shortened(model.name, LONGEST_NAME)}” is in force. ")
            words: list[Any] = [
                name,
                f"Visitors are given its {counted(len(model.clusters), 'cluster')}, and none is refitted.",
            ]
        except InputError as error:
            words = [str(error)]
        return html.Div([html.P(words), change_button("Stop using it", **{SAVED: ""})], className="spread in-force")


def register_saved_models(app: Dash, services: Services) -> None:
    workspace = services.workspace

    @app.server.get(f"/download/<identifier>{SUFFIX}")
    def download_model(identifier: str) -> Response:
        try:
            file, name = workspace.models.file(identifier), workspace.models[identifier].name
        except InputError as error:
            return Response(str(error), 404, mimetype="text/plain")
        name = "".join(letter if letter.isalnum() else "-" for letter in name[:LONGEST_NAME])
        return send_file(file.absolute(), "application/octet-stream", True, name + SUFFIX, max_age=0)

    @app.callback(
        Input("save-model", "n_clicks"),
        State("model-name", "value"),
        State("url", "search"),
        running=[(Output("save-model", "loading"), True, False)],
        prevent_initial_call=True,
    )
    def save(clicks: int | None, name: str | None, search: str) -> None:
        if clicks:
            view = services.view(search)
            model = model_of(view.analysis, (name or "").strip() or _usual_name(view))
            workspace.keep_model(model, view.dataset.id)
            notify(
                f"Saved. To apply it, open a dataset and come back here. {agreement_remark(model.agreement)}", "teal"
            )
            redraw()

    @app.callback(Input("uploaded-model", "data"), prevent_initial_call=True)
    def upload(token: str | None) -> None:
        if not token:
            return
        try:
            if len(files := services.uploads.files(token)) != 1:
                raise InputError("Upload one model at a time.")
            workspace.keep_model(checked_model(files[0]))
        finally:
            services.uploads.discard(token)
        redraw()

    @app.callback(Input({"delete-model": MATCH}, "n_clicks"), State("url", "search"), prevent_initial_call=True)
    def delete(clicks: int | None, search: str) -> None:
        if clicks:
            view, identifier = services.view(search), ctx.triggered_id["delete-model"]
            workspace.delete_model(identifier)
            go_to(view.link("/models", **{SAVED: ""})) if view[SAVED] == identifier else redraw()


def _saving(view: View) -> Any:
    try:
        ready = view.analysis.work.is_done([Need.CLUSTERS])
    except InputError:  # the model in force is gone, as the line above the page says
        return None
    if not ready:
        return link_button("Find the clusters, to save them", view.link("/"))
    name = dmc.TextInput(id="model-name", label="Name", value=_usual_name(view), size="xs")
    return popover("Save these clusters", name, dmc.Button("Save", id="save-model", size="xs"))


def _usual_name(view: View) -> str:
    """A model's name is in its file and in reports, where that of a log's file must not be."""
    return view.dataset.public_name or f"Clusters of {date.today().day} {date.today():%b %Y}"


def _row(view: View, kept: KeptModel) -> html.Div:
    question = html.P("Delete this model? A file that you downloaded is not touched.", className="caption")
    delete = dmc.Button("Delete for good", id={"delete-model": kept.id}, color="red.9", size="xs")
    actions: list[Any] = [popover("Delete", question, delete)]
    if not (model := kept.model):
        name, facts = "A model that cannot be read", "Its file is damaged, or is from a newer Clickscape."
    else:
        datasets = view.services.workspace.datasets
        origin = datasets[kept.dataset].name if kept.dataset in datasets else "a deleted dataset"
        source = f"from {origin}" if kept.dataset else "uploaded"
        counts = f"{counted(len(model.clusters), 'cluster')} of {counted(model.visitors, 'visitor')}"
        name, facts = shortened(model.name, LONGEST_NAME), f"{counts} · {model.settings.model} model · {source}"
        apply = link_button("Apply to this dataset", view.link("/", **{SAVED: kept.id}), primary=True)
        in_force = html.Span("In force", className="tag")
        actions[:0] = [
            in_force if view[SAVED] == kept.id else apply,
            download("Download", f"/download/{kept.id}{SUFFIX}"),
        ]
    about = html.Div([html.Strong(name), html.P(facts, className="caption")])
    return html.Div([about, html.Div(actions, className="row")], className="spread saved-model")
