"""Places to drop or choose files."""

from typing import Any

from dash import dcc, html

from clickscape.dashboard.components.panel import data


def streamed_upload(store: str, words: Any, megabytes: int, **props: Any) -> html.Button:
    """Sends files straight to the server's `Uploads`, and then puts their token into the `store`."""
    return html.Button(words, **data(upload=store), **_limit(megabytes), **props)


def small_upload(identifier: str, words: list[Any], megabytes: int) -> html.Div:
    """The file passes through the page, which a large one would freeze."""
    upload = dcc.Upload(
        [*words, f", up to {megabytes} MB"],
        id=identifier,
        max_size=megabytes * 10**6,
        className="drop",
        className_active="drop active",
        className_reject="drop",
    )
    return html.Div(upload, className="small-upload", **_limit(megabytes))


def _limit(megabytes: int) -> dict[str, Any]:
    return data(megabytes=str(megabytes))
