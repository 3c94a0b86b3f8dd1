"""Controls whose value lives in the URL, under the name of their parameter."""

from collections.abc import Mapping
from typing import Any

import dash_mantine_components as dmc


def param(name: str, default: str = "") -> dict[str, str]:
    """The id that ties a control to the URL. At its default, a parameter is left out."""
    return {"param": name, "default": default}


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
        maxDropdownHeight=380,
        comboboxProps={"width": "max-content", "position": "bottom-start", "shadow": "md"},
        className=f"control-{name}",
        **props,
    )
