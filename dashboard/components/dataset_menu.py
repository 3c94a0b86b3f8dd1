"""Renaming and deleting a dataset."""

from dataclasses import replace

import dash_mantine_components as dmc
from dash import Dash, Input, State, html

from clickscape.dashboard.components.panel import popover
from clickscape.dashboard.components.states import leave_for
from clickscape.dashboard.view import Services, View

WARNING = "This removes its events, names, notes, marks and labels from the workspace. Your files are not touched."


def dataset_menu(view: View) -> list[dmc.Popover]:
    name = dmc.TextInput(id="dataset-name", label="Name", value=view.dataset.name, size="xs")
    delete = dmc.Button("Delete for good", id="delete-dataset", color="red.9", size="xs")
    return [
        popover("Rename", name, dmc.Button("Save", id="rename-dataset", size="xs")),
        popover("Delete", html.P(WARNING, className="caption"), delete),
    ]


def register_menu(app: Dash, services: Services) -> None:
    @app.callback(
        Input("rename-dataset", "n_clicks"),
        State("dataset-name", "value"),
        State("view", "data"),
        prevent_initial_call=True,
    )
    def rename(clicks: int | None, name: str | None, search: str) -> None:
        if clicks and name and name.strip():
            view, datasets = services.view(search), services.workspace.datasets
            with datasets.writing:
                datasets.save(replace(view.dataset, name=name.strip()))
            leave_for(view.link("/data"))

    @app.callback(Input("delete-dataset", "n_clicks"), State("view", "data"), prevent_initial_call=True)
    def delete(clicks: int | None, search: str) -> None:
        if clicks:
            services.workspace.delete(services.view(search).dataset.id)
            leave_for("/data")
