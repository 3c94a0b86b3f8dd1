"""Controls whose value lives in the URL, under the name of their parameter."""

from collections.abc import Iterable, Mapping
from typing import Any

import dash_mantine_components as dmc

from clickscape.dashboard.components.payload import fitting
from clickscape.dashboard.view import View
from clickscape.pipeline.errors import InputError

LISTED_EVENTS, LISTED_BYTES = 2000, 400_000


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
    """A searchable list of the commonest events, by their keys. It can be left empty. A presenter gets none."""
    if view.presenting:
        return None
    texts, chosen = view.analysis.inventory.commonest_events(LISTED_EVENTS), view[name]
    options = fitting(event_options(view.analysis.inventory.event_keys(texts), texts), LISTED_BYTES)
    if chosen and all(option["value"] != chosen for option in options):
        options = [*event_options([chosen], [_reading(view, chosen)]), *options]
    return event_select(param(name), label, options, chosen or None, placeholder="Any event…")


def event_select(
    identifier: Any, label: str, options: list[dict[str, str]], value: str | None, **props: Any
) -> dmc.Select:
    return dmc.Select(
        id=identifier,
        label=label,
        data=options,
        value=value,
        className="event-choice",
        nothingFoundMessage="No such event",
        searchable=True,
        clearable=True,
        allowDeselect=False,
        clearButtonProps={"aria-label": f"Clear {label}"},
        limit=60,
        size="xs",
        comboboxProps={"width": 420, "position": "bottom-end", "shadow": "md"},
        **props,
    )


def _reading(view: View, event: str) -> str:
    try:
        return view.analysis.events.text_of(event)
    except InputError:
        return "Not available"
