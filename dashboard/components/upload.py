"""Places to drop or choose files."""

from typing import Any

from dash import html

from clickscape.dashboard.components.panel import data


def streamed_upload(store: str, words: Any, megabytes: int, **props: Any) -> html.Button:
    """Sends files straight to the server's `Uploads`, and then puts their token into the `store`."""
    return html.Button(words, **data(upload=store, megabytes=str(megabytes)), **props)
