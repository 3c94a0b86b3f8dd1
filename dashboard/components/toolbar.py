"""The dataset and the model, above every page."""

from collections.abc import Mapping
from typing import Any

import dash_mantine_components as dmc
from dash import html

from clickscape.dashboard.components.controls import choice, param
from clickscape.dashboard.components.icon import icon
from clickscape.dashboard.view import DEFAULT_NGRAMS, DEFAULT_SIZE, Services
from clickscape.pipeline.settings import ALGORITHMS, PROJECTIONS, RECOMMENDED, SCHEMES, SWEPT_K

MODELS = {RECOMMENDED: "Recommended", "binary": "Binary", "FB": "Frequency (FB)", "NN": "Neural (NN)"}
NGRAMS = ("1", "2", "3", "5", "1-2", "1-3", "1-4", "1-5")
SIZES = ("10", "32", "80", "150", "300", "400", "600")


def toolbar(services: Services) -> html.Div:
    default = services.default_dataset().id
    datasets = {dataset.id: dataset.name for dataset in services.workspace.datasets.all()}
    schemes = {name: text if name == RECOMMENDED else f"{name}: {text}" for name, text in SCHEMES.items()}
    return html.Div(
        [
            choice("data", "Dataset", datasets, default=default),
            choice("model", "Model", MODELS),
            choice("ngrams", "N-grams", {name: name for name in NGRAMS}, default=DEFAULT_NGRAMS),
            choice("size", "Size", {**{size: size for size in SIZES}, "full": "Full"}, default=DEFAULT_SIZE),
            choice("scheme", "Click scheme", {"auto": "Model’s own", **schemes}),
            choice("algorithm", "Algorithm", ALGORITHMS),
            choice("k", "Clusters (k)", {"auto": "Recommended", **{str(k): str(k) for k in range(2, SWEPT_K + 1)}}),
            choice("projection", "Map", {name: text for name, text in PROJECTIONS.items() if name != "none"}),
            _more(),
        ],
        id="toolbar",
    )


def url_filters(values: Mapping[str, str], at: str) -> list[Any]:
    texts = {
        "include": ("Only URLs that match", "such as /docs|/blog"),
        "exclude": ("Leave out URLs that match", "such as /admin/"),
    }
    return [
        dmc.TextInput(
            id=param(name, at=at), label=label, placeholder=hint, value=values.get(name, ""), debounce=True, size="xs"
        )
        for name, (label, hint) in texts.items()
    ]


def _more() -> dmc.Popover:
    numbers = {
        "min_events": ("Fewest events for a visitor", "5, or the median if lower"),
        "session_minutes": ("Idle minutes that end a session", "as in the log"),
        "url_clusters": ("URL clusters (schemes B, D, E)", "8"),
    }
    switches = {"pauses": "Pause tokens", "contraction": "Drop repeated events", "phrases": "Phrases (NN)"}
    fields = url_filters({}, "toolbar")
    fields += [
        dmc.NumberInput(
            id=param(name),
            label=label,
            placeholder=hint,
            value="",
            min=1,
            allowDecimal=False,
            hideControls=True,
            debounce=True,
            size="xs",
        )
        for name, (label, hint) in numbers.items()
    ]
    fields += [
        html.Div(
            [html.Span(label), dmc.SegmentedControl(id=param(name, "on"), data=["on", "off"], value="on", size="xs")],
            className="switch",
        )
        for name, label in switches.items()
    ]
    button = dmc.Button("More", leftSection=icon("sliders"), variant="default", size="xs")
    return dmc.Popover(
        [dmc.PopoverTarget(button), dmc.PopoverDropdown(fields, className="fields")],
        position="bottom-end",
        shadow="md",
        width=300,
        keepMounted=True,
    )
