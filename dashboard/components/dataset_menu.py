"""Renaming and deleting a dataset, and undoing an addition. Each control's id names the dataset that it acts on."""

from collections.abc import Mapping
from typing import Any

import dash_mantine_components as dmc
from dash import MATCH, Dash, Input, Output, State, ctx, html, no_update

from clickscape.dashboard.components.panel import popover
from clickscape.dashboard.components.states import leave_for
from clickscape.dashboard.view import Services, View
from clickscape.pipeline.wording import counted, shortened
from clickscape.pipeline.workspace.datasets import Addition, Dataset

LONGEST_NAME = 30  # of added files, on a button
MODELS_STAY = " The models that were saved from it stay, with their clusters’ names, until you delete them."


def dataset_menu(view: View) -> list[dmc.Popover]:
    dataset = view.dataset
    name = dmc.TextInput(id=_id("name", dataset.id), label="Name", value=dataset.name, size="xs")
    question = html.P("Counting…", id=_id("question", dataset.id), className="caption")
    delete = dmc.Button("Delete for good", id=_id("delete", dataset.id), color="red.9", size="xs", disabled=True)
    return [
        *([_undo(dataset, dataset.addition)] if dataset.addition else []),
        popover("Rename", name, dmc.Button("Save", id=_id("rename", dataset.id), size="xs")),
        popover("Delete", question, delete, id=_id("ask", dataset.id)),
    ]


def register_menu(app: Dash, services: Services) -> None:
    workspace = services.workspace

    def reload(search: str) -> None:
        leave_for(services.view(search).link("/data", data=ctx.triggered_id["dataset"]))

    @app.callback(
        Input(_id("rename"), "n_clicks"), State(_id("name"), "value"), State("view", "data"), prevent_initial_call=True
    )
    def rename(clicks: int | None, name: str | None, search: str) -> None:
        if clicks and name and name.strip():
            workspace.rename(ctx.triggered_id["dataset"], name.strip())
            reload(search)

    @app.callback(Input(_id("undo") | {"version": MATCH}, "n_clicks"), State("view", "data"), prevent_initial_call=True)
    def undo(clicks: int | None, search: str) -> None:
        if clicks:
            workspace.undo_addition(ctx.triggered_id["dataset"], ctx.triggered_id["version"])
            reload(search)

    @app.callback(
        Output(_id("question"), "children"),
        Output(_id("delete"), "disabled"),
        Input(_id("ask"), "opened"),
        prevent_initial_call=True,
    )
    def ask(opened: bool | None) -> tuple[Any, bool]:
        """Counts as the menu opens, since much may have been written after the page was drawn."""
        if not opened:
            return no_update, True
        dataset = workspace.datasets[ctx.triggered_id["dataset"]]
        has_models = any(kept.dataset == dataset.id for kept in workspace.models.all())
        return _question(dataset.name, workspace.holdings(dataset.id)) + MODELS_STAY * has_models, False

    @app.callback(Input(_id("delete"), "n_clicks"), prevent_initial_call=True)
    def delete(clicks: int | None) -> None:
        if clicks:
            workspace.delete(ctx.triggered_id["dataset"])
            leave_for("/data")


def _id(control: str, dataset: Any = MATCH) -> dict[str, Any]:
    return {"menu": control, "dataset": dataset}


def _undo(dataset: Dataset, addition: Addition) -> dmc.Popover:
    events = counted(addition.events, "event")
    words = f"Undoing gives the dataset as it was before {addition.name}. Names, notes, marks and labels stay."
    button = dmc.Button(f"Remove {events}", id=_id("undo", dataset.id) | {"version": dataset.version}, size="xs")
    label = f"{shortened(addition.name, LONGEST_NAME)} added {events} · Undo"
    return popover(label, html.P(words, className="caption"), button)


def _question(name: str, holdings: Mapping[str, int]) -> str:
    held = [counted(count, kind) for kind, count in holdings.items() if count]
    listed = " and ".join(filter(None, [", ".join(held[:-1]), *held[-1:]]))
    return f"Delete {name}{f', with its {listed}' * bool(held)}? This cannot be undone. Your files are not touched."
