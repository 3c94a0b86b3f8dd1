"""Tables and the report as files, for the view in the link's query."""

from collections.abc import Callable

import pandas as pd
from flask import Flask, Response, abort, request

from clickscape.dashboard.pages.labels import exported_labels
from clickscape.dashboard.pages.outliers import exported_outliers
from clickscape.dashboard.report.document import NEEDS, Report, reported
from clickscape.dashboard.view import Services, View
from clickscape.pipeline.analysis import findings_table
from clickscape.pipeline.errors import InputError, NotReady
from clickscape.pipeline.export import to_csv
from clickscape.pipeline.wording import percent

TABLES: dict[str, Callable[[View], pd.DataFrame]] = {
    "visitors": lambda view: view.analysis.visitors,
    "group": lambda view: view.analysis.visitors_of(view["group"]),
    "clusters": lambda view: view.analysis.clusters,
    "funnel": lambda view: view.analysis.funnel_table,
    "findings": lambda view: findings_table(view.analysis.findings),
    "labels": exported_labels,
    "skipped": lambda view: view.analysis.inventory.skipped_rows,
    "outliers": exported_outliers,
    "robots": lambda view: view.analysis.robots.ranking(),
}


def register(server: Flask, services: Services) -> None:
    @server.get("/download/<name>.csv")
    def download(name: str) -> Response:
        if name not in TABLES:
            abort(404)
        return attachment(services, f"{name}.csv", "text/csv", lambda view: to_csv(TABLES[name](view)))

    @server.post("/download/outliers.csv")
    def download_shown_outliers() -> Response:
        """The body lists the visitors whom the grid shows, which may be too many for a link."""
        if not isinstance(shown := request.get_json(), list):
            abort(400)
        return attachment(services, "outliers.csv", "text/csv", lambda view: to_csv(exported_outliers(view, shown)))

    @server.get("/download/deny.<any(txt, conf):suffix>")
    def download_deny_list(suffix: str) -> Response:
        def write(view: View) -> str:
            found = view.analysis.deny_list(view["group"])
            return found.nginx() if suffix == "conf" else found.plain()

        return attachment(services, f"deny.{suffix}", "text/plain", write)

    @server.get("/download/report.html")
    def download_report() -> Response:
        return attachment(services, "report.html", "text/html", _report)


def _report(view: View) -> str | Response:
    """The file, or else what is being worked out. A browser asks again by itself."""
    analysis = reported(view.analysis)
    job = analysis.work.ask(view.services.jobs, NEEDS)
    if job is None:
        return Report(analysis, view.dataset).html
    if job.state in ("failed", "cancelled"):
        raise InputError(job.error or "The work for the report was cancelled.")
    return Response(f"{job.step}: {percent(job.share)}", 202, {"Refresh": "1"}, mimetype="text/plain")


def attachment(services: Services, name: str, mimetype: str, write: Callable[[View], str | Response]) -> Response:
    try:
        content = write(View(services, request.args.to_dict()))
    except InputError as error:
        return Response(str(error), 400, mimetype="text/plain")
    except NotReady:
        return Response("This analysis is not finished yet.", 409, mimetype="text/plain")
    if isinstance(content, Response):
        return content
    return Response(content, mimetype=mimetype, headers={"Content-Disposition": f"attachment; filename={name}"})
