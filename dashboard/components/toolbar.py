"""The dataset and the model, above every page."""

from typing import Any

import dash_mantine_components as dmc
from dash import html

from clickscape.dashboard.components.controls import choice, explained, param
from clickscape.dashboard.components.icon import icon
from clickscape.dashboard.components.panel import aria, popover
from clickscape.dashboard.components.url_filters import url_filters
from clickscape.dashboard.view import DEFAULT_NGRAMS, DEFAULT_SIZE, FULL, Services
from clickscape.pipeline.models import FAMILIES
from clickscape.pipeline.settings import ALGORITHMS, PROJECTIONS, RECOMMENDED, SCHEMES, SWEPT_K

NGRAMS = ("1", "2", "3", "5", "1-2", "1-3", "1-4", "1-5")
SIZES = ("10", "32", "80", "150", "300", "400", "600")
MEANINGS = {
    "model": "How what a visitor did is turned into numbers, so that visitors can be compared. Recommended suits most "
    "logs, and the Models page tries them all on yours.",
    "ngrams": "How many events in a row are counted as one pattern. 1-5 counts runs of one to five.",
    "size": "How many numbers describe each visitor. More keep finer detail, and take longer.",
    "scheme": "When two clicks, or two pages, count as the same one. A selector is a button’s place in its page.",
    "algorithm": "How visitors are grouped. k-means gathers them around centres; agglomerative keeps joining the two "
    "nearest groups.",
    "k": "How many kinds of visitor to look for. Recommended lets the data decide.",
    "projection": "How visitors are laid out on the map; the clusters stay the same. t-SNE and UMAP keep alike "
    "visitors together, and PCA keeps the large distances.",
}


def toolbar(services: Services) -> html.Div:
    default = services.default_dataset().id
    datasets = {dataset.id: dataset.name for dataset in services.workspace.datasets.all()}
    schemes = {name: "Recommended" if name == RECOMMENDED else name for name in SCHEMES}
    settings = [
        choice("model", "Model", {name: family.title for name, family in FAMILIES.items()}),
        choice("ngrams", "N-grams", {name: name for name in NGRAMS}, default=DEFAULT_NGRAMS),
        choice("size", "Size", {**{size: size for size in SIZES}, FULL: "Full"}, default=DEFAULT_SIZE),
        choice(
            "scheme",
            "Click scheme",
            {"auto": "Model’s own", **schemes},
            renderOption={"function": "withNote", "options": SCHEMES},
        ),
        choice("algorithm", "Algorithm", ALGORITHMS),
        choice("k", "Clusters (k)", {"auto": "Recommended", **{str(k): str(k) for k in range(2, SWEPT_K + 1)}}),
        choice("projection", "Map", {name: text for name, text in PROJECTIONS.items() if name != "none"}),
    ]
    controls = [explained(select, MEANINGS[select.id["param"]]) for select in settings]
    return html.Div([choice("data", "Dataset", datasets, default=default), *controls, _more()], id="toolbar")


def _more() -> dmc.Popover:
    numbers = {
        "min_events": ("Fewest events for a visitor", "5, or the median if lower"),
        "session_minutes": ("Idle minutes that end a session", "as in the log"),
        "url_clusters": ("Groups of alike URLs (schemes B, D, E)", "8"),
    }
    switches = {
        "pauses": "Count pauses as events",
        "contraction": "Drop repeated events",
        "phrases": "Join common runs (NN)",
    }
    fields: list[Any] = [url_filters({}, "toolbar")]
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
            className="of-model",
        )
        for name, (label, hint) in numbers.items()
    ]
    fields += [
        html.Div(
            [html.Span(label), dmc.SegmentedControl(id=param(name, "on"), data=["on", "off"], value="on", size="xs")],
            className="switch of-model",
            role="group",
            **aria(label=label),
        )
        for name, label in switches.items()
    ]
    return popover([icon("sliders"), "More"], *fields, keepMounted=True)
