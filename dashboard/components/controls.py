"""Controls whose value lives in the URL, under the name of their parameter."""

from collections.abc import Mapping
from typing import Any

import dash_mantine_components as dmc

from clickscape.dashboard.components.payload import fitting
from clickscape.dashboard.view import View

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


def event_choice(name: str, label: str, view: View) -> dmc.Select | None:
    """A searchable list of the commonest events, by their text. It can be left empty. A presenter gets none."""
    if view.presenting:
        return None
    texts = fitting(view.analysis.inventory.commonest_events(LISTED_EVENTS), LISTED_BYTES)
    return dmc.Select(
        id=param(name),
        label=label,
        data=list(dict.fromkeys(filter(None, [view[name], *texts]))),
        value=view[name] or None,
        placeholder="Any event…",
        nothingFoundMessage="No such event",
        searchable=True,
        clearable=True,
        clearButtonProps={"aria-label": f"Clear {label}"},
        limit=60,
        size="xs",
        comboboxProps={"width": 420, "position": "bottom-end", "shadow": "md"},
    )
