"""Controls whose value lives in the URL, under the name of their parameter."""

from collections.abc import Iterable, Mapping
from typing import Any

import dash_mantine_components as dmc
from dash import Dash, Input, Output, State

from clickscape.dashboard.components.payload import fitting
from clickscape.dashboard.view import Services, View
from clickscape.pipeline.errors import InputError

LISTED_EVENTS, LISTED_BYTES = 2000, 400_000
GOAL = "goal"


def param(name: str, default: str = "", at: str = "") -> dict[str, str]:
    """The id that ties a control to the URL. At its default, a parameter is left out. `at` parts twins."""
    return {"param": name, "default": default, "at": at}


def choice(name: str, label: str, options: Mapping[str, str], value: str = "", **props: Any) -> dmc.Select:
    """A drop-down. The first option is the default, unless `default` names another."""
    default = props.pop("default", next(iter(options)))
    return dmc.Select(
        id=param(name, default),
        label=label,
        data=[{"value": key, "label": text} for key, text in options.items()],
        value=value or default,
        allowDeselect=False,
        size="xs",
        comboboxProps={"width": "max-content", "position": "bottom-start", "shadow": "md"},
        className=f"control-{name}",
        **props,
    )


def explained(select: dmc.Select, meaning: str) -> dmc.Select:
    """What a drop-down means heads its list, and shows when the pointer is on its label."""
    select.data, select.description = [{"group": meaning, "items": select.data}], meaning
    return select


def event_options(keys: Iterable[str], texts: Iterable[str]) -> list[dict[str, str]]:
    return [{"value": key, "label": text} for key, text in zip(keys, texts, strict=True)]


def event_choice(name: str, label: str, view: View) -> dmc.Select | None:
    """A searchable list of the commonest events, by their keys. It can be left empty. A presenter gets none.

    A goal that is ignored or unknown gets a note beside it. Other events are explained where they are shown.
    """
    if view.presenting:
        return None
    texts, chosen = view.analysis.inventory.commonest_events(LISTED_EVENTS), view[name]
    options = fitting(event_options(view.analysis.inventory.event_keys(texts), texts), LISTED_BYTES)
    text, problem = _reading(view, chosen)
    if chosen and all(option["value"] != chosen for option in options):
        options = [*event_options([chosen], [text]), *options]
    return dmc.Select(
        id=param(name),
        label=label,
        data=options,
        value=chosen or None,
        error=problem if name == GOAL else None,
        className="event-choice",
        placeholder="Any event…",
        nothingFoundMessage="No such event",
        searchable=True,
        clearable=True,
        clearButtonProps={"aria-label": f"Clear {label}"},
        limit=60,
        size="xs",
        comboboxProps={"width": 420, "position": "bottom-end", "shadow": "md"},
    )


def register(app: Dash, services: Services) -> None:
    @app.callback(
        Output(param(GOAL), "error"), Input(param(GOAL), "value"), State("view", "data"), prevent_initial_call=True
    )
    def note(goal: str | None, search: str) -> str | None:
        return _reading(services.view(search), goal or "")[1]


def _reading(view: View, event: str) -> tuple[str, str | None]:
    """How a chosen event reads, and what is wrong with it, if anything."""
    try:
        return view.analysis.events.text_of(event) if event else "", None
    except InputError as error:
        return "Not available", f"{error}. Choose another, or clear it with ×."
