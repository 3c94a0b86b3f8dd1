"""From a URL to a page: start the work that it needs, show its progress, and then lay the page out."""

import logging
from collections.abc import Sequence
from typing import Any

from dash import ALL, Dash, Input, Output, State, ctx, no_update
from dash.development.base_component import Component

from clickscape.dashboard.components.states import loading, notify, problem
from clickscape.dashboard.links import page_path
from clickscape.dashboard.page import Page
from clickscape.dashboard.pinning import with_lasting_groups
from clickscape.dashboard.presenting.pages import presented
from clickscape.dashboard.view import Services, View
from clickscape.pipeline.errors import InputError, NotReady
from clickscape.pipeline.workspace.jobs import Job

OUTPUTS = {
    "content": Output("page", "children"),
    "dimmed": Output("page", "className"),
    "laid_out": Output("laid-out", "data"),
    "view": Output("view", "data"),
    "pinned": Output("pinned-address", "data"),
    "polls": Output("poll", "max_intervals"),
    "idle": Output("progress", "hidden"),
    "step": Output("progress-step", "children"),
    "percent": Output("progress-bar", "value"),
}
LOADING = "loading"


def register(app: Dash, services: Services, pages: Sequence[Page]) -> None:
    by_path = {page.path: page for page in pages}

    @app.callback(
        output=OUTPUTS,
        inputs={
            "path": Input("url", "pathname"),
            "search": Input("url", "search"),
            "polled": Input("poll", "n_intervals"),
            "_": [
                Input("written", "data"),
                Input("cancel", "n_clicks"),
                Input({"retry": ALL}, "n_clicks"),
            ],
            "laid_out": State("laid-out", "data"),
        },
    )
    def route(path: str, search: str, polled: int, _: object, laid_out: str | None) -> dict[str, Any]:
        path, view = page_path(path), services.view(search)
        try:
            if path not in by_path:
                raise InputError("There is no such page.")
            page = presented(by_path[path]) if view.presenting else by_path[path]
            changes = _advance(page, view, search or "", laid_out)
        except NotReady:  # a stored result was damaged, and the next poll works it out again
            changes = {"polls": 1}
        except Exception as error:
            changes = _finished(problem("This can’t be shown", _explain(error)))
        # Each answer asks for one more poll at most. Dash drops an answer that the next poll has overtaken.
        return dict.fromkeys(OUTPUTS, no_update) | changes | {"polls": polled + changes["polls"]}


def show_error(error: Exception) -> None:
    """Any other callback's failure ends as a message too."""
    if not isinstance(error, NotReady):  # the view has moved on, and its job will bring the page up to date
        notify(_explain(error))


def _explain(error: Exception) -> str:
    if isinstance(error, InputError):
        return str(error)
    logging.error("A callback failed", exc_info=error)
    return "Something went wrong. The terminal that runs Clickscape has the details."


def _advance(page: Page, view: View, search: str, laid_out: str | None) -> dict[str, Any]:
    clicked = ctx.triggered_id if ctx.triggered and ctx.triggered[0]["value"] else None
    work = page.analysis(view).work
    job = work.ask(view.services.jobs, page.needs, again=isinstance(clicked, dict))
    identity = f"{page.path} {view.dataset.version}" if page.live else page.path + search
    if job is None:
        work.load(page.needs)
        if pinned := with_lasting_groups(page, view):  # the browser replaces its address, which brings it here again
            return {"pinned": [page.path, search, pinned], "polls": 0}
        if page.job and (changes := _follow(page, view, page.job(view, isinstance(clicked, dict)), clicked, laid_out)):
            return changes
        content = no_update if page.live and identity == laid_out else page.layout(view)
        return _finished(content, identity) | {"view": search or "?"}
    if clicked == "cancel":
        job.state = "cancelled"
    if job.state == "cancelled":
        return _finished(problem("Cancelled", "Run it again, or choose other settings above.", retry=True))
    if job.state == "failed":
        return _finished(problem("This can’t be analysed", job.error, retry=True))
    if laid_out in (identity, LOADING):
        return _working(job) | {"dimmed": "dimmed" if laid_out == identity else ""}
    return _working(job) | {"content": loading(), "laid_out": LOADING}


def _follow(page: Page, view: View, job: Job | None, clicked: object, laid_out: str | None) -> dict[str, Any]:
    """While the work runs, the page is laid out again at each step forward. Nothing if it is not running."""
    if job and clicked == "cancel":
        job.state = "cancelled"
    if job is None or job.state != "working":
        return {}
    identity = f"{page.path} {view.params} {job.share}"
    return _working(job) | ({} if identity == laid_out else {"content": page.layout(view), "laid_out": identity})


def _working(job: Job) -> dict[str, Any]:
    return {"polls": 1, "idle": False, "step": job.step, "percent": round(100 * job.share)}


def _finished(content: Component | Any, identity: str | None = None) -> dict[str, Any]:
    return {"content": content, "laid_out": identity, "dimmed": "", "polls": 0, "idle": True, "percent": 0}
