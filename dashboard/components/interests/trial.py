"""A box that classifies pasted text."""

import re
from typing import Any

import dash_mantine_components as dmc
import pandas as pd
from dash import Dash, Input, Output, html

from clickscape.dashboard.components.interests.pages import grounds
from clickscape.dashboard.components.panel import panel
from clickscape.dashboard.view import Services
from clickscape.pipeline.analysis.categories import classify
from clickscape.pipeline.analysis.interests import trail_of

LONGEST = 500_000  # characters; far more than any page needs to show its topic


def trial_panel() -> html.Section:
    box = dmc.Textarea(
        id="trial",
        placeholder="A page’s text, its HTML or its address",
        autosize=True,
        minRows=3,
        maxRows=8,
        debounce=300,
        **{"aria-label": "Text to classify"},
    )
    caption = "Paste a page to see how it is classified. Nothing is fetched or kept."
    return panel("Try a page", caption, box, html.Div(id="trial-result", role="status"))


def register(app: Dash, services: Services) -> None:
    @app.callback(Output("trial-result", "children"), Input("trial", "value"), prevent_initial_call=True)
    def try_page(pasted: str | None) -> list[Any]:
        if not (pasted := (pasted or "").strip()[:LONGEST]):
            return []
        column = "url" if re.fullmatch(r"https?://\S+", pasted) else "html" if pasted.startswith("<") else "text"
        found = classify(pd.DataFrame({column: [pasted]}), workspace=services.workspace).iloc[0]
        return [
            html.H3(trail_of(found["category"]) or "Unclassified"),
            html.P(grounds(found["score"], found["terms"]), className="caption"),
        ]
