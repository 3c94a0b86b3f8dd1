"""What pages are classified by, with a button for each download that improves it."""

from typing import Any
from urllib.parse import urlsplit

import dash_mantine_components as dmc
from dash import Dash, Input, Output, State, dcc, html, no_update

from clickscape.dashboard.components.interests.edits import edit_button
from clickscape.dashboard.components.panel import aria, panel
from clickscape.dashboard.components.states import failure, notify, redraw
from clickscape.dashboard.view import Services
from clickscape.pipeline.analysis.downloads import DIRECTORY, ENCODER, MEGABYTES, Downloads
from clickscape.pipeline.errors import InputError
from clickscape.pipeline.settings import CURLIE_URL
from clickscape.pipeline.workspace.jobs import Job

POLL_MILLISECONDS = 700
NAMES = {DIRECTORY: "The full directory", ENCODER: "The encoder"}
OFFERS = {
    DIRECTORY: f"Millions of sites, filed by editors, in place of the starter. From {urlsplit(CURLIE_URL).hostname}.",
    ENCODER: "A small language model that also places words which the ontology lacks. From Hugging Face.",
}


def knowledge_panel(services: Services) -> html.Section:
    about, downloads = services.workspace.ontology.about, _downloads(services)
    running = downloads.running()
    return panel(
        "Ontology",
        f"{about.name}: {about.categories:,} categories and {about.entries:,} entries. {about.credit}",
        html.Div(_rows(downloads), id="downloads", className="downloads"),
        html.P("Nothing is fetched until you ask. A download serves the whole workspace.", className="caption"),
        dcc.Store(id="downloading", data=running),
        dcc.Interval(id="downloads-poll", interval=POLL_MILLISECONDS, disabled=not running),
    )


def register(app: Dash, services: Services) -> None:
    downloads = _downloads(services)

    @app.callback(
        Output("downloads", "children"),
        Output("downloading", "data"),
        Output("downloads-poll", "disabled"),
        Input("downloads", "data-asked"),
        State("url", "search"),
        prevent_initial_call=True,
    )
    def act(asked: dict[str, Any] | None, search: str) -> Any:
        if services.view(search).presenting:
            raise InputError("Downloads are not offered while presenting.")
        match asked and asked["edit"]:
            case ["download", "start", name] if name in NAMES:
                downloads.start(name)
                return _rows(downloads), list({name, *downloads.running()}), False
            case ["download", "cancel", name]:
                downloads.cancel(name)
            case ["download", "turn off", _]:
                downloads.turn_off_encoder()
                redraw()
        return _rows(downloads), no_update, no_update

    @app.callback(
        Output("downloads", "children", allow_duplicate=True),
        Output("downloading", "data", allow_duplicate=True),
        Output("downloads-poll", "disabled", allow_duplicate=True),
        Input("downloads-poll", "n_intervals"),
        State("downloading", "data"),
        prevent_initial_call=True,
    )
    def follow(_: int, awaited: list[str]) -> tuple[list[Any], list[str], bool]:
        running = downloads.running()
        if arrived := [NAMES[name] for name in awaited if name not in running and downloads.in_use(name)]:
            notify(f"{arrived[0]} is now in use.", "green")
            redraw()
        return _rows(downloads), running, not running


def _downloads(services: Services) -> Downloads:
    return Downloads(services.workspace, services.jobs)


def _rows(downloads: Downloads) -> list[Any]:
    return [_row(downloads, name) for name in NAMES]


def _row(downloads: Downloads, name: str) -> html.Div | None:
    job, called = downloads.job(name), NAMES[name].lower()
    state: Any = OFFERS[name]
    if job and job.state == "working":
        state, button = _progress(job, called), _button("Cancel", "cancel", name)
    elif downloads.in_use(name):
        if name == DIRECTORY:  # the panel's caption names it
            return None
        state, button, job = "In use. It runs on this machine.", _button("Turn off", "turn off", name), None
    elif downloads.is_possible(name):
        button = _button(f"Download {MEGABYTES[name]} MB", "start", name)
    else:
        state, button = [state, " First run ", html.Code("pip install 'clickscape[embeddings]'"), "."], None
    words = html.Div([html.H3(NAMES[name]), html.Div(state, className="caption")])
    return html.Div([words, button, failure(job)], id=f"download-{name}")


def _button(label: str, action: str, name: str) -> html.Button:
    return edit_button(label, "download", action, name, **aria(label=f"{label}: {NAMES[name].lower()}"))


def _progress(job: Job, called: str) -> list[Any]:
    """A step that cannot tell how far it is gets a moving bar."""
    percent = round(100 * job.share)
    bar = dmc.Progress(value=percent or 100, animated=not percent, size="sm", **aria(label=f"Progress of {called}"))
    return [f"{job.step}: {percent}%" if percent else f"{job.step}…", bar]
