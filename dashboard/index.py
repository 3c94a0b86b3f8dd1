"""The HTML page that loads the app, and the scripts that it asks for."""

from typing import Any

import plotly
from dash import Dash
from dash.fingerprint import build_fingerprint

INDEX = """<!DOCTYPE html>
<html lang="en">
<head>{%metas%}<title>{%title%}</title><link rel="icon" href="./assets/icons/logo.svg">{%css%}</head>
<body>{%app_entry%}<footer>{%config%}{%scripts%}{%renderer%}</footer></body>
</html>"""
RENDERER = "var renderer = new DashRenderer(dash_clientside.foldingHooks);"  # see assets/markup.js
UNUSED_SCRIPT = "/dash/dash_table/"  # Dash always lists it, but no page has a DataTable


class LeanDash(Dash):
    """Its page loads no script that is never used, and loads Plotly at once, not when the first chart waits for it."""

    def __init__(self, name: str, **options: Any) -> None:
        super().__init__(name, index_string=INDEX, **options)
        self.renderer = RENDERER

    def interpolate_index(self, *, scripts: str = "", **parts: str) -> str:  # type: ignore[override]
        used = [tag for tag in scripts.split("\n") if UNUSED_SCRIPT not in tag]
        # With a version in its address, a browser keeps the file without asking again.
        path = build_fingerprint("package_data/plotly.min.js", plotly.__version__, 0)
        charts = f'<script src="./_dash-component-suites/plotly/{path}"></script>'
        return super().interpolate_index(scripts="\n".join([charts, *used]), **parts)
