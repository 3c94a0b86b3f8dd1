"""Pruning a category, correcting a page and deleting a history."""

import json
from typing import Any

import dash_mantine_components as dmc
from dash import Dash, Input, Output, State, html, set_props

from clickscape.dashboard.components import confirmation
from clickscape.dashboard.components.connections.ownership import own
from clickscape.dashboard.components.panel import data
from clickscape.dashboard.components.states import notify, redraw
from clickscape.dashboard.components.undo import on_undo, send, undo_notice
from clickscape.dashboard.view import Services
from clickscape.pipeline.analysis.categories import search_categories
from clickscape.pipeline.analysis.interests import LIVE, Correction, trail_of
from clickscape.pipeline.errors import InputError
from clickscape.pipeline.wording import shortened

FOUND = 30
LONGEST_TITLE = 120


def edit_button(label: str, action: str, *arguments: str, kind: str = "button", **props: Any) -> html.Button:
    """interests.js hands the action to one element, so that a list of these needs no callback of its own."""
    return html.Button(label, className=kind, **data(edit=json.dumps([action, *arguments])), **props)


def editor() -> list[Any]:
    picker = dmc.Select(
        id="correct-category",
        label="Its category",
        data=[],
        placeholder="Type a word, such as astronomy",
        nothingFoundMessage="No such category",
        searchable=True,
        filter={"function": "foundByServer"},
        **data(autofocus="true"),
    )
    fields = [
        html.P(id="correct-page"),
        picker,
        html.P("The page keeps this category, and pages like it lean towards it.", className="caption"),
        dmc.Button("Save", id="correct-save"),
    ]
    dialog = dmc.Modal(
        html.Div(fields, className="fields"),
        id="correct",
        title="Correct a page",
        size=580,
        closeButtonProps={"aria-label": "Close"},
    )
    # Not a dcc.Store, which would repeat its last edit each time that the page is laid out again.
    return [html.Div(id="edit"), dialog, confirmation.dialog()]


def register(app: Dash, services: Services) -> None:
    store, ontology = services.workspace.profiles, services.workspace.ontology

    def kept_in(source: str) -> tuple[Any, str]:
        """Where a source's edits are kept, and its id there."""
        if source.startswith(LIVE):
            return services.workspace.live.edits, own(services, source.removeprefix(LIVE)).id
        if source not in services.workspace.datasets and all(kept.id != source for kept in store.histories()):
            raise InputError("This dataset or history has been deleted.")
        return store, source

    def uncorrect(source: str, url: str) -> str:
        if source.startswith(LIVE):
            services.workspace.live.edits.undo_correction(kept_in(source)[1], url)
        else:
            store.undo_correction(url)
        return "1 correction removed."

    def restore(source: str, category: str) -> str:
        edits, source = kept_in(source)
        edits.restore(source, category)
        return f"{trail_of(category)} is restored."

    on_undo(app, "correction", uncorrect)
    on_undo(app, "pruning", restore)

    @app.callback(Input("edit", "data-asked"), prevent_initial_call=True)
    def edit(asked: dict[str, Any] | None) -> None:
        match asked and asked["edit"]:
            case ["correct", _, url, title]:
                set_props("correct", {"opened": True})
                set_props("correct-page", {"children": title or url})
                set_props("correct-category", {"value": None, "searchValue": ""})
            case ["ask to uncorrect", source, url, title]:
                _ask_to_uncorrect(source, url, title)
            case ["uncorrect", source, url]:
                notify(uncorrect(source, url), "green")
                confirmation.close()
                redraw()
            case ["prune", source, category, effect]:
                edits, profile = kept_in(source)
                edits.prune(profile, category)
                send(undo_notice(f"Pruned {trail_of(category)}: {effect}.", "pruning", source, category))
                redraw()
            case ["restore", source, category]:
                notify(restore(source, category), "green")
                redraw()
            case ["delete", source]:
                store.delete_history(source, services.workspace.cache)
                notify("The history is deleted, with its corrections.", "green")
                redraw()

    @app.callback(
        Output("correct-category", "data"),
        Input("correct-category", "searchValue"),
        State("correct-category", "value"),
        prevent_initial_call=True,
    )
    def suggest(typed: str | None, chosen: str | None) -> list[dict[str, str]]:
        found = search_categories(ontology.classifier().categories, typed or "", FOUND)
        paths = dict.fromkeys([*found, chosen] if chosen else found)
        return [{"value": path, "label": trail_of(path)} for path in paths]

    @app.callback(
        Input("correct-save", "n_clicks"),
        State("correct-category", "value"),
        State("edit", "data-asked"),
        prevent_initial_call=True,
    )
    def correct(clicks: int | None, category: str | None, asked: dict[str, Any]) -> None:
        if not clicks:
            return
        if not category or category not in ontology.classifier().categories:
            raise InputError("Choose a category from the list.")
        _, source, url, title = asked["edit"]
        edits, profile = kept_in(source)
        edits.correct(profile, Correction(url, title, category))
        set_props("correct", {"opened": False})
        send(undo_notice("Correction saved for 1 page. Pages like it may follow.", "correction", source, url))
        redraw()


def _ask_to_uncorrect(source: str, url: str, title: str) -> None:
    warning = (
        f"This removes 1 correction, wherever it applies. “{shortened(title or url, LONGEST_TITLE)}” "
        "and the pages that followed it are classified afresh."
    )
    button = edit_button("Remove this correction", "uncorrect", source, url, kind="button destructive")
    confirmation.ask("Remove the correction?", warning, button)
